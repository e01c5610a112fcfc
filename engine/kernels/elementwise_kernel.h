#pragma once

#include "engine/kernels/conversion.h"
#include "engine/kernels/loops.h"

namespace shardcheck::kernels {

enum class Function : uint8_t { Neg, Abs, Convert, Add, Sub, Mul, Max, Min, Eq, Lt, Clamp };

// out = function(in...). Operands that the function lacks are not read.
template <class T>
struct MapKernel {
  Function function;
  Elements out;
  Elements in[3];
  Loops<3> loops;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<3> at = loops.at(index);
    const T a = in[0].load<T>(at[0]);
    const T b = function >= Function::Add ? in[1].load<T>(at[1]) : T{};
    if (function == Function::Convert) {
      store_converted(out, index, a);
    } else if (function == Function::Eq || function == Function::Lt) {
      out.at<uint8_t>(index) = function == Function::Eq ? equal(a, b) : less(a, b);
    } else {
      out.store(index, apply(a, b, function == Function::Clamp ? in[2].load<T>(at[2]) : T{}));
    }
  }

  SHARDCHECK_HD T apply(T a, T b, T c) const {
    switch (function) {
      case Function::Neg:
        return negate(a);
      case Function::Abs:
        return less(T{}, a) ? a : add(T{}, negate(a));  // the addition turns -0 into 0
      case Function::Add:
        return add(a, b);
      case Function::Sub:
        return add(a, negate(b));
      case Function::Mul:
        return multiply(a, b);
      case Function::Max:
        return maximum(a, b);
      case Function::Min:
        return minimum(a, b);
      default:
        return minimum(maximum(a, b), c);
    }
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(MapKernel);

// Writes one case of select_n wherever the selector is in [least, greatest].
struct SelectKernel {
  Elements out;
  Elements which;
  Elements chosen;
  Loops<2> loops;  // which, chosen
  int64_t least;
  int64_t greatest;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<2> at = loops.at(index);
    const int64_t selector = which.load_index(at[0]);
    if (selector >= least && selector <= greatest) out.copy(index, chosen, at[1]);
  }
};
SHARDCHECK_KERNEL(SelectKernel);

}  // namespace shardcheck::kernels
