#pragma once

#include "engine/kernels/arithmetic.h"

namespace shardcheck::kernels {

template <class T>
struct CombineKernel {
  Reducer reducer;
  Elements into;
  Elements from;

  SHARDCHECK_HD void operator()(int64_t index) const {
    into.store(index, reduce(reducer, into.load<T>(index), from.load<T>(index)));
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(CombineKernel);

// The commonest reduction, without the choice of dtype and reducer at each element.
struct AddF32Kernel {
  float* into;
  const float* from;

  SHARDCHECK_HD void operator()(int64_t index) const { into[index] += from[index]; }
};
SHARDCHECK_KERNEL(AddF32Kernel);

}  // namespace shardcheck::kernels
