#include "spec/array_type.h"

#include <algorithm>
#include <utility>

namespace shardcheck {
namespace {

bool same_set(const Axes& a, const Axes& b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

}  // namespace

ArrayType replicated_type(DType dtype, Dims shape, Mesh mesh) {
  PartitionSpec spec{.dims = std::vector<Axes>(shape.size())};
  return {dtype, std::move(shape), std::move(spec), std::move(mesh)};
}

bool same_type(const ArrayType& a, const ArrayType& b) {
  return a.dtype == b.dtype && a.shape == b.shape && a.spec.dims == b.spec.dims &&
         same_set(a.spec.unreduced, b.spec.unreduced) && same_set(a.spec.reduced, b.spec.reduced);
}

bool names_axes(const PartitionSpec& spec) {
  return !spec.unreduced.empty() || !spec.reduced.empty() ||
         std::any_of(spec.dims.begin(), spec.dims.end(),
                     [](const Axes& axes) { return !axes.empty(); });
}

}  // namespace shardcheck
