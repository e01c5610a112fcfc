#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

void draw_sort(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({DTypes::Ordered, 1});
  if (random.percent(45)) draft.add_operand(draw_dtype(random, DTypes::Ordered), x.shape, x.spec);
  draft.op.out.resize(draft.op.in.size());
  draft.op.params.set("dimension", draw_whole_dim(draft, x)).set("is_stable", true);
  draft.op.params.set("num_keys", random.between(1, draft.op.in.size()));
}

void describe_sort(const Site& site, Traits& traits) {
  traits.add("two-operands", site.operands.size() > 1);
  traits.add("two-keys", site.params().get<int64_t>("num_keys") > 1);
  traits.add("along", true, site.sharded(site.params().get<int64_t>("dimension")));
}

void drop_sort_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "dimension", dropped.result);
}

std::vector<Op> sorting_one(const Site& site) {
  Op op = *site.op;
  op.in.resize(1);
  op.out.resize(1);
  op.params.set("num_keys", int64_t{1});
  return {op};
}

void draw_top_k(Draft& draft) {
  const ArrayType& x = draft.add_subject({DTypes::Real, 1});
  draft.op.out.resize(2);
  draft.op.params.set("k", draw_extent(draft, x.shape.back(), 1));
}

Growth top_k_growth(const Site& site) {
  return {.constant = static_cast<double>(site.in().shape().back())};
}

void describe_top_k(const Site& site, Traits& traits) {
  traits.add("along", true, site.sharded(site.in().rank() - 1));
}

void refit_top_k(Op& op, const Refit& refit) {
  if (refit.operands[0].rank() == 0) return;
  const int64_t k = op.params.get<int64_t>("k");
  op.params.set("k", std::min(k, refit.operands[0].shape.back()));
}

const OpGenerators::Add kSort({"sort"}, {.draw = draw_sort,
                                         .weight = 3,
                                         .traits = {"two-operands", "two-keys"},
                                         .dim_traits = {"along"},
                                         .describe = describe_sort,
                                         .tunable = {"num_keys"},
                                         .drop_dim = drop_sort_dim,
                                         .simpler = sorting_one});
const OpGenerators::Add kTopK({"top_k"}, {.draw = draw_top_k,
                                          .growth = top_k_growth,
                                          .dim_traits = {"along"},
                                          .describe = describe_top_k,
                                          .tunable = {"k"},
                                          .refit = refit_top_k});

}  // namespace
}  // namespace shardcheck::gen
