#include "generators/body.h"

namespace shardcheck::gen {
namespace {

// The oracle follows each element through the body, and through a nested grad once for each of its.
constexpr int64_t kMaxVariable = 48;
constexpr int64_t kMaxNestedVariable = 12;

template <int64_t kMost>
bool is_small(const ArrayType& type) {
  return element_count(type.shape) <= kMost;
}

template <int64_t kMost>
void place_variable(Random& random, ArrayType& type) {
  for (int round = 0; round < 8 * type.rank() && !is_small<kMost>(type); ++round) {
    const int64_t dim = std::max_element(type.shape.begin(), type.shape.end()) - type.shape.begin();
    const int64_t shorter = round % 2 == 0 ? dim : round / 2 % type.rank();
    const int64_t shards = shard_count(type, shorter);
    type.shape[shorter] = (type.shape[shorter] / shards + 1) / 2 * shards;
  }
  // As a weight of a data-parallel step is, so that its gradient is left in partial sums.
  if (type.mesh.empty() || !random.percent(30)) return;
  const MeshAxis& axis = random.pick(type.mesh.axes());
  if (axis.type != AxisType::Explicit) return;
  for (Axes& axes : type.spec.dims) std::erase(axes, axis.name);
  type.spec.reduced = {axis.name};
}

template <int64_t kMost>
Needs variable() {
  return {.dtypes = DTypes::Float,
          .on_own_mesh = true,
          .suits = is_small<kMost>,
          .place = place_variable<kMost>};
}

std::string last_float(const Draft& outer, Draft& body) {
  const Program& program = body.program().program;
  if (!program.empty() && is_complex(body.latest()->dtype)) {
    const DType real = body.latest()->dtype == DType::C64 ? DType::F32 : DType::F64;
    try_on(body, std::string(program.back().out.back()), "convert_element_type",
           [&](Draft&) { body.op.params.set("new_dtype", real); });
  }
  for (auto op = program.rbegin(); op != program.rend(); ++op) {
    for (const std::string& name : op->out) {
      if (is_float(body.types().at(name).dtype)) return name;
    }
  }
  return outer.op.in[0];
}

// The cotangent of a plain sum is all ones, which would hide one that went astray.
std::string weighted(Draft& body, const std::string& value) {
  ArrayType weights = body.types().at(value);
  if (!weights.spec.unreduced.empty())
    weights.spec.reduced = std::exchange(weights.spec.unreduced, {});
  body.style.fresh = true;
  const bool added = try_on(body, value, "mul", [&](Draft&) { body.add_operand_like(weights); });
  return added ? body.program().program.back().out[0] : value;
}

void draw_grad(Draft& draft) {
  Random& random = draft.random;
  const Needs needs =
      draft.nesting.differentiated ? variable<kMaxNestedVariable>() : variable<kMaxVariable>();
  draft.add_subject(needs);
  Draft body = open_body(draft);
  body.nesting.differentiated = true;
  fill_body(body);
  std::string result = last_float(draft, body);
  const size_t candidates = body.program().inputs.size();
  if (!body.style.replicated && random.percent(80)) result = weighted(body, result);
  draft.op.results = {result};
  size_t seen = 0;
  close_body(draft, body, [&](const Input& input) {
    return seen++ < candidates && is_float(input.type.dtype) && needs.suits(input.type) &&
           random.percent(55);
  });
  draft.op.out.resize(draft.op.in.size());
}

void link_grad(const Site& site, Links& links) {
  for (size_t i = 0; i < site.operands.size(); ++i) {
    links.join_all(site.in(i), *site.bound[i]);
    links.join_all(site.in(i), *site.results[i]);
  }
}

// A rough guess: the terms of the result are shared among the elements of the smallest operand.
Growth grad_growth(const Site& site) {
  int64_t fewest = INT64_MAX;
  for (const Value* operand : site.operands)
    fewest = std::min(fewest, element_count(operand->shape()));
  const int64_t share = element_count(site.returned[0]->shape()) / std::max<int64_t>(fewest, 1);
  return {.terms = static_cast<double>(share + 1)};
}

const OpGenerators::Add kGrad({"grad"}, {.draw = draw_grad,
                                         .weight = 1,
                                         .fits = may_nest,
                                         .link = link_grad,
                                         .growth = grad_growth,
                                         .traits = {"nested"},
                                         .describe = describe_body});

}  // namespace
}  // namespace shardcheck::gen
