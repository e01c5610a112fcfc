#pragma once

#include <cmath>
#include <cstdint>

#include "oracles/number.h"

namespace shardcheck::oracle {

// Of a float dtype, or of each part of a complex one.
struct FloatFormat {
  double unit_roundoff = 0;
  double largest = 0;
  double exact_up_to = 0;    // every integer this large or smaller is exact
  double flushed_below = 0;  // XLA may read or write anything smaller as zero
  double underflow = 0;      // the most that one operation loses near zero

  bool may_flush(double x) const { return x != 0 && std::abs(x) < flushed_below; }
};

const FloatFormat& float_format(DType dtype);

// How far a target's `x` may be from our unrounded one, if it is held as `parts` partial sums.
double error_bound(const Number& x, DType dtype, int64_t parts);

}  // namespace shardcheck::oracle
