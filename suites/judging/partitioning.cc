#include "suites/judging/partitioning.h"

#include <fmt/core.h>

#include <algorithm>

#include "oracles/oracles.h"
#include "spec/notation.h"

namespace shardcheck::judging {
namespace {

Fault wrong_type(std::string key, std::string description) {
  return {
      .fault = FaultClass::WrongType, .description = std::move(description), .key = std::move(key)};
}

// The rules of even export say which shardings are valid.
std::optional<Fault> check_valid(const Mesh& mesh, const std::string& name, const Dims& shape,
                                 const Sharding& sharding) {
  Case probe;
  probe.body = EvenExportCase{mesh, {{{DType::F32, shape}, sharding}}, {}};
  const std::optional<Refusal> refusal = type_case(probe).refusal;
  if (!refusal) return std::nullopt;
  Fault fault = wrong_type("invalid under " + refusal->rule,
                           fmt::format("{} has the sharding {}, which breaks {}", name,
                                       to_text(sharding), refusal->rule));
  fault.detail = refusal->message;
  return fault;
}

std::optional<Fault> check_value(const Mesh& mesh, const ShardedValue& value) {
  if (auto fault = check_valid(mesh, value.name, value.shape, value.sharding)) return fault;
  if (!value.is_boundary ||
      largest_even_prefix(mesh, value.shape, value.sharding) == value.sharding)
    return std::nullopt;
  return wrong_type("uneven boundary",
                    fmt::format("{} has the sharding {}, which does not divide its shape {}",
                                value.name, to_text(value.sharding), to_text(value.shape)));
}

// Axes of size 1 split nothing, and Shardy drops them.
std::vector<AxisRef> splitting(const Mesh& mesh, std::vector<AxisRef> axes) {
  std::erase_if(axes, [&](const AxisRef& axis) {
    return mesh.find_axis(axis.name) && mesh.axis(axis.name).size == 1;
  });
  return axes;
}

// A closed dimension stays as it is, and an open one may gain minor axes.
bool keeps(const Mesh& mesh, const Sharding& given, const Sharding& got) {
  const auto keeps_dim = [&](const DimSharding& before, const DimSharding& after) {
    const std::vector<AxisRef> kept = splitting(mesh, before.axes);
    std::vector<AxisRef> axes = splitting(mesh, after.axes);
    if (before.open) axes.resize(std::min(axes.size(), kept.size()));
    return axes == kept;
  };
  return splitting(mesh, given.unreduced) == splitting(mesh, got.unreduced) &&
         std::equal(given.dims.begin(), given.dims.end(), got.dims.begin(), got.dims.end(),
                    keeps_dim);
}

std::optional<Fault> check_annotation(const Mesh& mesh, const Annotation& annotation) {
  const std::vector<Sharding>& became = annotation.became;
  const auto is_kept = [&](const Sharding& got) { return keeps(mesh, annotation.given, got); };
  if (became.empty() || std::any_of(became.begin(), became.end(), is_kept)) return std::nullopt;
  return wrong_type("given sharding changed",
                    fmt::format("{} was given {}, but has {}", annotation.name,
                                to_text(annotation.given), to_text(became[0])));
}

Fault malformed(std::string description) {
  return {.fault = FaultClass::InternalError,
          .description = std::move(description),
          .key = "malformed collectives"};
}

std::optional<Fault> check_op(const Mesh& mesh, const Dims& shape, const CollectiveOp& op) {
  for (const Sharding* sharding : {&op.result, &op.gathered, &op.sliced}) {
    if (auto fault = check_valid(mesh, op.name, shape, *sharding)) return fault;
  }
  // Summed axes come in any order, so each is checked as a dimension of its own.
  Sharding group = op.gathered;
  for (const AxisRef& axis : op.summed) group.dims.push_back({{axis}});
  return check_valid(mesh, op.name, Dims(group.dims.size(), 0), group);
}

std::optional<Fault> check_collectives(const Case& c, const CollectiveProgram& program) {
  const auto& body = c.as<ProgramCase>();
  const std::vector<std::string> names = result_names(c);
  if (program.inputs.size() != body.inputs.size() || program.results.size() != names.size())
    return malformed("the collectives have other inputs or results than the program");
  std::vector<const ArrayType*> sources;
  for (const Input& input : body.inputs) {
    const Sharding& sharding = program.inputs[sources.size()];
    if (auto fault = check_valid(body.mesh, input.name, input.type.shape, sharding)) return fault;
    sources.push_back(&input.type);
  }
  for (const CollectiveOp& op : program.ops) {
    if (op.operand >= sources.size()) return malformed(op.name + " reads an undefined value");
    sources.push_back(sources[op.operand]);
    if (auto fault = check_op(body.mesh, sources.back()->shape, op)) return fault;
  }
  const Shapes shapes = case_shapes(c);
  for (size_t i = 0; i < names.size(); ++i) {
    const size_t result = program.results[i];
    const Shaped& wanted = shapes.at(names[i]);
    if (result >= sources.size() ||
        Shaped{sources[result]->dtype, sources[result]->shape} != wanted)
      return malformed(fmt::format("the collectives give no array like '{}'", names[i]));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fault> check_partitioning(const Case& c, const Partitioning& partitioning) {
  const Mesh& mesh = c.as<ProgramCase>().mesh;
  for (const ShardedValue& value : partitioning.values) {
    if (auto fault = check_value(mesh, value)) return fault;
  }
  for (const Annotation& annotation : partitioning.annotations) {
    if (auto fault = check_annotation(mesh, annotation)) return fault;
  }
  return partitioning.collectives ? check_collectives(c, *partitioning.collectives) : std::nullopt;
}

}  // namespace shardcheck::judging
