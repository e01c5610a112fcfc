#pragma once

#include "engine/kernels/arithmetic.h"
#include "engine/kernels/loops.h"

namespace shardcheck::kernels {

// Sums of products: a dot, or a convolution of an operand that is already padded.
struct Contraction {
  Elements out;
  Elements lhs;
  Elements rhs;
  Loops<3> results;  // out, lhs, rhs
  Loops<2> terms;    // lhs, rhs
};

template <class T>
struct ContractionKernel : Contraction {
  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<3> first = results.at(index);
    T total{};
    terms.for_each([&](Offsets<2> at) {
      total = add(total, multiply(lhs.load<T>(first[1] + at[0]), rhs.load<T>(first[2] + at[1])));
    });
    out.store(first[0], total);
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ContractionKernel);

}  // namespace shardcheck::kernels
