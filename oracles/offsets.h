#pragma once

#include <cstdint>
#include <vector>

#include "oracles/value.h"

// Ops pick their elements by lists of flat indices.
namespace shardcheck::oracle {

using Offsets = std::vector<int64_t>;

// first + dot(index, strides), for each index of the shape in row-major order.
//   shape [2,3], strides [1,2]: 0 2 4 1 3 5
Offsets strided_offsets(const Dims& shape, const Dims& strides, int64_t first = 0);

// The elements of a row-major array whose index is 0 outside `dims`, the last of `dims` fastest.
Offsets offsets_along(const Dims& shape, const Dims& dims);

// The elements at starts + index * steps, for each index of `sizes`. Steps are 1 if not given.
Offsets box_offsets(const Dims& shape, const Dims& starts, const Dims& sizes,
                    const Dims& steps = {});

// An array cut into lines along some dimensions: line i is starts[i] + each of steps.
struct Lines {
  Offsets starts;
  Offsets steps;
};
Lines lines_along(const Dims& shape, const Dims& dims);

// result[i] = from[offsets[i]]
Value take(const Value& from, const Offsets& offsets, const Dims& shape);
// into[offsets[i]] = from[i]
void put(Value& into, const Offsets& offsets, const Value& from);

// Repeats `x` to fill the shape. Its dimension i becomes dims[i].
Value broadcast(const Value& x, const Dims& shape, const Dims& dims = {});
Offsets broadcast_offsets(const Dims& from, const Dims& shape, const Dims& dims);

}  // namespace shardcheck::oracle
