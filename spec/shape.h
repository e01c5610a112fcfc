#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace shardcheck {

using Dims = std::vector<int64_t>;

// The indices [begin, end) of one dimension.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

// One range a dimension. The box of a scalar has no ranges and one element.
using Box = std::vector<Range>;

// Throws InputError past kMaxElements.
int64_t element_count(std::span<const int64_t> shape);
int64_t element_count(const Box& box);

Box whole_box(std::span<const int64_t> shape);
Dims box_shape(const Box& box);

// In elements.
Dims row_major_strides(std::span<const int64_t> shape);

std::string to_text(const Dims& dims);  // "[8,4]"
std::string to_text(const Box& box);    // "[0:2, 0:6]"

}  // namespace shardcheck
