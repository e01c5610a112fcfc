#include "spec/ops/bodies.h"

#include <algorithm>

#include "oracles/blocks.h"
#include "oracles/scope.h"

namespace shardcheck::oracle {
namespace {

using Spreads = std::vector<Spread>;

// Of the outer values that an op reads. A later one may have a name that the body uses for its own.
Shapes shapes_read(const Op& op, const Scope& scope) {
  Shapes read;
  for (const std::string_view name : names_read(op)) {
    for (const Scope* around = &scope; around != nullptr; around = around->outer) {
      if (around->values.contains(name)) read.insert(*scope.shapes.find(name));
    }
  }
  return read;
}

// An op's body, which can be run many times.
class Body {
 public:
  Body(const Op& op, const Scope& outer)
      : op_(op),
        shapes_(body_shapes(op, {shapes_read(op, outer), outer.mesh})),
        scope_{.mesh = shapes_.mesh,
               .shapes = shapes_.visible,
               .gradient_parts = outer.gradient_parts,
               .outer = &outer,
               .tape = outer.tape,
               .mapped = outer.mapped,
               .unchecked = outer.unchecked} {}

  Scope& scope() { return scope_; }
  const Dims& operand_shape(size_t i) const { return shapes_.visible.at(op_.in[i]).shape; }

  Spreads results(Spreads operands) {
    scope_.values.clear();
    for (size_t i = 0; i < operands.size(); ++i)
      scope_.values.emplace(op_.in[i], std::move(operands[i]));
    for (const Op& inner : op_.body) run(inner, scope_);
    Spreads results;
    for (const std::string& name : op_.results) results.push_back(scope_.value(name));
    return results;
  }

 private:
  const Op& op_;
  BodyScope shapes_;
  Scope scope_;
};

// A vmap is a scan that carries nothing.
Spreads scan(const Op& op, const Scope& scope) {
  const Mesh& mesh = scope.mesh;
  const size_t carries = op.params.get_or<int64_t>("num_carry", 0);
  const int64_t steps = scope.shapes.at(op.in[carries]).shape[0];
  Body body(op, scope);
  Spreads results;
  for (size_t i = 0; i < carries; ++i) results.push_back(scope.value(op.in[i]));
  std::vector<Spreads> by_step;
  for (int64_t step = 0; step < steps; ++step) {
    Spreads operands = results;
    for (size_t i = carries; i < op.in.size(); ++i) {
      Spread& operand = operands.emplace_back(scope.value(op.in[i]));
      for (Held& copy : operand.copies) {
        copy =
            cut(scope.tape, copy, block_along(copy->rank(), 0, steps, step), body.operand_shape(i));
      }
    }
    by_step.push_back(body.results(std::move(operands)));
    std::move(by_step.back().begin(), by_step.back().begin() + carries, results.begin());
  }
  for (size_t i = carries; i < op.out.size(); ++i) {
    AxisSet varies = 0;
    for (const Spreads& step : by_step) varies |= step[i].varies;
    results.push_back(spread_over(mesh, varies, [&](const Position& position) {
      std::vector<Held> rows;
      rows.reserve(steps);
      for (const Spreads& step : by_step) rows.push_back(step[i].at(mesh, position));
      return joined_along(scope.tape, std::move(rows), 0, scope.shapes.at(op.out[i]));
    }));
  }
  return results;
}

Value copy_of(const std::vector<const Value*>& in) { return *in[0]; }

Spreads grad(const Op& op, const Scope& scope) {
  const Mesh& mesh = scope.mesh;
  const AxisSet own_copies = scope.unchecked;
  // New copies, because other ways to the same value are constants.
  Spreads operands;
  std::vector<Held> variables;
  for (const std::string& name : op.in) {
    const Spread& outer = scope.value(name);
    operands.push_back(spread_over(mesh, outer.varies | own_copies, [&](const Position& position) {
      return variables.emplace_back(
          apply_linear(scope.tape, {outer.at(mesh, position)}, {copy_of}));
    }));
  }
  Tape tape(scope.tape, variables);
  Body body(op, scope);
  body.scope().tape = &tape;
  const Spread result = body.results(operands)[0];
  const Spread terms = spread_over(mesh, result.varies | own_copies, [&](const Position& position) {
    return result.at(mesh, position);
  });
  const std::vector<Held> gradients = tape.gradients(terms.copies, scope.gradient_parts);
  auto next = gradients.begin();
  for (Spread& operand : operands) {
    for (Held& copy : operand.copies) copy = *next++;
  }
  return operands;
}

// The shard that a position has. Axes that are not mapped split nothing.
Block shard_at(const Mesh& mesh, AxisSet mapped, const PartitionSpec& spec, int rank,
               const Position& position) {
  Block block{Dims(rank, 1), Dims(rank, 0)};
  for (size_t dim = 0; dim < spec.dims.size(); ++dim) {
    AxisSet unseen = mapped;
    for (const std::string& name : spec.dims[dim]) {
      const std::optional<int> axis = mesh.find_axis(name);
      if (!axis || (unseen >> *axis & 1) == 0) continue;
      unseen &= ~(1U << *axis);
      block.counts[dim] *= mesh.axes()[*axis].size;
      block.index[dim] = block.index[dim] * mesh.axes()[*axis].size + position[*axis];
    }
  }
  return block;
}

AxisSet named_axes(const Mesh& mesh, const PartitionSpec& spec) {
  AxisSet named = 0;
  for (const Axes& axes : spec.dims) named |= axis_set(mesh, axes);
  return named;
}

// A target may return any of the copies, which should all be the same.
Value any_of_copies(const std::vector<const Value*>& copies) {
  Value result{Array(copies[0]->dtype(), copies[0]->shape())};
  for (int64_t i = 0; i < result.size(); ++i) {
    Number x = copies[0]->at(i);
    for (const Value* copy : copies) {
      const Number other = copy->at(i);
      const bool same =
          equal(x, other) || (is_float(result.dtype()) && x.is_nan() && other.is_nan());
      x.error = same ? std::max(x.error, other.error) : kFree;
    }
    result.set(i, x);
  }
  return result;
}

Spread joined_shards(const Spread& result, const PartitionSpec& spec, const Shaped& whole,
                     AxisSet mapped, const Scope& inner) {
  const Mesh& mesh = inner.mesh;
  const AxisSet named = named_axes(mesh, spec) & mapped;
  const Axes left_out = axes_in(mesh, mapped & ~named);
  return spread_over(mesh, result.varies & ~mapped, [&](const Position& outer) {
    std::vector<Held> shards;
    std::vector<Block> blocks;
    for (const Position& position : positions_along(mesh, axes_in(mesh, named), outer)) {
      std::vector<Held> copies;
      for (const Position& twin : positions_along(mesh, left_out, position)) {
        copies.push_back(result.at(mesh, twin));
      }
      // Without check_vma, a backward pass gives each copy an equal share of the cotangent.
      const bool divides = inner.unchecked != 0 && copies.size() > 1;
      shards.push_back(
          apply_linear(inner.tape, std::move(copies), {.map = any_of_copies, .divides = divides}));
      blocks.push_back(shard_at(mesh, mapped, spec, whole.rank(), position));
    }
    return joined(inner.tape, std::move(shards), blocks, whole);
  });
}

Spreads shard_map(const Op& op, const Scope& scope) {
  const Mesh& mesh = scope.mesh;
  const AxisSet mapped = axis_set(mesh, mapped_axes(op, mesh));
  Body body(op, scope);
  body.scope().mapped |= mapped;
  if (!op.params.get_or("check_vma", true)) body.scope().unchecked = body.scope().mapped;
  Spreads operands;
  for (size_t i = 0; i < op.in.size(); ++i) {
    const PartitionSpec& spec = op.params.get<std::vector<PartitionSpec>>("in_specs")[i];
    const Spread& whole = scope.value(op.in[i]);
    const AxisSet varies = whole.varies | (named_axes(mesh, spec) & mapped);
    operands.push_back(spread_over(mesh, varies, [&](const Position& position) {
      const Held& x = whole.at(mesh, position);
      return cut(scope.tape, x, shard_at(mesh, mapped, spec, x->rank(), position),
                 body.operand_shape(i));
    }));
  }
  Spreads results = body.results(std::move(operands));
  for (size_t i = 0; i < results.size(); ++i) {
    const PartitionSpec& spec = op.params.get<std::vector<PartitionSpec>>("out_specs")[i];
    results[i] = joined_shards(results[i], spec, scope.shapes.at(op.out[i]), mapped, body.scope());
  }
  return results;
}

const ScopedOracles::Add kScan({"scan", "vmap"}, {scan});
const ScopedOracles::Add kGrad({"grad"}, {grad});
const ScopedOracles::Add kShardMap({"shard_map"}, {shard_map});

}  // namespace
}  // namespace shardcheck::oracle
