#pragma once

#include <cstdint>
#include <vector>

#include "spec/ops/window.h"

namespace shardcheck::oracle {

// A place in a window that falls on an element, and not on padding or a hole. Both are flat
// indices.
struct Tap {
  int64_t operand = 0;
  int64_t kernel = 0;
};

// The windows over an array, in the row-major order of the result.
class Windows {
 public:
  Windows(std::vector<WindowDim> window, Dims operand_shape);

  // In row-major order. Valid until the next call.
  const std::vector<Tap>& taps(int64_t window_index);

 private:
  std::vector<WindowDim> window_;
  Dims operand_shape_;
  Dims counts_;
  Dims count_strides_;
  std::vector<Tap> taps_, outer_, line_;
};

}  // namespace shardcheck::oracle
