#include "engine/rules/flow.h"

#include "engine/rules/axes.h"
#include "spec/ops/bodies.h"
#include "spec/visible.h"

namespace shardcheck::rules {
namespace {

const Rule kAxisIsMapped("collective.C1");
const Rule kSumsAlike("collective.C3");
const Rule kBatchAxesAreFree("vmap.C2");
const Rule kCarryVariesAlike("scan.C3");
const Rule kResultIsUniform("shard_map.C6");
const Rule kMapsNoBatchAxis("shard_map.C7");

Axes with(Axes axes, const Axes& more) {
  for (const std::string& axis : more) {
    if (!contains(axes, axis)) axes.push_back(axis);
  }
  return axes;
}

Axes dimension_axes(const PartitionSpec& spec) {
  Axes named;
  for (const Axes& axes : spec.dims) named = with(std::move(named), axes);
  return named;
}

struct Flow {
  Axes varying;  // manual axes
  Axes batched;  // the explicit axes of each vmap that the value has examples of

  void join(const Flow& other) {
    varying = with(std::move(varying), other.varying);
    batched = with(std::move(batched), other.batched);
  }
};
using Flows = std::vector<Flow>;

// One body, with the flows of the values that have any.
struct Scope {
  const BodyTypes* body = nullptr;
  ByName<Flow> flows;
  Axes mapped;   // by the shard_maps around it
  Axes checked;  // those of `mapped` that check_vma covers
  Axes batched;  // by the vmaps around it

  Flows flows_of(const std::vector<std::string>& names) {
    Flows found;
    for (const std::string& name : names) found.push_back(flows[name]);
    return found;
  }
};

class FlowWalk {
 public:
  explicit FlowWalk(Checker& check) : check_(check) {}

  // The flows of the op's results, which are meaningless after a refusal.
  Flows through(const Op& op, const ByName<BodyTypes>& bodies, Scope& scope) {
    if (op.results.empty()) return Flows(op.out.size(), through_plain(op, scope));
    Scope inner{&bodies.at(op.out[0]), read_by(op, scope.flows), scope.mapped, scope.checked,
                scope.batched};
    if (op.name == "grad") return through_grad(op, inner);
    if (op.name == "scan") return through_scan(op, inner);
    const BodyTypes& outer = *scope.body;
    if (op.name == "vmap") return through_vmap(op, outer.types.at(op.in[0]).spec.dims[0], inner);
    return through_shard_map(op, mapped_axes(op, outer.mesh), inner);
  }

 private:
  Flow through_plain(const Op& op, Scope& scope) {
    Flow flow;
    for (const std::string& name : op.in) flow.join(scope.flows[name]);
    if (!is_collective(op)) return flow;
    const Axes& axes = op.params.get<Axes>("axis_name");
    check_.require(kAxisIsMapped, without(axes, scope.mapped).empty(),
                   "not every axis of {} is mapped here; put the op in a shard_map that maps it",
                   axes);
    const Axes varying = without(flow.varying, without(scope.mapped, scope.checked));
    const Axes uniform = without(axes, varying);
    if (op.name.starts_with("psum") && axes.size() > 1) {
      check_.require(kSumsAlike, uniform.empty() || uniform == axes,
                     "'{}' varies over some of {} but not over {}; sum over those in a second op",
                     op.in[0], axes, uniform);
    }
    flow.varying = op.name == "psum" ? without(flow.varying, axes) : with(flow.varying, axes);
    return flow;
  }

  Flows through_body(const Op& op, Scope scope) {
    for (const Op& inner : op.body) {
      if (check_.refused()) break;
      Flows flows = through(inner, scope.body->bodies, scope);
      for (size_t i = 0; i < flows.size(); ++i) {
        check_batch_axes(scope.body->types.at(inner.out[i]), flows[i].batched);
        scope.flows[inner.out[i]] = std::move(flows[i]);
      }
      if (check_.refused()) check_.blame("{} = {}", inner.out, inner.name);
    }
    return scope.flows_of(op.results);
  }

  void check_batch_axes(const ArrayType& type, const Axes& batched) {
    for (const std::string& axis : batched) {
      const bool is_free = all_axes(type.spec, [&](const auto& named) { return named != axis; });
      check_.require(kBatchAxesAreFree, is_free,
                     "axis '{}' shards the batch of a vmap, and also the example {}; reshard the "
                     "batch first",
                     axis, type);
    }
  }

  // A gradient varies as its operand does, but has an example for each of the result's.
  Flows through_grad(const Op& op, Scope& scope) {
    const Axes batched = through_body(op, scope)[0].batched;
    Flows gradients = scope.flows_of(op.in);
    for (Flow& gradient : gradients) gradient.join({.batched = batched});
    return gradients;
  }

  Flows through_vmap(const Op& op, const Axes& axes, Scope& scope) {
    scope.batched = with(scope.batched, axes);
    for (const std::string& name : op.in) scope.flows[name].join({.batched = axes});
    Flows results = through_body(op, scope);
    for (Flow& result : results) result.batched = without(result.batched, axes);
    return results;
  }

  // Repeats the body until the carries' flows stop growing.
  Flows through_scan(const Op& op, Scope& scope) {
    Flows results = through_body(op, scope);
    bool grew = false;
    for (int64_t i = 0; i < op.params.get<int64_t>("num_carry"); ++i) {
      Flow& carry = scope.flows[op.in[i]];
      const Axes unchecked = without(scope.mapped, scope.checked);
      const Axes before = without(carry.varying, unchecked);
      const Axes after = without(results[i].varying, unchecked);
      if (!scope.checked.empty()) {
        check_.require(kCarryVariesAlike, same_axes(before, after),
                       "the carry '{}' varies over {}, but its next value over {}; start from a "
                       "value that varies alike",
                       op.in[i], before, after);
      }
      results[i].join(carry);
      grew |= results[i].varying.size() > carry.varying.size() ||
              results[i].batched.size() > carry.batched.size();
      carry = results[i];
    }
    return grew && !check_.refused() ? through_scan(op, scope) : results;
  }

  Flows through_shard_map(const Op& op, const Axes& axes, Scope& scope) {
    if (!scope.batched.empty()) {
      check_.require(kMapsNoBatchAxis, without(axes, scope.batched) == axes,
                     "{} shards the batch of a vmap around this shard_map; leave it out of "
                     "axis_names",
                     scope.batched);
    }
    const bool checks = op.params.get_or("check_vma", true);
    scope.mapped = with(scope.mapped, axes);
    scope.checked = checks ? with(scope.checked, axes) : Axes();
    const auto& in_specs = op.params.get<std::vector<PartitionSpec>>("in_specs");
    for (size_t i = 0; i < op.in.size(); ++i) {
      scope.flows[op.in[i]].join({.varying = dimension_axes(in_specs[i])});
    }
    Flows results = through_body(op, scope);
    const auto& out_specs = op.params.get<std::vector<PartitionSpec>>("out_specs");
    for (size_t i = 0; i < results.size(); ++i) {
      Axes& varying = results[i].varying;
      const Axes left_out = without(axes, dimension_axes(out_specs[i]));
      if (checks) {
        check_.require(
            kResultIsUniform, without(varying, left_out) == varying,
            "'{}' varies over {}, but {} leaves out {}; name the axes, or psum over them",
            op.results[i], varying, out_specs[i], left_out);
      }
      varying = without(varying, axes);
    }
    return results;
  }

  Checker& check_;
};

}  // namespace

bool check_flow(const Op& op, const Mesh& mesh, const ByName<ArrayType>& visible,
                const ByName<BodyTypes>& bodies, Checker& check) {
  if (op.results.empty() && !is_collective(op)) return true;
  const BodyTypes top{mesh, read_by(op, visible)};
  Scope scope{&top};
  FlowWalk(check).through(op, bodies, scope);
  return !check.refused() || check.blame("{} = {}", op.out, op.name);
}

}  // namespace shardcheck::rules
