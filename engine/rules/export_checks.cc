#include "engine/rules/export_checks.h"

#include "engine/rules/axes.h"
#include "engine/rules/fit.h"
#include "engine/rules/kinds.h"

namespace shardcheck {
namespace rules {
namespace {

const Rule kSameCount("export_call.C1");
const Rule kNoAnnotation("export_call.C2");
const Rule kStaysAuto("export_call.C3");
const Rule kEqualCounts("export_call.R1");
const Rule kRunsAnywhere("export_call.R2");

int device_count(const Mesh& mesh) { return mesh.empty() ? 1 : mesh.size(); }

bool check_call(Checker& check, const ExportCallCase& c) {
  const int exported = device_count(c.mesh);
  const int called = device_count(c.call_mesh);
  if (exported == called) {
    check.cite(kEqualCounts);
    return true;
  }
  if (!check.require(kSameCount, exported == 1,
                     "the function was exported for {} devices and is called on {}; call it on {}, "
                     "or export it again",
                     exported, called, exported)) {
    return false;
  }
  if (names_own_axes(c)) {
    return check.refuse(
        kNoAnnotation,
        "the function was exported for 1 device with an annotation that names an "
        "axis, and is called on {}; export it without annotations, or for {} devices",
        called, called);
  }
  check.cite(kRunsAnywhere);
  return true;
}

bool check_annotations(Checker& check, const Mesh& mesh, std::string_view field,
                       const ByName<PartitionSpec>& specs, const ByName<ArrayType>& types) {
  for (const auto& [name, spec] : specs) {
    if (!check_placement(check, mesh, types.at(name).shape, spec)) {
      return check.blame("{} of '{}'", field, name);
    }
  }
  return true;
}

bool check_no_cast(Checker& check, const Program& program) {
  for_each_op(program, [&](const Op& op) {
    if (op.name != "mesh_cast") return;
    check.refuse(kStaysAuto,
                 "{} = mesh_cast: an export has only auto axes; use sharding_constraint", op.out);
  });
  return !check.refused();
}

}  // namespace

void type_body(const ExportCallCase& body, Checker& check, Typing& typing) {
  const Mesh export_mesh = with_auto_axes(body.mesh);
  const Mesh call_mesh = with_auto_axes(body.call_mesh);
  ByName<ArrayType>& types = typing.types;
  for (const auto& [name, type] : body.inputs) {
    types.emplace(name, replicated_type(type.dtype, type.shape, export_mesh));
  }
  const bool accepted =
      check_no_cast(check, body.program) && type_ops(body.program, export_mesh, check, typing) &&
      check_annotations(check, export_mesh, "in_shardings", body.in_shardings, types) &&
      check_annotations(check, export_mesh, "out_shardings", body.out_shardings, types) &&
      check_annotations(check, call_mesh, "the call's sharding", body.call_shardings, types) &&
      check_call(check, body);
  if (!accepted) return;
  for (auto& [name, type] : types) type.mesh = call_mesh;
}

}  // namespace rules

bool names_own_axes(const ExportCallCase& c) {
  bool named = false;
  for (const auto& [name, spec] : c.in_shardings) named |= names_axes(spec);
  for (const auto& [name, spec] : c.out_shardings) named |= names_axes(spec);
  for_each_op(c.program, [&](const Op& op) {
    named |= op.name == "shard_map";
    if (op.name != "sharding_constraint") return;
    named |= names_axes(op.params.get<PartitionSpec>("sharding"));
  });
  return named;
}

Mesh with_auto_axes(const Mesh& mesh) {
  if (all_axes_are(mesh, AxisType::Auto)) return mesh;
  std::vector<MeshAxis> axes = mesh.axes();
  for (MeshAxis& axis : axes) axis.type = AxisType::Auto;
  return Mesh(std::move(axes), mesh.devices());
}

}  // namespace shardcheck
