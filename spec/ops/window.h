#pragma once

#include <cstdint>
#include <vector>

#include "spec/op.h"

namespace shardcheck {

// One dimension of a sliding window, with defaults filled in and SAME or VALID worked out.
struct WindowDim {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t low = 0;
  int64_t high = 0;
  int64_t base_dilation = 1;
  int64_t window_dilation = 1;
};

// How many windows fit along a dimension of the operand: the result's size there.
int64_t window_count(const WindowDim& window, int64_t operand_size);

// For reduce_window and select_and_scatter_add: one entry for each dimension of the operand.
std::vector<WindowDim> reduce_window_dims(const Op& op, const Dims& operand_shape);

// Where each role of a convolution sits. Spatial lists follow the order of the rhs string.
struct ConvDims {
  int64_t lhs_batch = 0, lhs_feature = 0;
  int64_t rhs_out_feature = 0, rhs_in_feature = 0;
  int64_t out_batch = 0, out_feature = 0;
  Dims lhs_spatial, rhs_spatial, out_spatial;
  std::vector<WindowDim> window;
  int64_t feature_groups = 1;
  int64_t batch_groups = 1;
};

ConvDims conv_dims(const Op& op, const Dims& lhs_shape, const Dims& rhs_shape);

}  // namespace shardcheck
