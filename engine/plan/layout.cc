#include "engine/plan/layout.h"

#include <algorithm>

#include "engine/rules/even_export.h"
#include "spec/ceil_div.h"
#include "spec/errors.h"

namespace shardcheck {
namespace {

// An axis or sub-axis, as one digit of a device's position.
struct Digit {
  int stride = 1;
  int size = 1;
};

Digit digit_of(const Mesh& mesh, const std::string& name) {
  const auto axis = mesh.find_axis(name);
  SHARDCHECK_ASSERT(axis.has_value());
  Digit digit{1, static_cast<int>(mesh.axes()[*axis].size)};
  for (size_t minor = *axis + 1; minor < mesh.axes().size(); ++minor) {
    digit.stride *= static_cast<int>(mesh.axes()[minor].size);
  }
  return digit;
}

Digit digit_of(const Mesh& mesh, const AxisRef& axis) {
  const Digit whole = digit_of(mesh, axis.name);
  if (!axis.sub) return whole;
  return {static_cast<int>(whole.stride * (whole.size / (axis.sub->pre_size * axis.sub->size))),
          static_cast<int>(axis.sub->size)};
}

// Numbers devices by their coordinates on some axes, the first most significant.
class Numbering {
 public:
  template <class Axis>
  Numbering(const Mesh& mesh, const std::vector<Axis>& axes) {
    digits_.reserve(axes.size());
    for (const Axis& axis : axes) digits_.push_back(digit_of(mesh, axis));
  }

  void put_in_mesh_order() {
    std::sort(digits_.begin(), digits_.end(), [](Digit a, Digit b) { return a.stride > b.stride; });
  }

  int count() const {
    int count = 1;
    for (const Digit& digit : digits_) count *= digit.size;
    return count;
  }

  int of(int position) const {
    int number = 0;
    for (const auto& [stride, size] : digits_)
      number = (number * size) + (position / stride % size);
    return number;
  }

 private:
  std::vector<Digit> digits_;
};

std::vector<AxisRef> as_refs(const std::vector<AxisRef>& axes) { return axes; }

std::vector<AxisRef> as_refs(const Axes& names) {
  std::vector<AxisRef> axes;
  for (const std::string& name : names) axes.push_back({name});
  return axes;
}

template <class Axis>
Layout whole_tiles(const Mesh& mesh, const Dims& shape, const std::vector<Axis>& unreduced) {
  Numbering parts(mesh, unreduced);
  parts.put_in_mesh_order();
  const Box whole = whole_box(shape);
  Layout layout;
  layout.reserve(mesh.size());
  for (int position = 0; position < mesh.size(); ++position) {
    layout.push_back({mesh.devices()[position], whole, parts.of(position)});
  }
  return layout;
}

template <class Axis>
void split_dimension(Layout& layout, size_t dim, int64_t size, const Mesh& mesh,
                     const std::vector<Axis>& axes) {
  if (axes.empty()) return;
  const Numbering blocks(mesh, axes);
  const int even_count = size % blocks.count() == 0
                             ? blocks.count()
                             : Numbering(mesh, even_prefix(mesh, size, as_refs(axes))).count();
  const int64_t even_size = size / even_count;
  const int inner_count = blocks.count() / even_count;
  const int64_t inner_size = ceil_div(even_size, inner_count);
  for (int position = 0; position < mesh.size(); ++position) {
    const int block = blocks.of(position);
    const int64_t start = block / inner_count * even_size;
    const int64_t offset = block % inner_count * inner_size;
    layout[position].box[dim] = {start + std::min(offset, even_size),
                                 start + std::min(offset + inner_size, even_size)};
  }
}

}  // namespace

Layout layout_of(const Mesh& mesh, const Dims& shape, const Sharding& sharding) {
  SHARDCHECK_ASSERT(sharding.dims.size() <= shape.size());
  Layout layout = whole_tiles(mesh, shape, sharding.unreduced);
  for (size_t dim = 0; dim < sharding.dims.size(); ++dim) {
    split_dimension(layout, dim, shape[dim], mesh, sharding.dims[dim].axes);
  }
  return layout;
}

Layout layout_of(const Mesh& mesh, const Dims& shape, const PartitionSpec& spec) {
  Layout layout = whole_tiles(mesh, shape, spec.unreduced);
  for (size_t dim = 0; dim < std::min(spec.dims.size(), shape.size()); ++dim) {
    split_dimension(layout, dim, shape[dim], mesh, spec.dims[dim]);
  }
  return layout;
}

}  // namespace shardcheck
