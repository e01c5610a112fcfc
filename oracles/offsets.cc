#include "oracles/offsets.h"

#include <cstring>

#include "spec/ops/dims.h"

namespace shardcheck::oracle {
namespace {

// to[to_index(i)] = from[from_index(i)], with all that is known of each element.
template <class ToIndex, class FromIndex>
void copy_elements(int64_t count, Value& to, ToIndex to_index, const Value& from,
                   FromIndex from_index) {
  const int64_t width = byte_width(from.dtype());
  const std::byte* source = from.array.bytes().data();
  std::byte* target = to.array.mutable_bytes().data();
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(target + to_index(i) * width, source + from_index(i) * width, width);
  }
  for (const auto list : {&Value::bound, &Value::mass}) {
    const std::vector<double>& entries = from.*list;
    if (entries.empty() && (to.*list).empty()) continue;
    (to.*list).resize(to.size());
    for (int64_t i = 0; i < count; ++i) {
      (to.*list)[to_index(i)] = entries.empty() ? 0 : entries[from_index(i)];
    }
  }
}

constexpr auto kInOrder = [](int64_t i) { return i; };

}  // namespace

Offsets strided_offsets(const Dims& shape, const Dims& strides, int64_t first) {
  Offsets offsets(element_count(shape));
  if (offsets.empty()) return offsets;
  offsets[0] = first;
  int64_t filled = 1;
  for (int dim = std::ssize(shape) - 1; dim >= 0; --dim) {
    const int64_t end = filled * shape[dim];
    for (int64_t i = filled; i < end; ++i) offsets[i] = offsets[i - filled] + strides[dim];
    filled = end;
  }
  return offsets;
}

Offsets offsets_along(const Dims& shape, const Dims& dims) {
  return strided_offsets(sizes_at(shape, dims), sizes_at(row_major_strides(shape), dims));
}

Offsets box_offsets(const Dims& shape, const Dims& starts, const Dims& sizes, const Dims& steps) {
  if (element_count(sizes) == 0) return {};
  Dims strides = row_major_strides(shape);
  int64_t first = 0;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    first += starts[dim] * strides[dim];
    // A step that is never taken may be large enough to overflow.
    if (!steps.empty() && sizes[dim] > 1) strides[dim] *= steps[dim];
  }
  return strided_offsets(sizes, strides, first);
}

Lines lines_along(const Dims& shape, const Dims& dims) {
  return {offsets_along(shape, other_dims(shape.size(), dims)), offsets_along(shape, dims)};
}

Value take(const Value& from, const Offsets& offsets, const Dims& shape) {
  Value result{Array(from.dtype(), shape), {}, {}, from.parts};
  copy_elements(result.size(), result, kInOrder, from, [&](int64_t i) { return offsets[i]; });
  return result;
}

void put(Value& into, const Offsets& offsets, const Value& from) {
  copy_elements(from.size(), into, [&](int64_t i) { return offsets[i]; }, from, kInOrder);
}

Offsets broadcast_offsets(const Dims& from, const Dims& shape, const Dims& dims) {
  const Dims own_strides = row_major_strides(from);
  Dims strides(shape.size(), 0);
  for (size_t dim = 0; dim < from.size(); ++dim) {
    if (from[dim] != 1) strides[dims[dim]] = own_strides[dim];
  }
  return strided_offsets(shape, strides);
}

Value broadcast(const Value& x, const Dims& shape, const Dims& dims) {
  return take(x, broadcast_offsets(x.shape(), shape, dims), shape);
}

}  // namespace shardcheck::oracle
