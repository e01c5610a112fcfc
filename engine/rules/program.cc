// What holds for every op, around the op's own rule.
#include "engine/rules/fit.h"
#include "engine/rules/flow.h"
#include "engine/rules/kinds.h"
#include "engine/rules/op_rule.h"
#include "engine/rules/sum_axes.h"
#include "spec/ops/bodies.h"
#include "spec/visible.h"

namespace shardcheck {
namespace rules {
namespace {

const Rule kOneMesh("program.C1");
const Rule kAutoAxesAreHidden("program.R1");
const Rule kUnplacedIsReplicated("program.R2");
const Rule kOnlyExplicitAxes("out_sharding.C1");
const Rule kNoSurplusNone("out_sharding.C2");

std::vector<const ArrayType*> find_operands(const Op& op, const ByName<ArrayType>& visible) {
  std::vector<const ArrayType*> operands;
  operands.reserve(op.in.size());
  for (const std::string& name : op.in) {
    const auto found = visible.find(name);
    if (found == visible.end()) bad_input("{} reads '{}', which is not defined", op.name, name);
    operands.push_back(&found->second);
  }
  return operands;
}

std::vector<Shaped> shapes_of_results(const OpSite& site, const ByName<ArrayType>& visible) {
  std::vector<Shaped> operands;
  operands.reserve(site.operands.size());
  for (const ArrayType* type : site.operands) operands.push_back({type->dtype, type->shape});
  const Shapes outer = site.op.results.empty() ? Shapes() : shapes_of(visible);
  return result_shapes(site.op, operands, {outer, site.mesh});
}

bool settle_mesh(OpSite& site, const Rule& one_mesh) {
  const ArrayType* placed = nullptr;
  for (const ArrayType* operand : site.operands) {
    if (operand->mesh.empty()) {
      site.check.cite(kUnplacedIsReplicated);
    } else if (placed == nullptr) {
      placed = operand;
    } else if (!site.check.require(one_mesh, placed->mesh == operand->mesh,
                                   "the operands are on the meshes '{}' and '{}'; mesh_cast one "
                                   "onto the other's",
                                   placed->mesh, operand->mesh)) {
      return false;
    }
  }
  if (placed != nullptr) site.mesh = placed->mesh;
  return true;
}

bool has_surplus_of_none(const PartitionSpec& spec, size_t rank) {
  return spec.dims.size() > rank && std::all_of(spec.dims.begin() + rank, spec.dims.end(),
                                                [](const Axes& axes) { return axes.empty(); });
}

bool settle_out_sharding(OpSite& site) {
  const auto* spec = site.op.params.find<PartitionSpec>("out_sharding");
  if (spec == nullptr) return true;
  Checker& check = site.check;
  const ArrayType& result = site.result();
  if (has_surplus_of_none(*spec, result.shape.size())) {
    return check.refuse(kNoSurplusNone,
                        "{} is longer than the rank of shape {}; drop the trailing None", *spec,
                        result.shape);
  }
  const auto is_explicit = [&](const std::string& name) {
    const AxisType type = result.mesh.axis(name).type;
    return check.require(kOnlyExplicitAxes, type == AxisType::Explicit,
                         "{} names axis '{}', which is {}; name only explicit axes", *spec, name,
                         type);
  };
  if (!check_fit(check, result.mesh, result.shape, *spec) || !all_axes(*spec, is_explicit)) {
    return false;
  }
  site.out_sharding = *spec;
  site.out_sharding->dims.resize(result.shape.size());
  return true;
}

bool check_results(OpSite& site) {
  for (ArrayType& result : site.results) {
    if (!check_fit(site.check, result.mesh, result.shape, result.spec)) {
      return site.check.blame("the result would be {}", result);
    }
    sort_sum_axes(result.mesh, result.spec);
  }
  cite_kept_sums(site);
  return true;
}

bool type_in_turn(const Program& program, const Mesh& mesh, Checker& check,
                  ByName<ArrayType>& types, ByName<BodyTypes>& bodies);

bool enter_body(OpSite& site, const ByName<ArrayType>& visible) {
  const BodyScope scope = body_scope(site.op, {shapes_of(visible), site.mesh});
  *site.body = {scope.mesh, visible};
  for (const std::string& name : site.op.in) {
    site.body->types.at(name).shape = scope.visible.at(name).shape;
  }
  const OpRule& rule = OpRules::get(site.op.name);
  if (check_operand_sums(site, rule.takes)) rule.enter(site);
  return !site.check.refused();
}

bool apply_rules(OpSite& site, const ByName<ArrayType>& visible, ByName<BodyTypes>& bodies) {
  std::vector<Shaped> shapes = shapes_of_results(site, visible);
  const OpRule& rule = OpRules::get(site.op.name);
  if (rule.enter != nullptr) {
    BodyTypes& body = bodies[site.op.out.at(0)];
    site.body = &body;
    if (!enter_body(site, visible) ||
        !type_in_turn(site.op.body, body.mesh, site.check, body.types, body.bodies)) {
      return false;
    }
  }
  if (!settle_mesh(site, rule.one_mesh != nullptr ? *rule.one_mesh : kOneMesh)) return false;
  const Mesh* destination = site.op.params.find<Mesh>("mesh");
  const Mesh& result_mesh = destination != nullptr ? *destination : site.mesh;
  site.results.reserve(shapes.size());
  for (Shaped& shaped : shapes) {
    site.results.push_back(replicated_type(shaped.dtype, std::move(shaped.shape), result_mesh));
  }
  if (!settle_out_sharding(site) || !reduce_scalar_operand(site) ||
      !check_operand_sums(site, rule.takes)) {
    return false;
  }
  rule.type(site);
  return !site.check.refused() && check_results(site);
}

// Empty after a refusal.
std::vector<ArrayType> result_types(const Op& op, const ByName<ArrayType>& visible,
                                    const Mesh& mesh, Checker& check, ByName<BodyTypes>& bodies) {
  OpSite site{op, check, find_operands(op, visible), mesh};
  const bool accepted = op.results.empty() ? apply_rules(site, visible, bodies)
                                           : apply_rules(site, read_by(op, visible), bodies);
  if (accepted) return std::move(site.results);
  check.blame("{} = {}", op.out, op.name);
  return {};
}

bool type_in_turn(const Program& program, const Mesh& mesh, Checker& check,
                  ByName<ArrayType>& types, ByName<BodyTypes>& bodies) {
  for (const Op& op : program) {
    std::vector<ArrayType> results = result_types(op, types, mesh, check, bodies);
    if (check.refused()) return false;
    SHARDCHECK_ASSERT(results.size() == op.out.size());
    for (size_t i = 0; i < results.size(); ++i) types.emplace(op.out[i], std::move(results[i]));
  }
  return true;
}

bool type_input(const Input& input, Checker& check, ByName<ArrayType>& types) {
  const ArrayType& placement = input.type;
  if (!check_placement(check, placement.mesh, placement.shape, placement.spec)) {
    return check.blame("input '{}'", input.name);
  }
  ArrayType type = explicit_type(placement);
  if (type.spec.dims != placement.spec.dims) check.cite(kAutoAxesAreHidden);
  sort_sum_axes(type.mesh, type.spec);
  types.emplace(input.name, std::move(type));
  return true;
}

}  // namespace

bool type_ops(const Program& program, const Mesh& mesh, Checker& check, Typing& typing) {
  ByName<ArrayType>& types = typing.types;
  if (!type_in_turn(program, mesh, check, types, typing.bodies)) return false;
  for (const Op& op : program) {
    if (!check_flow(op, mesh, types, typing.bodies, check)) return false;
  }
  // Later ops saw these as unplaced, but they have to be computed somewhere.
  for (const Op& op : program) {
    for (const std::string& name : op.out) {
      ArrayType& type = types.find(name)->second;
      if (type.mesh.empty()) type.mesh = mesh;
    }
  }
  return true;
}

void type_body(const ProgramCase& body, Checker& check, Typing& typing) {
  for (const Input& input : body.inputs) {
    if (!type_input(input, check, typing.types)) return;
  }
  type_ops(body.program, body.mesh, check, typing);
}

}  // namespace rules

OpTyping type_op(const Op& op, const ByName<ArrayType>& visible, const Mesh& mesh) {
  rules::Checker check(nullptr);
  ByName<BodyTypes> bodies;
  std::vector<ArrayType> results = rules::result_types(op, visible, mesh, check, bodies);
  // Under a manual axis, the op may stand in a body whose flow is not known here.
  if (!check.refused() && !has_axis_type(mesh, AxisType::Manual) &&
      !rules::check_flow(op, mesh, visible, bodies, check)) {
    results.clear();
  }
  return {check.take_refusal(), std::move(results)};
}

BodyTyping type_body_scope(const Op& op, const ByName<ArrayType>& visible, const Mesh& mesh) {
  rules::Checker check(nullptr);
  BodyTypes body;
  rules::OpSite site{op, check, rules::find_operands(op, visible), mesh};
  site.body = &body;
  rules::enter_body(site, visible);
  return {check.take_refusal(), std::move(body)};
}

}  // namespace shardcheck
