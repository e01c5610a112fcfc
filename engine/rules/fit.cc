#include "engine/rules/fit.h"

#include <bitset>

#include "engine/rules/axes.h"
#include "spec/limits.h"

namespace shardcheck {
namespace rules {
namespace {

const Rule kAxesExist("layout.C1");
const Rule kAxesOnce("layout.C2");
const Rule kLength("layout.C3");
const Rule kEven("layout.C4");
const Rule kNotManual("layout.C5");
const Rule kSumAxesExplicit("layout.C6");

bool check_explicit_sum_axes(Checker& check, const Mesh& mesh, const Axes& axes) {
  return std::all_of(axes.begin(), axes.end(), [&](const std::string& name) {
    const AxisType type = mesh.axis(name).type;
    return check.require(kSumAxesExplicit, type == AxisType::Explicit,
                         "axis '{}' is {}, so it cannot be unreduced or reduced; make it explicit",
                         name, type);
  });
}

}  // namespace

bool check_axis_names(Checker& check, const Mesh& mesh, const PartitionSpec& spec) {
  std::bitset<kMaxMeshAxes> used;
  return all_axes(spec, [&](const std::string& name) {
    const std::optional<int> axis = mesh.find_axis(name);
    if (!check.require(kAxesExist, axis.has_value(),
                       "{} names axis '{}', which the mesh '{}' lacks; use one of its axes", spec,
                       name, mesh)) {
      return false;
    }
    const bool repeated = used.test(*axis);
    used.set(*axis);
    return check.require(kAxesOnce, !repeated, "{} uses axis '{}' twice; keep it in one place",
                         spec, name);
  });
}

bool check_length(Checker& check, const Dims& shape, const PartitionSpec& spec) {
  return check.require(kLength, spec.dims.size() <= shape.size(),
                       "{} is longer than the rank of shape {}; give at most {} entries", spec,
                       shape, shape.size());
}

bool check_even(Checker& check, const Mesh& mesh, const Dims& shape, const PartitionSpec& spec) {
  for (size_t dim = 0; dim < spec.dims.size(); ++dim) {
    if (spec.dims[dim].empty()) continue;
    const int64_t blocks = block_count(mesh, spec.dims[dim]);
    if (!check.require(kEven, shape[dim] % blocks == 0,
                       "dimension {} of shape {} does not split into {} equal blocks over {}; "
                       "pad it to a multiple of {} or use other axes",
                       dim, shape, blocks, spec.dims[dim], blocks)) {
      return false;
    }
  }
  return true;
}

bool check_fit(Checker& check, const Mesh& mesh, const Dims& shape, const PartitionSpec& spec) {
  return check_axis_names(check, mesh, spec) && check_length(check, shape, spec) &&
         check_even(check, mesh, shape, spec);
}

bool check_axis_types(Checker& check, const Mesh& mesh, const PartitionSpec& spec) {
  const auto not_manual = [&](const std::string& name) {
    return mesh.axis(name).type != AxisType::Manual ||
           check.refuse(kNotManual,
                        "{} names the manual axis '{}'; make it explicit or auto, or leave it out",
                        spec, name);
  };
  return check_explicit_sum_axes(check, mesh, spec.unreduced) &&
         check_explicit_sum_axes(check, mesh, spec.reduced) && all_axes(spec, not_manual);
}

bool check_placement(Checker& check, const Mesh& mesh, const Dims& shape,
                     const PartitionSpec& spec) {
  return check_fit(check, mesh, shape, spec) && check_axis_types(check, mesh, spec);
}

}  // namespace rules

ArrayType explicit_type(const ArrayType& placement) {
  ArrayType type = placement;
  const auto hidden = [&](const std::string& name) {
    const std::optional<int> axis = type.mesh.find_axis(name);
    return axis && type.mesh.axes()[*axis].type != AxisType::Explicit;
  };
  for (Axes& axes : type.spec.dims) std::erase_if(axes, hidden);
  return type;
}

}  // namespace shardcheck
