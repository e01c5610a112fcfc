#include "generators/body.h"

// vmap and scan.
namespace shardcheck::gen {
namespace {

constexpr int64_t kMaxRows = 8;
constexpr int64_t kMaxStackedElements = 512;

bool has_few_rows(const ArrayType& type) { return type.shape[0] <= 2 * kMaxRows; }
bool has_local_rows(const ArrayType& type) {
  return type.shape[0] <= kMaxRows && type.spec.dims[0].empty();
}

void place_examples(Random& random, ArrayType& type) {
  const int64_t shards = shard_count(type, 0);
  if (type.shape[0] > 0)
    type.shape[0] = shards * (shards > 1 ? random.between(1, 2) : random.pick({2, 1, 3, 4}));
}

// Only a compiler can scan along a sharded dimension.
void place_steps(Random& random, ArrayType& type) {
  std::erase_if(type.spec.dims[0], [&](const std::string& name) {
    return type.mesh.axis(name).type == AxisType::Explicit;
  });
  place_examples(random, type);
}

// Makes an input of the body one row of an operand like `x`.
bool stack_rows(Draft& draft, const ArrayType& x, ArrayType& type) {
  if (element_count(type.shape) * x.shape[0] > kMaxStackedElements || !draft.random.percent(60))
    return false;
  const bool forgets_axes = draft.style.careless && draft.random.percent(50);
  if (type.mesh.empty() && !x.spec.dims[0].empty()) return false;
  type.shape.insert(type.shape.begin(), x.shape[0]);
  type.spec.dims.insert(type.spec.dims.begin(), forgets_axes ? Axes{} : x.spec.dims[0]);
  add_axes(draft.random, type.mesh, type.shape, {.explicit_axes = false}, 30, type.spec);
  return true;
}

// A row of a new input has dimensions of its own more often than not.
Needs rows(Draft& draft) {
  return {.min_rank = draft.style.chain ? 1 : draft.random.pick({2, 1, 2, 3}), .on_own_mesh = true};
}

// An op that is likely to name a batch axis, which chance alone would seldom draw.
bool append_over_batch_axes(Draft& body) {
  const std::string_view name = body.random.pick({"reshard", "shard_map"});
  const auto fits = OpGenerators::get(name).fits;
  if (!contains(body.nesting.deck->others, name) || (fits != nullptr && !fits(body))) return false;
  if (body.append(name) || name != "reshard") return true;
  // A result that named the axis would break a plainer rule first.
  try_on(body, std::string(body.program().program.back().out[0]), name,
         [&](Draft&) { body.op.params.set("out_sharding", PartitionSpec{}); });
  return true;
}

void draw_vmap(Draft& draft) {
  Needs needs = rows(draft);
  needs.suits = has_few_rows;
  needs.place = place_examples;
  const ArrayType& x = draft.add_subject(needs);
  Draft body = open_body(draft, draft.style.careless ? Axes{} : x.spec.dims[0]);
  const bool errs = draft.style.careless && !x.spec.dims[0].empty() && draft.random.percent(70);
  if (!errs || !append_over_batch_axes(body)) fill_body(body);
  draft.op.results = loose_ends(draft, body);
  draft.op.out.resize(draft.op.results.size());
  close_body(draft, body, [&](Input& input) { return stack_rows(draft, x, input.type); });
}

// An input of the body, and the result that takes its place in the next step.
struct Carry {
  std::string input;
  std::string next;
};

// Feeds the result back into an input of its type, or else adds it to a running total.
std::optional<Carry> draw_carry(Draft& body, const std::string& result, bool careless) {
  const ArrayType type = body.types().at(result);
  for (const Input& input : body.program().inputs) {
    const ArrayType& seen = body.types().at(input.name);
    // An integer input may hold positions.
    const bool matches =
        careless ? seen.shape == type.shape && seen.dtype == type.dtype : seen == type;
    if (matches && is_float(type.dtype) && body.random.percent(70))
      return Carry{input.name, result};
  }
  if (type.dtype == DType::Bool) return std::nullopt;
  body.style.fresh = true;
  const auto add_total = [&](Draft&) {
    body.add_operand(type.dtype, type.shape, careless ? PartitionSpec{} : type.spec);
  };
  if (!try_on(body, result, "add", add_total)) return std::nullopt;
  const Op& sum = body.program().program.back();
  return Carry{sum.in[1], sum.out[0]};
}

void draw_scan(Draft& draft) {
  Needs needs = rows(draft);
  const bool may_be_sharded = draft.style.careless && draft.random.percent(40);
  needs.suits = may_be_sharded ? has_few_rows : has_local_rows;
  needs.place = may_be_sharded ? place_examples : place_steps;
  const ArrayType& x = draft.add_subject(needs);
  Op& op = draft.op;
  op.params.set("num_carry", int64_t{0});
  Draft body = open_body(draft);
  fill_body(body);
  op.results = loose_ends(draft, body);
  std::optional<Carry> carry;
  if (!body.style.replicated && draft.random.percent(65)) {
    carry = draw_carry(body, op.results.back(), draft.style.careless);
  }
  close_body(draft, body, [&](Input& input) {
    return !(carry && input.name == carry->input) && stack_rows(draft, x, input.type);
  });
  if (carry) {
    if (draft.random.percent(40)) op.results.pop_back();
    op.in.insert(op.in.begin(), carry->input);
    op.results.insert(op.results.begin(), carry->next);
    op.params.set("num_carry", int64_t{1});
  }
  op.out.resize(op.results.size());
}

size_t carry_count(const Site& site) { return site.params().get_or<int64_t>("num_carry", 0); }

void link_rows(const Site& site, Links& links) {
  const size_t carries = carry_count(site);
  const auto link = [&](size_t position, const Value& whole, const Value& row) {
    if (position < carries) {
      links.join_all(whole, row);
      links.join_all(whole, site.in(position));
      return;
    }
    links.join(whole, 0, site.in(carries), 0);
    for (int dim = 0; dim < row.rank(); ++dim) links.join(whole, dim + 1, row, dim);
  };
  for (size_t i = 0; i < site.operands.size(); ++i) link(i, site.in(i), *site.bound[i]);
  for (size_t i = 0; i < site.results.size(); ++i) link(i, *site.results[i], *site.returned[i]);
}

// Right for a running total. The oracle allows for a carry that grows faster.
Growth scan_growth(const Site& site) {
  const size_t carries = carry_count(site);
  return {.terms = carries == 0 ? 1 : static_cast<double>(site.in(carries).size(0))};
}

void describe_rows(const Site& site, Traits& traits) {
  describe_body(site, traits);
  traits.add("carry", carry_count(site) > 0);
  traits.add("along", true, site.in(carry_count(site)).sharded(0));
}

const OpGenerators::Add kVmap({"vmap"}, {.draw = draw_vmap,
                                         .weight = 1,
                                         .fits = may_nest,
                                         .link = link_rows,
                                         .traits = {"nested"},
                                         .dim_traits = {"along"},
                                         .describe = describe_rows});
const OpGenerators::Add kScan({"scan"}, {.draw = draw_scan,
                                         .weight = 1,
                                         .pinned = true,
                                         .fits = may_nest,
                                         .link = link_rows,
                                         .growth = scan_growth,
                                         .traits = {"nested", "carry"},
                                         .dim_traits = {"along"},
                                         .describe = describe_rows});

}  // namespace
}  // namespace shardcheck::gen
