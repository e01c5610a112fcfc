#include "oracles/taps.h"

#include <algorithm>
#include <utility>

namespace shardcheck::oracle {
namespace {

// Element i lies at i * base_dilation, and window `position` starts at position * stride - low.
void taps_of_dimension(const WindowDim& dim, int64_t size, int64_t position,
                       std::vector<Tap>& taps) {
  taps.clear();
  const int64_t start = position * dim.stride - dim.low;
  const int64_t last = start + (dim.size - 1) * dim.window_dilation;
  for (int64_t i = std::max<int64_t>(start, 0) / dim.base_dilation;
       i < size && i * dim.base_dilation <= last; ++i) {
    const int64_t distance = i * dim.base_dilation - start;
    if (distance >= 0 && distance % dim.window_dilation == 0) {
      taps.push_back({i, distance / dim.window_dilation});
    }
  }
}

}  // namespace

Windows::Windows(std::vector<WindowDim> window, Dims operand_shape)
    : window_(std::move(window)), operand_shape_(std::move(operand_shape)) {
  for (size_t dim = 0; dim < window_.size(); ++dim) {
    counts_.push_back(window_count(window_[dim], operand_shape_[dim]));
  }
  count_strides_ = row_major_strides(counts_);
}

const std::vector<Tap>& Windows::taps(int64_t window_index) {
  taps_.assign(1, Tap{});
  for (size_t dim = 0; dim < window_.size(); ++dim) {
    const int64_t position = window_index / count_strides_[dim] % counts_[dim];
    taps_of_dimension(window_[dim], operand_shape_[dim], position, line_);
    std::swap(taps_, outer_);
    taps_.clear();
    for (const Tap& outer : outer_) {
      for (const Tap& inner : line_) {
        taps_.push_back({outer.operand * operand_shape_[dim] + inner.operand,
                         outer.kernel * window_[dim].size + inner.kernel});
      }
    }
  }
  return taps_;
}

}  // namespace shardcheck::oracle
