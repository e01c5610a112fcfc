#pragma once

#include "engine/kernels/arithmetic.h"
#include "spec/limits.h"

namespace shardcheck::kernels {

// Pairs the elements of one device's slices (a gather's result or a scatter's updates) with those
// of its operand.
struct SlicePairing {
  struct SliceLoop {
    int64_t begin, count;
    int64_t stride, starts_stride;
  };
  struct OperandDim {
    Elements starts;  // without data, windows start at 0
    int64_t last_start;
    int loop;            // that runs along this dimension, or -1
    int64_t begin, end;  // what the device holds
    int64_t stride;
  };
  // Offsets in the two buffers. `operand` is -1 if the element is dropped, or is not held here.
  struct Pair {
    int64_t slices, operand;
  };

  int loop_count = 0;
  int rank = 0;
  bool drop = false;  // skip a window that does not fit, instead of moving it
  SliceLoop loops[kMaxRank];
  OperandDim dims[kMaxRank];

  SHARDCHECK_HD Pair at(int64_t iteration) const {
    Pair pair{0, 0};
    int64_t starts_offset = 0;
    int64_t coordinates[kMaxRank];
    for (int loop = loop_count - 1; loop >= 0; --loop) {
      const int64_t step = iteration % loops[loop].count;
      iteration /= loops[loop].count;
      coordinates[loop] = loops[loop].begin + step;
      pair.slices += step * loops[loop].stride;
      starts_offset += step * loops[loop].starts_stride;
    }
    for (int d = 0; d < rank; ++d) {
      const OperandDim& dim = dims[d];
      const int64_t asked = dim.starts.data != nullptr ? dim.starts.load_index(starts_offset) : 0;
      const int64_t start = minimum(maximum(asked, int64_t{0}), dim.last_start);
      const int64_t index = start + (dim.loop >= 0 ? coordinates[dim.loop] : 0);
      if ((drop && start != asked) || index < dim.begin || index >= dim.end) {
        return {pair.slices, -1};
      }
      pair.operand += (index - dim.begin) * dim.stride;
    }
    return pair;
  }
};

// Leaves the elements that another device holds as they are.
struct GatherKernel {
  Elements slices;
  Elements operand;
  SlicePairing pairing;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const SlicePairing::Pair at = pairing.at(index);
    if (at.operand >= 0) slices.copy(at.slices, operand, at.operand);
  }
};
SHARDCHECK_KERNEL(GatherKernel);

// Each call applies a run of updates in order. No two runs touch the same element.
template <class T>
struct ScatterKernel {
  Elements operand;
  Elements slices;
  SlicePairing pairing;
  int64_t run_length;
  bool adds;

  SHARDCHECK_HD void operator()(int64_t run) const {
    for (int64_t i = 0; i < run_length; ++i) {
      const SlicePairing::Pair at = pairing.at(run * run_length + i);
      if (at.operand < 0) continue;
      if (adds) {
        operand.store(at.operand, add(operand.load<T>(at.operand), slices.load<T>(at.slices)));
      } else {
        operand.copy(at.operand, slices, at.slices);
      }
    }
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ScatterKernel);

}  // namespace shardcheck::kernels
