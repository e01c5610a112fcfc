#include "engine/lower/lower.h"

#include <algorithm>

#include "engine/lower/backward.h"
#include "engine/lower/batching.h"
#include "spec/lists.h"
#include "spec/ops/bodies.h"
#include "spec/ops/dims.h"
#include "spec/visible.h"

namespace shardcheck::lower {
namespace {

using Values = std::vector<Mapped>;

// The values in one body: its own, and the outer ones that it reads.
struct Scope {
  const Mesh& mesh;
  const ByName<ArrayType>& types;
  const ByName<BodyTypes>& bodies;
  ByName<Mapped> values;

  Values values_of(const std::vector<std::string>& names) const {
    Values found;
    for (const std::string& name : names) found.push_back(values.at(name));
    return found;
  }
};

class Lowering {
 public:
  explicit Lowering(Trace& trace) : trace_(trace), levels_(trace) {}

  // Adds the op's results to the scope.
  void run(const Op& op, Scope& scope) {
    const Values results = op.results.empty() ? run_plain(op, scope) : run_with_body(op, scope);
    for (size_t i = 0; i < results.size(); ++i) {
      scope.values[op.out[i]] = levels_.pin(results[i], scope.types.at(op.out[i]));
    }
  }

 private:
  Values run_plain(const Op& op, const Scope& scope) {
    const Values in = scope.values_of(op.in);
    if (is_collective(op)) return {lower_collective(levels_, op, in[0])};
    Dims all;
    for (const Mapped& operand : in) all = level_union(all, operand.levels);
    const Batch batch{levels_, trace_, op, in, all, scope.types.at(op.out[0]).shape};
    const Vars vars = all.empty() ? batch.emit(op.params) : OpBatchers::get(op.name).batch(batch);
    Values results;
    for (const Var var : vars) results.push_back({var, all});
    return results;
  }

  Values run_with_body(const Op& op, const Scope& outer) {
    const BodyTypes& body = outer.bodies.at(op.out[0]);
    const Scope inner{body.mesh, body.types, body.bodies, read_by(op, outer.values)};
    if (op.name == "grad") return grad(op, inner);
    if (op.name == "vmap") return vmap(op, outer, inner);
    if (op.name == "scan") return scan(op, outer, inner);
    return shard_map(op, mapped_axes(op, outer.mesh), inner);
  }

  Values run_body(const Op& op, Scope scope, const Values& operands) {
    for (size_t i = 0; i < operands.size(); ++i) scope.values[op.in[i]] = operands[i];
    for (const Op& inner : op.body) run(inner, scope);
    return scope.values_of(op.results);
  }

  Mapped zeros(const ArrayType& type) { return {trace_.full(type.dtype, type.shape, 0)}; }

  // The levels along which each index has a gradient of its own, even of a shared value.
  Dims separate_levels(const Scope& scope) const {
    Dims read;
    for (const auto& [name, value] : scope.values) read = level_union(read, value.levels);
    Dims separate;
    for (size_t index = 0; index < levels_.stack.size(); ++index) {
      const Level& level = levels_.stack[index];
      if (level.is_manual ? !level.is_checked : contains(read, index)) separate.push_back(index);
    }
    return separate;
  }

  Values grad(const Op& op, const Scope& scope) {
    const Dims separate = separate_levels(scope);
    Values operands;
    Vars variables;
    for (const std::string& name : op.in) {
      const Mapped own = levels_.expand(scope.values.at(name), separate);
      operands.push_back(levels_.pin({trace_.alias(own.var), own.levels}, scope.types.at(name)));
      variables.push_back(operands.back().var);
    }
    const size_t first_step = trace_.steps().size();
    const Mapped result = levels_.expand(run_body(op, scope, operands)[0], separate);
    const Vars found = gradients(trace_, first_step, variables, result.var);
    for (size_t i = 0; i < found.size(); ++i) operands[i].var = found[i];
    return operands;
  }

  // The new level is the innermost, so dimension 0 of an operand is already in its place.
  Values vmap(const Op& op, const Scope& outer, const Scope& scope) {
    const ArrayType& first = outer.types.at(op.in[0]);
    Values results;
    if (first.shape[0] == 0) {
      for (const std::string& name : op.out) results.push_back(zeros(outer.types.at(name)));
      return results;
    }
    const int64_t level = levels_.stack.size();
    levels_.stack.push_back({first.shape[0], first.spec.dims[0]});
    Values operands = scope.values_of(op.in);
    for (Mapped& operand : operands) operand.levels.push_back(level);
    for (const Mapped& result : run_body(op, scope, operands)) {
      results.push_back(levels_.expand(result, {level}));
      results.back().levels.pop_back();
    }
    levels_.stack.pop_back();
    return results;
  }

  // Drops the first dimension after the levels, which has size 1.
  Mapped squeezed(Var row, const Dims& levels) {
    return {trace_.emit("squeeze", {row}, Params().set("dimensions", Dims{std::ssize(levels)})),
            levels};
  }

  Mapped stacked(const Values& rows) {
    Dims all;
    for (const Mapped& row : rows) all = level_union(all, row.levels);
    Vars pieces;
    for (const Mapped& row : rows) {
      const Var x = levels_.expand(row, all).var;
      const Dims others = other_dims(trace_.rank(x) + 1, {std::ssize(all)});
      pieces.push_back(trace_.broadcast(x, inserted(trace_.shape(x), all.size(), 1), others));
    }
    return {trace_.concatenate(std::move(pieces), all.size()), all};
  }

  Values scan(const Op& op, const Scope& outer, const Scope& scope) {
    const size_t carries = op.params.get<int64_t>("num_carry");
    const int64_t length = outer.types.at(op.in[carries]).shape[0];
    const Values whole = scope.values_of(op.in);
    std::vector<Vars> scanned(whole.size());
    for (size_t i = carries; i < whole.size(); ++i) {
      scanned[i] = trace_.rows(whole[i].var, whole[i].lead());
    }
    Values operands = whole;
    std::vector<Values> rows(op.results.size());
    for (int64_t step = 0; step < length; ++step) {
      for (size_t i = carries; i < operands.size(); ++i) {
        operands[i] =
            levels_.pin(squeezed(scanned[i][step], whole[i].levels), scope.types.at(op.in[i]));
      }
      const Values results = run_body(op, scope, operands);
      std::copy_n(results.begin(), carries, operands.begin());
      for (size_t i = carries; i < results.size(); ++i) rows[i].push_back(results[i]);
    }
    operands.resize(carries);
    for (size_t i = carries; i < rows.size(); ++i) {
      operands.push_back(length == 0 ? zeros(outer.types.at(op.out[i])) : stacked(rows[i]));
    }
    return operands;
  }

  // Without check_vma a result may still have levels that its spec leaves out. It is promised to be
  // the same along them, so the first part stands for all.
  Mapped first_part(Mapped x, int64_t first_level) {
    while (!x.levels.empty() && x.levels.back() >= first_level) {
      x.levels.pop_back();
      x = squeezed(trace_.slice_dim(x.var, x.lead(), {0, 1}), x.levels);
    }
    return x;
  }

  Values shard_map(const Op& op, const Axes& axes, const Scope& scope) {
    const std::vector<Level> outer_levels = levels_.stack;
    for (const std::string& axis : axes) {
      const int64_t size = scope.mesh.axis(axis).size;
      if (size > 1) levels_.stack.push_back({size, {axis}, true, true});
    }
    for (Level& level : levels_.stack) level.is_checked &= op.params.get_or("check_vma", true);

    Values operands = scope.values_of(op.in);
    const auto& in_specs = op.params.get<std::vector<PartitionSpec>>("in_specs");
    for (size_t i = 0; i < operands.size(); ++i) {
      for (size_t dim = 0; dim < in_specs[i].dims.size(); ++dim) {
        operands[i] = levels_.split(operands[i], levels_.levels_of(in_specs[i].dims[dim]), dim);
      }
      operands[i] = levels_.pin(operands[i], scope.types.at(op.in[i]));
    }
    Values results = run_body(op, scope, operands);
    const auto& out_specs = op.params.get<std::vector<PartitionSpec>>("out_specs");
    for (size_t i = 0; i < results.size(); ++i) {
      for (size_t dim = 0; dim < out_specs[i].dims.size(); ++dim) {
        results[i] = levels_.join(results[i], levels_.levels_of(out_specs[i].dims[dim]), dim);
      }
      results[i] = first_part(results[i], outer_levels.size());
    }
    levels_.stack = outer_levels;
    return results;
  }

  Trace& trace_;
  Levels levels_;
};

// A gradient seldom needs the whole forward pass.
std::vector<const Step*> needed_steps(const Trace& trace, const Vars& results) {
  std::vector<bool> needed(trace.var_count());
  for (const Var x : results) needed[x] = true;
  std::vector<const Step*> steps;
  for (auto step = trace.steps().rbegin(); step != trace.steps().rend(); ++step) {
    if (std::none_of(step->out.begin(), step->out.end(), [&](Var x) { return needed[x]; }))
      continue;
    for (const Var x : step->in) needed[x] = true;
    steps.push_back(&*step);
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

}  // namespace

Lowered lower_op(const Op& op, const std::vector<std::string>& visible, const Typing& typing,
                 const Mesh& mesh) {
  Lowered lowered{Trace(mesh)};
  Scope scope{mesh, typing.types, typing.bodies};
  for (const std::string& name : visible) {
    scope.values[name].var = lowered.trace.input(typing.types.at(name));
  }
  Lowering(lowered.trace).run(op, scope);
  for (const Mapped& result : scope.values_of(op.out)) lowered.results.push_back(result.var);
  lowered.steps = needed_steps(lowered.trace, lowered.results);
  return lowered;
}

}  // namespace shardcheck::lower
