#include "oracles/scope.h"

#include <algorithm>
#include <utility>

#include "oracles/derivatives.h"
#include "spec/lists.h"

namespace shardcheck::oracle {
namespace {

void record(const Computed& computed, Tape& tape) {
  const auto moves = [&](const Held& operand) { return tape.follows(operand); };
  if (std::none_of(computed.in.begin(), computed.in.end(), moves)) return;
  const auto derivative_of = Derivatives::get(computed.op.name).of;
  std::vector<Held> in = computed.in;
  std::erase_if(in, [](const Held& operand) { return !is_inexact(operand->dtype()); });
  for (size_t i = 0; i < computed.out.size() && derivative_of != nullptr; ++i) {
    const Held& out = computed.out[i];
    if (!is_inexact(out->dtype()) || out->size() == 0) continue;
    tape.record({in, out, std::make_shared<const Derivative>(derivative_of(computed, i))});
  }
}

std::vector<Held> run_at(const Op& op, const Scope& scope, const Position& position) {
  Computed computed{op};
  Call call{op};
  for (const std::string& name : op.in) {
    computed.in.push_back(scope.value(name).at(scope.mesh, position));
    call.operands.push_back(computed.in.back().get());
    call.parts = std::max(call.parts, call.operands.back()->parts);
  }
  for (const std::string& name : op.out) call.results.push_back(&scope.shapes.at(name));

  // The op may add unreduced axes to those of its operands, or sum over them.
  const auto* out_sharding = op.params.find<PartitionSpec>("out_sharding");
  const int64_t parts_after =
      out_sharding != nullptr ? part_count(*out_sharding, scope.mesh) : call.parts;
  call.parts = std::max(call.parts, parts_after);

  for (Value& result : compute(call)) {
    result.parts = parts_after;
    if (call.parts > 1 && parts_after == 1) result.mass.clear();
    computed.out.push_back(hold(std::move(result)));
  }
  if (scope.tape != nullptr) record(computed, *scope.tape);
  return std::move(computed.out);
}

std::vector<Spread> run_plain(const Op& op, const Scope& scope) {
  AxisSet varies = 0;
  for (const std::string& name : op.in) varies |= scope.value(name).varies;
  std::vector<Spread> results(op.out.size(), {varies});
  const auto add_copies = [&](const Position& position) {
    std::vector<Held> copies = run_at(op, scope, position);
    for (size_t i = 0; i < results.size(); ++i) results[i].copies.push_back(std::move(copies[i]));
  };
  if (varies == 0) {
    add_copies({});
    return results;
  }
  const Position origin(scope.mesh.axes().size());
  for (const Position& position :
       positions_along(scope.mesh, axes_in(scope.mesh, varies), origin)) {
    add_copies(position);
  }
  return results;
}

}  // namespace

std::vector<Value> compute(const Call& call) {
  std::vector<Value> results;
  const auto is_empty = [](const Shaped* result) { return element_count(result->shape) == 0; };
  const OpOracle& oracle = OpOracles::get(call.op.name);
  if (std::all_of(call.results.begin(), call.results.end(), is_empty)) {
    for (size_t i = 0; i < call.results.size(); ++i) results.push_back(call.blank(i));
  } else if (oracle.one != nullptr) {
    results.push_back(oracle.one(call));
  } else {
    results = oracle.several(call);
  }
  return results;
}

int64_t part_count(const PartitionSpec& spec, const Mesh& mesh) {
  int64_t parts = 1;
  for (const MeshAxis& axis : mesh.axes()) {
    if (contains(spec.unreduced, axis.name)) parts *= axis.size;
  }
  return parts;
}

AxisSet axis_set(const Mesh& mesh, const Axes& axes) {
  AxisSet set = 0;
  for (const std::string& name : axes) {
    if (const auto axis = mesh.find_axis(name)) set |= 1U << *axis;
  }
  return set;
}

Axes axes_in(const Mesh& mesh, AxisSet set) {
  Axes axes;
  for (size_t axis = 0; axis < mesh.axes().size(); ++axis) {
    if ((set >> axis & 1) != 0) axes.push_back(mesh.axes()[axis].name);
  }
  return axes;
}

std::vector<Position> positions_along(const Mesh& mesh, const Axes& axes, const Position& base) {
  std::vector<Position> positions{base};
  for (const std::string& name : axes) {
    const int axis = mesh.find_axis(name).value_or(0);
    for (Position& position : std::exchange(positions, {})) {
      for (position[axis] = 0; position[axis] < mesh.axes()[axis].size; ++position[axis]) {
        positions.push_back(position);
      }
    }
  }
  return positions;
}

const Held& Spread::at(const Mesh& mesh, const Position& position) const {
  int64_t index = 0;
  for (size_t axis = 0; varies >> axis != 0; ++axis) {
    if ((varies >> axis & 1) != 0) index = index * mesh.axes()[axis].size + position[axis];
  }
  return copies[index];
}

Spread spread_over(const Mesh& mesh, AxisSet varies,
                   const std::function<Held(const Position&)>& copy_at) {
  Spread spread{varies};
  const Position origin(mesh.axes().size());
  for (const Position& position : positions_along(mesh, axes_in(mesh, varies), origin)) {
    spread.copies.push_back(copy_at(position));
  }
  return spread;
}

const Spread& Scope::value(const std::string& name) const {
  const auto found = values.find(name);
  return found != values.end() ? found->second : outer->value(name);
}

void run(const Op& op, Scope& scope) {
  const ScopedOracle* scoped = ScopedOracles::find(op.name);
  std::vector<Spread> results =
      scoped != nullptr ? scoped->results(op, scope) : run_plain(op, scope);
  for (size_t i = 0; i < results.size(); ++i)
    scope.values.emplace(op.out[i], std::move(results[i]));
}

}  // namespace shardcheck::oracle
