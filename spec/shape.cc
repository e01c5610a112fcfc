#include "spec/shape.h"

#include <fmt/ranges.h>

#include "spec/errors.h"
#include "spec/limits.h"

namespace shardcheck {

int64_t element_count(std::span<const int64_t> shape) {
  // A zero does not excuse the other sizes: strides multiply them all the same.
  int64_t nonzero_product = 1;
  bool empty = false;
  for (const int64_t size : shape) {
    if (size == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(nonzero_product, size, &nonzero_product) ||
               nonzero_product > kMaxElements) {
      bad_input("the shape [{}] is too large; the limit is 2^56 elements", fmt::join(shape, ","));
    }
  }
  return empty ? 0 : nonzero_product;
}

int64_t element_count(const Box& box) {
  int64_t count = 1;
  for (const Range& range : box) count *= range.size();
  return count;
}

Box whole_box(std::span<const int64_t> shape) {
  Box box(shape.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) box[dim].end = shape[dim];
  return box;
}

Dims box_shape(const Box& box) {
  Dims shape(box.size());
  for (size_t dim = 0; dim < box.size(); ++dim) shape[dim] = box[dim].size();
  return shape;
}

Dims row_major_strides(std::span<const int64_t> shape) {
  Dims strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim-- > 1;) strides[dim - 1] = strides[dim] * shape[dim];
  return strides;
}

std::string to_text(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ",")); }

std::string to_text(const Box& box) {
  std::vector<std::string> ranges;
  for (const Range& range : box) ranges.push_back(fmt::format("{}:{}", range.begin, range.end));
  return fmt::format("[{}]", fmt::join(ranges, ", "));
}

}  // namespace shardcheck
