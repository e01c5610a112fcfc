#pragma once

#include "engine/kernels/conversion.h"
#include "engine/kernels/loops.h"

namespace shardcheck::kernels {

struct CopyKernel {
  Elements out;
  Elements in;
  Loops<2> loops;  // out, in

  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<2> at = loops.at(index);
    out.copy(at[0], in, at[1]);
  }
};
SHARDCHECK_KERNEL(CopyKernel);

struct ReshapeKernel {
  Elements out;
  Elements in;
  Loops<1> flat_index;  // from the result's buffer to the whole array, flat
  Loops<1> source;      // from there to the operand's buffer

  SHARDCHECK_HD void operator()(int64_t index) const {
    out.copy(index, in, source.at(flat_index.at(index)[0])[0]);
  }
};
SHARDCHECK_KERNEL(ReshapeKernel);

template <class T>
struct FillKernel {
  Elements out;
  T value;

  SHARDCHECK_HD void operator()(int64_t index) const { out.store(index, value); }
};
SHARDCHECK_ARITHMETIC_KERNEL(FillKernel);

struct IotaKernel {
  Elements out;
  Loops<1> value;

  SHARDCHECK_HD void operator()(int64_t index) const {
    store_converted(out, index, value.at(index)[0]);
  }
};
SHARDCHECK_KERNEL(IotaKernel);

}  // namespace shardcheck::kernels
