#pragma once

#include <cstdint>
#include <vector>

#include "oracles/number.h"
#include "spec/array.h"

namespace shardcheck::oracle {

// A whole array inside a program. Each list has an entry an element, or is empty for all zeros.
struct Value {
  Array array;
  std::vector<double> bound;  // as in Reference; of integers, only 0 or kFree
  std::vector<double> mass;   // as in Number, where that is more than the element's magnitude
  int64_t parts = 1;          // targets hold it as at most this many partial sums

  DType dtype() const { return array.dtype(); }
  const Dims& shape() const { return array.shape(); }
  int rank() const { return static_cast<int>(shape().size()); }
  int64_t size() const { return array.size(); }

  Number at(int64_t index) const;
  // Rounds or wraps to the dtype, and works out the bound. Each element is set at most once.
  void set(int64_t index, const Number& x);

  bool is_free(int64_t index) const { return !bound.empty() && bound[index] == kFree; }
  void set_bound(int64_t index, double error);
  void set_mass(int64_t index, double sum_of_magnitudes);
  void set_all_free() { bound.assign(size(), kFree); }
};

inline bool is_inexact(DType dtype) { return is_float(dtype) || is_complex(dtype); }

// An element just as it is stored.
Number element(const Array& array, int64_t index);

}  // namespace shardcheck::oracle
