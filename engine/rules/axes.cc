#include "engine/rules/axes.h"

namespace shardcheck::rules {
namespace {

void sort_in_mesh_order(const Mesh& mesh, Axes& axes) {
  if (axes.size() < 2) return;
  Axes sorted;
  for (const MeshAxis& axis : mesh.axes()) {
    if (contains(axes, axis.name)) sorted.push_back(axis.name);
  }
  axes = std::move(sorted);
}

}  // namespace

bool same_axes(const Axes& a, const Axes& b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

bool same_sharding(const PartitionSpec& a, const PartitionSpec& b) {
  return a.dims == b.dims && same_axes(a.unreduced, b.unreduced) && same_axes(a.reduced, b.reduced);
}

bool shards_a_dimension(const PartitionSpec& spec) {
  return std::any_of(spec.dims.begin(), spec.dims.end(),
                     [](const Axes& axes) { return !axes.empty(); });
}

bool has_sum_axes(const PartitionSpec& spec) {
  return !spec.unreduced.empty() || !spec.reduced.empty();
}

int64_t block_count(const Mesh& mesh, const Axes& axes) {
  int64_t count = 1;
  for (const std::string& name : axes) count *= mesh.axis(name).size;
  return count;
}

void sort_sum_axes(const Mesh& mesh, PartitionSpec& spec) {
  sort_in_mesh_order(mesh, spec.unreduced);
  sort_in_mesh_order(mesh, spec.reduced);
}

}  // namespace shardcheck::rules
