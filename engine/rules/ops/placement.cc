// Ops that keep the values and change where they lie, or what the type says of that.
#include "engine/rules/fit.h"
#include "engine/rules/op_rule.h"
#include "engine/rules/sum_axes.h"

namespace shardcheck::rules {
namespace {

const Rule kOwnMesh("reshard.C1");
const Rule kReshard("reshard.R1");
const Rule kPlacesHostArrays("reshard.R2");
const Rule kChangesSums("reshard.R3");
const Rule kSameGrid("mesh_cast.C1");
const Rule kRetypes("mesh_cast.C2");
const Rule kNoVisibleMove("mesh_cast.C3");
const Rule kStaysManual("mesh_cast.C4");
const Rule kManualIsUnused("mesh_cast.C5");
const Rule kCastKeepsSumAxes("mesh_cast.C6");
const Rule kCast("mesh_cast.R1");
const Rule kGainsAxes("mesh_cast.R2");
const Rule kLosesAxes("mesh_cast.R3");
const Rule kTurnsManual("mesh_cast.R4");
const Rule kPinsAutoAxes("constraint.C1");
const Rule kRestatesType("constraint.C2");
const Rule kConstraint("constraint.R1");

void type_reshard(OpSite& site) {
  const ArrayType& x = site.operand();
  ArrayType& result = site.result();
  if (result.mesh.axes() != site.mesh.axes()) {
    site.check.refuse(kOwnMesh,
                      "the operand is on the mesh '{}', not '{}'; keep its mesh, or change axis "
                      "types with mesh_cast",
                      site.mesh, result.mesh);
  }
  site.check.cite(x.mesh.empty() ? kPlacesHostArrays : kReshard);
  result.mesh = site.mesh;
  site.take_out_sharding();
  if (!same_axes(x.spec.unreduced, result.spec.unreduced)) site.check.cite(kChangesSums);
}

bool check_cast_meshes(Checker& check, const Mesh& from, const Mesh& to) {
  const auto same_but_for_type = [](const MeshAxis& a, const MeshAxis& b) {
    return a.name == b.name && a.size == b.size;
  };
  if (!std::equal(from.axes().begin(), from.axes().end(), to.axes().begin(), to.axes().end(),
                  same_but_for_type)) {
    return check.refuse(kSameGrid,
                        "the meshes '{}' and '{}' differ in more than axis types; keep the names, "
                        "order and sizes",
                        from, to);
  }
  if (from.axes() == to.axes()) {
    return check.refuse(kRetypes, "the operand is already on '{}'; retype an axis, or use reshard",
                        to);
  }
  for (const MeshAxis& axis : from.axes()) {
    const bool was_manual = axis.type == AxisType::Manual;
    const bool is_manual = to.axis(axis.name).type == AxisType::Manual;
    if (was_manual && !is_manual) {
      return check.refuse(kStaysManual, "axis '{}' is manual in '{}'; keep it manual in '{}'",
                          axis.name, from, to);
    }
    if (is_manual && !was_manual) check.cite(kTurnsManual);
  }
  return true;
}

bool all_of_type(const Mesh& mesh, const Axes& axes, AxisType type) {
  return std::all_of(axes.begin(), axes.end(),
                     [&](const std::string& name) { return mesh.axis(name).type == type; });
}

void check_cast_dimension(OpSite& site, int dim) {
  const ArrayType& x = site.operand();
  const ArrayType& result = site.result();
  const Axes& before = x.spec.dims[dim];
  const Axes& after = result.spec.dims[dim];
  if (before == after) return;
  for (const std::string& name : before) {
    if (result.mesh.axis(name).type != AxisType::Manual) continue;
    site.check.refuse(kManualIsUnused,
                      "axis '{}' shards {} and would turn manual; reshard it off that axis first",
                      name, x);
  }
  if (before.empty() && all_of_type(site.mesh, after, AxisType::Auto)) {
    site.check.cite(kGainsAxes);
  } else if (after.empty() && all_of_type(result.mesh, before, AxisType::Auto)) {
    site.check.cite(kLosesAxes);
  } else {
    site.check.refuse(kNoVisibleMove,
                      "dimension {} cannot go from {} to {} in a cast: it must keep its axes, gain "
                      "only auto ones while unsharded, or lose all as they turn auto; reshard "
                      "before or after",
                      dim, x, result);
  }
}

void type_mesh_cast(OpSite& site) {
  const ArrayType& x = site.operand();
  ArrayType& result = site.result();
  if (!check_cast_meshes(site.check, site.mesh, result.mesh)) return;
  if (result.mesh.devices() != site.mesh.devices()) {
    result.mesh = Mesh(result.mesh.axes(), site.mesh.devices());
  }
  site.check.cite(kCast);
  site.take_out_sharding();
  for (int dim = 0; dim < x.rank(); ++dim) check_cast_dimension(site, dim);
  if (!same_axes(x.spec.unreduced, result.spec.unreduced) ||
      !same_axes(x.spec.reduced, result.spec.reduced)) {
    site.check.refuse(kCastKeepsSumAxes,
                      "{} must keep the unreduced and reduced axes of {}; change them with reshard",
                      result, x);
  }
}

// With no axis to pin, a constraint only asserts the operand's sharding.
void check_restates_type(OpSite& site, PartitionSpec spec) {
  const ArrayType& x = site.operand();
  if (!check_operand_sums(site, Takes::Plain)) return;
  spec.dims.resize(x.shape.size());
  site.check.require(kRestatesType, spec == x.spec,
                     "every axis is explicit, so {} must repeat the sharding of {}; change it with "
                     "reshard",
                     spec, x);
}

void check_pins_auto_axes(OpSite& site, const PartitionSpec& spec) {
  const auto is_auto = [&](const Axes& axes) {
    return all_of_type(site.mesh, axes, AxisType::Auto);
  };
  const bool pins = !has_sum_axes(spec) && std::all_of(spec.dims.begin(), spec.dims.end(), is_auto);
  site.check.require(kPinsAutoAxes, pins,
                     "{} may only shard dimensions over the auto axes of '{}'; use reshard for "
                     "explicit ones",
                     spec, site.mesh);
}

void type_constraint(OpSite& site) {
  const ArrayType& x = site.operand();
  const auto& spec = site.op.params.get<PartitionSpec>("sharding");
  if (!check_axis_names(site.check, site.mesh, spec) || !check_length(site.check, x.shape, spec)) {
    return;
  }
  if (all_axes_are(site.mesh, AxisType::Explicit)) {
    check_restates_type(site, spec);
  } else {
    check_pins_auto_axes(site, spec);
  }
  site.forward(kConstraint, x);
}

const OpRules::Add kReshardOp({"reshard"}, {type_reshard, Takes::ReducedAndUnreduced});
const OpRules::Add kMeshCastOp({"mesh_cast"}, {type_mesh_cast, Takes::ReducedAndUnreduced});
const OpRules::Add kConstraintOp({"sharding_constraint"},
                                 {type_constraint, Takes::ReducedAndUnreduced});

}  // namespace
}  // namespace shardcheck::rules
