// Runs the reshards that join an evenly sharded boundary to the uneven value inside.
#include "engine/partition/cases.h"

namespace shardcheck::partition {
namespace {

enum class Direction : uint8_t { Inwards, Outwards };

void plan_side(const Mesh& mesh, std::string_view side, Direction direction,
               const std::vector<BoundaryValue>& values, const std::vector<Sharding>& exported,
               CasePlan& plan) {
  Schedule& schedule = plan.schedule;
  const bool inwards = direction == Direction::Inwards;
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string name = fmt::format("{}/{}", side, i);
    const auto& [dtype, shape] = values[i].array;
    Layout from = layout_of(mesh, shape, exported[i]);
    Layout to = layout_of(mesh, shape, values[i].sharding);
    if (!inwards) std::swap(from, to);

    schedule.label(name);
    const Tiled placed = schedule.place(name, dtype, schedule.store(from));
    const Tiled moved = schedule.exchange({placed}, {{dtype, std::move(from), std::move(to)}})[0];
    // A type cannot name sub-axes, so only the shards tell the sharding.
    const ArrayType type = replicated_type(dtype, shape);
    plan.add_output(name, type, inwards ? placed : moved);
    plan.add_output(name + "/inner", type, inwards ? moved : placed);
  }
}

}  // namespace

void plan_body(const EvenExportCase& body, CasePlan& plan) {
  plan_side(body.mesh, "arguments", Direction::Inwards, body.arguments, plan.typing.arguments,
            plan);
  plan_side(body.mesh, "results", Direction::Outwards, body.results, plan.typing.results, plan);
}

}  // namespace shardcheck::partition
