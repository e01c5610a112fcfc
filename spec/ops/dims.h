#pragma once

#include <cstdint>

#include "spec/op.h"

// Lists of dimensions, as op parameters hold them.
namespace shardcheck {

// The dimensions below `rank` that are in neither list, in order. Of a dot's operand, given its
// contracting and batch dimensions, these are the free ones.
Dims other_dims(int rank, const Dims& dims, const Dims& more_dims = {});

// The sizes of the named dimensions, in the order named.
Dims sizes_at(const Dims& shape, const Dims& dims);

}  // namespace shardcheck
