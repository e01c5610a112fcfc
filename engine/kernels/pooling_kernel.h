#pragma once

#include "engine/kernels/arithmetic.h"
#include "engine/kernels/loops.h"

// The two halves of select_and_scatter_add.
namespace shardcheck::kernels {

// Notes which element of each window is selected, as its offset from the window's first.
template <class T>
struct SelectInWindowKernel {
  bool greatest;
  int64_t* selected;
  Elements in;
  Loops<2> windows;  // in, source
  Loops<1> taps;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const int64_t first = windows.at(index)[0];
    T best = in.load<T>(first);
    selected[index] = 0;
    taps.for_each([&](Offsets<1> tap) {
      const T value = in.load<T>(first + tap[0]);
      if (equal(best, value) || (greatest ? less(value, best) : less(best, value))) return;
      best = value;
      selected[index] = tap[0];
    });
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(SelectInWindowKernel);

// Adds the source of each window that selected `tap`. Those windows all select different elements.
template <class T>
struct ScatterTapKernel {
  Elements out;
  Elements source;
  const int64_t* selected;
  Loops<2> windows;  // out, source
  int64_t tap;

  SHARDCHECK_HD void operator()(int64_t index) const {
    if (selected[index] != tap) return;
    const Offsets<2> at = windows.at(index);
    out.store(at[0] + tap, add(out.load<T>(at[0] + tap), source.load<T>(at[1])));
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ScatterTapKernel);

}  // namespace shardcheck::kernels
