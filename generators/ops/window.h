#pragma once

#include <string_view>
#include <vector>

#include "generators/op_generator.h"
#include "spec/ops/window.h"

// What convolution shares with the other ops that slide a window.
namespace shardcheck::gen {

struct WindowStyle {
  std::string_view padding;  // SAME, VALID, or empty for numbers
  bool base_dilation = true;
  bool window_dilation = true;
  bool negative_padding = true;
};

std::string_view draw_padding_name(Random& random);

// A window over a dimension of `size`, whose result is mostly a multiple of `step`.
WindowDim draw_window_dim(Draft& draft, const WindowStyle& style, int64_t size, int64_t step);

// Sets the strides, the padding and those of the dilations that are not all 1.
void set_window(Op& op, const std::vector<WindowDim>& window, const WindowStyle& style,
                std::string_view base_dilation, std::string_view window_dilation);

// The traits that describe_window_dim gives, but for those that the style rules out.
std::vector<std::string_view> window_traits(const WindowStyle& style);
void describe_window_dim(const WindowDim& window, bool sharded, Traits& traits);

// The op with VALID padding, and with its padding written out, so that it can shrink.
std::vector<Op> with_plainer_padding(const Op& op, const std::vector<WindowDim>& window);

}  // namespace shardcheck::gen
