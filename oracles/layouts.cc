#include <algorithm>
#include <unordered_map>
#include <utility>

#include "oracles/oracles.h"

namespace shardcheck {
namespace {

int64_t size_of(const Mesh& mesh, const AxisRef& axis) {
  return axis.sub ? axis.sub->size : mesh.axis(axis.name).size;
}

// An axis or sub-axis as one digit of a device's position, written in mixed radix.
//   on x=4, y=2: "x" is position / 2 % 4, and "x":(1)2 is position / 4 % 2
struct Digit {
  int64_t place = 1;
  int64_t radix = 1;
};

std::vector<Digit> digits_of(const Mesh& mesh, const std::vector<AxisRef>& axes) {
  std::vector<Digit> digits;
  for (const AxisRef& axis : axes) {
    int64_t more_significant = axis.sub ? axis.sub->pre_size : 1;
    for (const MeshAxis& earlier : mesh.axes()) {
      if (earlier.name == axis.name) break;
      more_significant *= earlier.size;
    }
    const int64_t radix = size_of(mesh, axis);
    digits.push_back({mesh.size() / more_significant / radix, radix});
  }
  return digits;
}

int64_t read_digits(const std::vector<Digit>& digits, int64_t position) {
  int64_t number = 0;
  for (const Digit& digit : digits)
    number = number * digit.radix + position / digit.place % digit.radix;
  return number;
}

int64_t block_count(const Mesh& mesh, const std::vector<AxisRef>& axes) {
  int64_t blocks = 1;
  for (const AxisRef& axis : axes) blocks *= size_of(mesh, axis);
  return blocks;
}

std::vector<AxisRef> whole_axes(const Axes& names) {
  std::vector<AxisRef> axes;
  for (const std::string& name : names) axes.push_back({name});
  return axes;
}

// Tries every prefix from the smallest up, each ending in a whole axis or in its major part.
std::vector<AxisRef> largest_dividing_prefix(const Mesh& mesh, const std::vector<AxisRef>& axes,
                                             int64_t size) {
  std::vector<AxisRef> best;
  std::vector<AxisRef> before;
  for (const AxisRef& axis : axes) {
    const int64_t axis_size = size_of(mesh, axis);
    if (axis_size == 1) break;
    const int64_t blocks_before = block_count(mesh, before);
    for (int64_t major = 2; major <= axis_size; ++major) {
      if (axis_size % major != 0 || size % (blocks_before * major) != 0) continue;
      best = before;
      best.push_back(axis);
      if (major < axis_size) best.back().sub = SubAxis{axis.sub ? axis.sub->pre_size : 1, major};
    }
    before.push_back(axis);
  }
  return best;
}

int64_t common_elements(const Box& a, const Box& b) {
  int64_t count = 1;
  for (size_t dim = 0; dim < a.size(); ++dim) {
    count *= std::max<int64_t>(
        std::min(a[dim].end, b[dim].end) - std::max(a[dim].begin, b[dim].begin), 0);
  }
  return count;
}

}  // namespace

std::vector<Ownership> owners(const Mesh& mesh, const Dims& shape, const Sharding& sharding) {
  std::vector<Digit> unreduced = digits_of(mesh, sharding.unreduced);
  std::sort(unreduced.begin(), unreduced.end(), [](Digit a, Digit b) { return a.place > b.place; });
  std::vector<Ownership> result(mesh.size());
  for (int position = 0; position < mesh.size(); ++position) {
    result[position] = {mesh.devices()[position], Box(shape.size()),
                        static_cast<int>(read_digits(unreduced, position))};
  }
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const std::vector<Digit> digits = digits_of(mesh, sharding.dims[dim].axes);
    const int64_t width = shape[dim] / block_count(mesh, sharding.dims[dim].axes);
    for (int position = 0; position < mesh.size(); ++position) {
      const int64_t block = read_digits(digits, position);
      result[position].box[dim] = {block * width, (block + 1) * width};
    }
  }
  return result;
}

std::vector<Ownership> owners(const ArrayType& placement) {
  Sharding sharding;
  for (const Axes& axes : placement.spec.dims) sharding.dims.push_back({whole_axes(axes)});
  sharding.dims.resize(placement.shape.size());
  sharding.unreduced = whole_axes(placement.spec.unreduced);
  return owners(placement.mesh, placement.shape, sharding);
}

Sharding largest_even_prefix(const Mesh& mesh, const Dims& shape, const Sharding& sharding) {
  Sharding even = sharding;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    DimSharding& cut = even.dims[dim];
    if (shape[dim] % block_count(mesh, cut.axes) == 0) continue;
    cut.axes = largest_dividing_prefix(mesh, cut.axes, shape[dim]);
    cut.priority.reset();
  }
  return even;
}

int64_t least_bytes(const ArrayType& from, const ArrayType& to) {
  if (from.mesh.empty()) return 0;
  std::unordered_map<int, Box> held;
  for (Ownership& owner : owners(from)) held.emplace(owner.device, std::move(owner.box));
  int64_t bytes = 0;
  for (const Ownership& owner : owners(to)) {
    int64_t lacking = element_count(owner.box);
    if (const auto own = held.find(owner.device); own != held.end()) {
      lacking -= common_elements(own->second, owner.box);
    }
    if (__builtin_add_overflow(bytes, lacking * byte_width(to.dtype), &bytes)) {
      bad_input("moving an array of shape {} takes more than 2^63 bytes", to_text(to.shape));
    }
  }
  return bytes;
}

}  // namespace shardcheck
