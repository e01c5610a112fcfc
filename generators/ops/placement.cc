#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

const ArrayType& add_moved_operand(Draft& draft) {
  return draft.add_subject({.min_rank = draft.random.percent(95) ? 1 : 0, .may_be_unplaced = true});
}

Mesh with_axis_retyped(Random& random, const Mesh& mesh, bool careless) {
  std::vector<MeshAxis> axes = mesh.axes();
  const size_t surely = random.below(axes.size());
  const bool all = random.percent(30);
  for (size_t i = 0; i < axes.size(); ++i) {
    if ((i != surely && !all) || (axes[i].type == AxisType::Manual && !careless)) continue;
    axes[i].type = axes[i].type == AxisType::Explicit ? AxisType::Auto : AxisType::Explicit;
  }
  if (axes.size() > 1 && random.percent(careless ? 20 : 12)) axes[surely].type = AxisType::Manual;
  if (careless && random.percent(10)) std::reverse(axes.begin(), axes.end());
  return Mesh(std::move(axes), mesh.devices());
}

void draw_reshard(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = add_moved_operand(draft);
  if (draft.style.careless && random.percent(15)) {
    draft.op.params.set("mesh", with_axis_retyped(random, draft.mesh(), true));
  } else if (random.percent(5)) {
    draft.op.params.set("mesh", draft.mesh());
  }
  Axes unreduced = x.spec.unreduced;
  std::erase_if(unreduced, [&](const std::string&) { return random.percent(75); });
  if (x.dtype != DType::Bool && random.percent(6))
    unreduced.push_back(random.pick(draft.mesh().axes()).name);
  draft.set_out_sharding(x.shape, unreduced);
}

// Keeps each dimension's axes unless one stops being explicit, and lets others gain those that were
// auto.
void draw_mesh_cast(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = add_moved_operand(draft);
  const Mesh& from = draft.mesh();
  const Mesh to = draft.style.careless && random.percent(8)
                      ? from
                      : with_axis_retyped(random, from, draft.style.careless);
  PartitionSpec spec = x.spec;
  const auto is_hidden = [&](const std::string& name) {
    return to.axis(name).type != AxisType::Explicit;
  };
  for (Axes& axes : spec.dims) {
    if (std::any_of(axes.begin(), axes.end(), is_hidden)) axes.clear();
  }
  const PartitionSpec gained = draw_spec(random, to, x.shape, {.auto_axes = false});
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (!x.spec.dims[dim].empty()) continue;
    for (const std::string& name : gained.dims[dim]) {
      if (from.axis(name).type == AxisType::Auto) spec.dims[dim].push_back(name);
    }
  }
  if (draft.style.careless && random.percent(50)) spec = draft.draw_out_sharding(x.shape, to);
  draft.op.params.set("mesh", to).set("out_sharding", std::move(spec));
}

void draw_constraint(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  const Mesh& mesh = draft.mesh();
  const bool all_explicit =
      !has_axis_type(mesh, AxisType::Auto) && !has_axis_type(mesh, AxisType::Manual);
  PartitionSpec spec = x.spec;
  if (!all_explicit || draft.style.careless) {
    spec = draw_spec(random, mesh, x.shape,
                     {.explicit_axes = draft.style.careless, .uneven = random.percent(45)});
  }
  if (draft.style.careless && random.percent(25)) spoil_spec(random, mesh, true, spec);
  draft.op.params.set("sharding", std::move(spec));
}

// Without auto axes, a constraint only repeats its operand's type.
int constraint_weight(const Mesh& mesh) { return has_axis_type(mesh, AxisType::Auto) ? 14 : 1; }
int cast_weight(const Mesh& mesh) { return has_axis_type(mesh, AxisType::Manual) ? 12 : 3; }
int reshard_weight(const Mesh& mesh) { return has_axis_type(mesh, AxisType::Explicit) ? 9 : 1; }

void describe_reshard(const Site& site, Traits& traits) {
  const PartitionSpec& from = site.in().type->spec;
  const PartitionSpec& to = site.out().type->spec;
  for (const MeshAxis& axis : site.out().type->mesh.axes()) {
    if (axis.size == 1 || axis.type != AxisType::Explicit) continue;
    const std::optional<size_t> before = dim_using(from, axis.name);
    const std::optional<size_t> after = dim_using(to, axis.name);
    traits.add("gathers", before && !after);
    traits.add("slices", !before && after);
    traits.add("moves-axis", before && after && before != after);
    traits.add("sums", contains(from.unreduced, axis.name) && !contains(to.unreduced, axis.name));
  }
}

void describe_constraint(const Site& site, Traits& traits) {
  const auto& spec = site.params().get<PartitionSpec>("sharding");
  for (int dim = 0; dim < std::min<int>(spec.dims.size(), site.in().rank()); ++dim) {
    traits.add("uneven",
               site.in().size(dim) % shard_count(site.out().type->mesh, spec.dims[dim]) != 0);
  }
}

const OpGenerators::Add kReshard({"reshard"},
                                 {.draw = draw_reshard,
                                  .weight_on = reshard_weight,
                                  .linear = true,
                                  .places = true,
                                  .traits = {"gathers", "slices", "moves-axis", "sums"},
                                  .describe = describe_reshard});
const OpGenerators::Add kMeshCast({"mesh_cast"}, {.draw = draw_mesh_cast,
                                                  .weight_on = cast_weight,
                                                  .linear = true,
                                                  .places = true});
const OpGenerators::Add kConstraint({"sharding_constraint"}, {.draw = draw_constraint,
                                                              .weight_on = constraint_weight,
                                                              .places = true,
                                                              .traits = {"uneven"},
                                                              .describe = describe_constraint});

}  // namespace
}  // namespace shardcheck::gen
