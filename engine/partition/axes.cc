#include "engine/partition/axes.h"

#include <algorithm>
#include <numeric>

#include "spec/lists.h"

namespace shardcheck::partition {
namespace {

template <class Keep>
Axes filtered(const Axes& axes, const Keep& keep) {
  Axes kept;
  for (const std::string& axis : axes) {
    if (keep(axis)) kept.push_back(axis);
  }
  return kept;
}

Axes splitting_axes(const Mesh& mesh, const Axes& axes) {
  return filtered(axes, [&](const std::string& axis) { return mesh.axis(axis).size > 1; });
}

// An export's types are on the caller's mesh, but it may run on its own, where every axis is auto.
bool is_auto(const Mesh& mesh, const std::string& axis) {
  const std::optional<int> index = mesh.find_axis(axis);
  return !index || mesh.axes()[*index].type == AxisType::Auto;
}

template <class Visit>
void for_each_dim(std::span<const Labelled> operands, const Visit& visit) {
  for (const Labelled& operand : operands) {
    for (size_t dim = 0; dim < operand.labels.size(); ++dim) {
      if (operand.labels[dim] != kWhole) visit(operand.labels[dim], operand.spec->dims[dim]);
    }
  }
}

}  // namespace

Axes common_axes(const Axes& a, const Axes& b) {
  return filtered(a, [&](const std::string& axis) { return contains(b, axis); });
}

Axes joined_axes(const Mesh& mesh, const Axes& a, const Axes& b) {
  Axes joined;
  for (const MeshAxis& axis : mesh.axes()) {
    if (contains(a, axis.name) || contains(b, axis.name)) joined.push_back(axis.name);
  }
  return joined;
}

PartitionSpec normal_spec(const Mesh& mesh, const PartitionSpec& spec, int rank) {
  PartitionSpec normal{std::vector<Axes>(rank)};
  for (int dim = 0; dim < std::min<int>(rank, spec.dims.size()); ++dim) {
    normal.dims[dim] = splitting_axes(mesh, spec.dims[dim]);
  }
  normal.unreduced = joined_axes(mesh, splitting_axes(mesh, spec.unreduced), {});
  return normal;
}

PartitionSpec settled_spec(const ArrayType& type, const PartitionSpec& hint) {
  PartitionSpec spec = normal_spec(type.mesh, type.spec, type.rank());
  for (int dim = 0; dim < type.rank(); ++dim) {
    for (const std::string& axis : hint.dims[dim]) {
      if (is_auto(type.mesh, axis)) spec.dims[dim].push_back(axis);
    }
  }
  return spec;
}

Labels same_dims(int rank) {
  Labels labels(rank);
  std::iota(labels.begin(), labels.end(), 0);
  return labels;
}

Alignment::Alignment(const ArrayType& result, std::span<const Labelled> operands,
                     const Axes& unreduced)
    : result_rank_(result.rank()), unreduced_(unreduced), taken_(unreduced) {
  size_t label_count = result_rank_;
  for_each_dim(operands,
               [&](size_t label, const Axes&) { label_count = std::max(label_count, label + 1); });
  axes_.resize(label_count);

  // Where two labels want one axis, the earlier of these claims wins.
  // A reduced label that all its operands shard alike, so that only partial results move.
  for_each_dim(operands, [&](int64_t label, const Axes& axes) {
    if (label < result_rank_ || axes.empty()) return;
    bool agreed = true;
    for_each_dim(operands, [&](int64_t other, const Axes& others) {
      if (other == label && others != axes) agreed = false;
    });
    if (agreed) claim(label, axes);
  });
  // A dimension that is already sharded as the result's type says.
  for_each_dim(operands, [&](int64_t label, const Axes& axes) {
    if (label < result_rank_ && !common_axes(axes, result.spec.dims[label]).empty()) {
      claim(label, axes);
    }
  });
  // Any other sharded dimension.
  for_each_dim(operands, [&](int64_t label, const Axes& axes) { claim(label, axes); });
  // The result's own axes, which cost only a local slice.
  for_each_dim(operands, [&](int64_t label, const Axes&) {
    if (label < result_rank_ && axes_[label].empty()) {
      claim(label, splitting_axes(result.mesh, result.spec.dims[label]));
    }
  });
}

void Alignment::claim(int64_t label, const Axes& wanted) {
  if (!axes_[label].empty()) return;
  axes_[label] = without(wanted, taken_);
  taken_.insert(taken_.end(), axes_[label].begin(), axes_[label].end());
}

PartitionSpec Alignment::spec(const Labels& labels, Axes unreduced) const {
  PartitionSpec spec{std::vector<Axes>(labels.size()), std::move(unreduced)};
  for (size_t dim = 0; dim < labels.size(); ++dim) {
    if (labels[dim] != kWhole) spec.dims[dim] = axes_[labels[dim]];
  }
  return spec;
}

PartitionSpec Alignment::result_spec(const Mesh& mesh) const {
  PartitionSpec spec{{axes_.begin(), axes_.begin() + result_rank_}, unreduced_};
  for (size_t label = result_rank_; label < axes_.size(); ++label) {
    if (!axes_[label].empty()) spec.unreduced = joined_axes(mesh, spec.unreduced, axes_[label]);
  }
  return spec;
}

}  // namespace shardcheck::partition
