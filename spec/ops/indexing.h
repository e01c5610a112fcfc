#pragma once

#include <cstdint>
#include <vector>

#include "spec/op.h"

namespace shardcheck {

// What one dimension of a gather's or scatter's operand does. An absent part is -1.
struct IndexedDim {
  int64_t slice_size = 1;     // the window's extent here: 1 if collapsed or batching
  int64_t window_dim = -1;    // the dimension of the slices that runs along the window
  int64_t component = -1;     // the entry of the index vector that gives the window's start
  int64_t batching_dim = -1;  // the dimension of the indices that runs in step with this one
};

// The dimension numbers of a valid gather or scatter, by role. "The slices" are a gather's result
// or a scatter's updates.
struct IndexRoles {
  std::vector<IndexedDim> operand;
  // For each dimension of the indices but the last: the dimension of the slices that it becomes.
  Dims batch_dims;
};

IndexRoles index_roles(const Op& op, const Dims& operand_shape, const Dims& slices_shape);

}  // namespace shardcheck
