#include "suites/judging/waste.h"

#include <fmt/core.h>

#include <algorithm>

#include "oracles/oracles.h"
#include "spec/axis_types.h"

namespace shardcheck::judging {
namespace {

// Nothing for partial sums or uneven shards.
std::optional<int64_t> shard_bytes(const ArrayType& placement) {
  if (!placement.spec.unreduced.empty()) return std::nullopt;
  int64_t bytes = byte_width(placement.dtype);
  for (int dim = 0; dim < placement.rank(); ++dim) {
    int64_t blocks = 1;
    for (const std::string& axis : placement.spec.dims[dim])
      blocks *= placement.mesh.axis(axis).size;
    if (placement.shape[dim] % blocks != 0) return std::nullopt;
    bytes *= placement.shape[dim] / blocks;
  }
  return bytes;
}

bool add_move(const ArrayType& from, const ArrayType& to, LeastCost& cost) {
  const std::optional<int64_t> from_bytes = shard_bytes(from);
  const std::optional<int64_t> to_bytes = shard_bytes(to);
  if (!from_bytes || !to_bytes) return false;
  cost.received_bytes += least_bytes(from, to);
  cost.largest_shard_bytes = std::max({cost.largest_shard_bytes, *from_bytes, *to_bytes});
  return true;
}

// Where an op that only moves data puts it, if the op says so for every axis.
std::optional<ArrayType> destination(const Op& op, const Typing& typing) {
  ArrayType type = typing.types.at(op.out[0]);
  if (op.name == "reshard" && all_axes_are(type.mesh, AxisType::Explicit)) return type;
  if (op.name != "sharding_constraint" || !all_axes_are(type.mesh, AxisType::Auto))
    return std::nullopt;
  type.spec = op.params.get<PartitionSpec>("sharding");
  type.spec.dims.resize(type.rank());
  return type;
}

std::optional<LeastCost> least_for_program(const ProgramCase& body, const Typing& typing) {
  const auto only_moves = [](const Op& op) {
    return op.name == "reshard" || op.name == "sharding_constraint";
  };
  if (!std::all_of(body.program.begin(), body.program.end(), only_moves)) return std::nullopt;
  ByName<ArrayType> placements;
  for (const Input& input : body.inputs) placements[input.name] = input.type;
  LeastCost cost;
  for (const Op& op : body.program) {
    const std::optional<ArrayType> to = destination(op, typing);
    if (!to || !add_move(placements.at(op.in[0]), *to, cost)) return std::nullopt;
    placements[op.out[0]] = *to;
  }
  return cost;
}

}  // namespace

std::optional<LeastCost> least_cost(const Case& c, const Typing& typing) {
  if (c.kind() == CaseKind::Program) return least_for_program(c.as<ProgramCase>(), typing);
  if (c.kind() != CaseKind::TreeReshard) return std::nullopt;
  LeastCost cost;
  for (const Input& leaf : case_inputs(c)) {
    if (!add_move(leaf.type, typing.destinations.at(leaf.name), cost)) return std::nullopt;
  }
  return cost;
}

std::optional<Fault> check_waste(const Traffic& traffic, const LeastCost& least, double max_waste) {
  const bool too_much_traffic = traffic.received_bytes > max_waste * least.received_bytes;
  if (!too_much_traffic && traffic.largest_buffer_bytes <= max_waste * least.largest_shard_bytes)
    return std::nullopt;
  Fault fault{.fault = FaultClass::Waste, .key = too_much_traffic ? "traffic" : "memory"};
  fault.allowed = {static_cast<int64_t>(max_waste * least.received_bytes),
                   static_cast<int64_t>(max_waste * least.largest_shard_bytes)};
  fault.description = fmt::format("devices receive {} bytes where {} would do",
                                  traffic.received_bytes, least.received_bytes);
  if (traffic.largest_buffer_bytes > 0) {
    fault.description += fmt::format(", and the largest buffer has {} bytes where {} would do",
                                     traffic.largest_buffer_bytes, least.largest_shard_bytes);
  }
  for (const Traffic::Step& step : traffic.steps)
    fault.detail += fmt::format("{}: {} bytes\n", step.collective, step.received_bytes);
  return fault;
}

}  // namespace shardcheck::judging
