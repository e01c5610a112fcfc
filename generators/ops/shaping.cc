#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

void draw_broadcast(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({.max_rank = 4});
  const int rank = x.rank() + (x.rank() < 3 ? random.pick({1, 1, 2, 0}) : random.pick({1, 0}));
  const Dims targets = random.subset(rank, x.rank());
  Dims shape(rank);
  for (int64_t& size : shape) size = random.pick({2, 1, 2, 3, 4, 4, 6});
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (x.shape[dim] != 1) shape[targets[dim]] = x.shape[dim];
  }
  draft.op.params.set("shape", shape).set("broadcast_dimensions", targets);
  if (draft.wants_out_sharding(40)) draft.set_out_sharding(shape);
}

void link_broadcast(const Site& site, Links& links) {
  const Dims& targets = site.params().get<Dims>("broadcast_dimensions");
  for (size_t dim = 0; dim < targets.size(); ++dim)
    links.join(site.in(), dim, site.out(), targets[dim]);
}

void describe_broadcast(const Site& site, Traits& traits) {
  const Dims& targets = site.params().get<Dims>("broadcast_dimensions");
  for (int dim = 0; dim < site.out().rank(); ++dim) {
    const size_t source = std::find(targets.begin(), targets.end(), dim) - targets.begin();
    const bool is_new = source == targets.size();
    traits.add("new-dim", is_new, site.out().sharded(dim));
    traits.add("stretched", !is_new && site.in().size(source) != site.out().size(dim),
               site.out().sharded(dim));
  }
}

void drop_broadcast_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "broadcast_dimensions", dropped.result);
}

void refit_broadcast(Op& op, const Refit& refit) {
  Dims shape = refit.result;
  const Dims& targets = op.params.get<Dims>("broadcast_dimensions");
  for (size_t dim = 0; dim < targets.size(); ++dim) {
    if (refit.operands[0].shape[dim] != 1) shape[targets[dim]] = refit.operands[0].shape[dim];
  }
  op.params.set("shape", std::move(shape));
}

int64_t draw_divisor(Random& random, int64_t size) {
  Dims divisors;
  for (int64_t divisor = 2; divisor < size; ++divisor) {
    if (size % divisor == 0) divisors.push_back(divisor);
  }
  return divisors.empty() ? 1 : random.pick(divisors);
}

// Splits a dimension, merges two, or adds or removes one of size 1.
void regroup(Random& random, Dims& shape) {
  const int64_t rank = shape.size();
  const int64_t dim = rank == 0 ? 0 : random.below(rank);
  if (rank > 0 && rank < 5 && random.percent(45)) {
    const int64_t major = draw_divisor(random, shape[dim]);
    shape[dim] /= major;
    shape.insert(shape.begin() + dim, major);
  } else if (rank > 1 && (rank > 4 || random.percent(80))) {
    const int64_t major = std::min(dim, rank - 2);
    shape[major + 1] *= shape[major];
    shape.erase(shape.begin() + major);
  } else {
    shape.insert(shape.begin() + random.below(rank + 1), 1);
  }
}

void draw_reshape(Draft& draft) {
  Dims shape = draft.add_subject().shape;
  const int steps = draft.random.pick({1, 1, 1, 2, 2, 3});
  for (int step = 0; step < steps; ++step) regroup(draft.random, shape);
  if (draft.random.percent(10)) draft.random.shuffle(shape);
  draft.op.params.set("new_sizes", shape);
  if (draft.wants_out_sharding(steps > 1 ? 60 : 25)) draft.set_out_sharding(shape);
}

// The result's dimension, other than one of size 1, that starts where the operand's does.
std::optional<int> counterpart(const Site& site, int dim) {
  const int64_t outer = element_count(std::span(site.in().shape()).first(dim));
  int64_t passed = 1;
  for (int candidate = 0; candidate < site.out().rank(); ++candidate) {
    if (passed == outer && site.out().size(candidate) != 1) return candidate;
    passed *= site.out().size(candidate);
  }
  return std::nullopt;
}

void link_reshape(const Site& site, Links& links) {
  for (int dim = 0; dim < site.in().rank(); ++dim) {
    if (site.in().size(dim) == 1) continue;
    if (const auto other = counterpart(site, dim)) links.join(site.in(), dim, site.out(), *other);
  }
}

void describe_reshape(const Site& site, Traits& traits) {
  const Value& x = site.in();
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (x.size(dim) == 1) continue;
    const auto other = counterpart(site, dim);
    traits.add("merged", !other || site.out().size(*other) > x.size(dim), x.sharded(dim));
    traits.add("split", other && site.out().size(*other) < x.size(dim), x.sharded(dim));
  }
}

// Gives the last dimension that can take it whatever size makes the counts agree.
void refit_reshape(Op& op, const Refit& refit) {
  const int64_t count = element_count(refit.operands[0].shape);
  Dims shape = refit.result;
  for (size_t dim = shape.size(); dim-- > 0 && element_count(shape) != count;) {
    const int64_t size = std::exchange(shape[dim], 1);
    const int64_t rest = element_count(shape);
    shape[dim] = size != 1 && rest != 0 && count % rest == 0 ? count / rest : size;
  }
  op.params.set("new_sizes", std::move(shape));
}

void draw_transpose(Draft& draft) {
  const int rank = draft.add_subject({.min_rank = draft.random.percent(90) ? 2 : 0}).rank();
  Dims order = draft.random.permutation(rank);
  if (std::is_sorted(order.begin(), order.end())) std::reverse(order.begin(), order.end());
  draft.op.params.set("permutation", std::move(order));
}

void link_transpose(const Site& site, Links& links) {
  const Dims& order = site.params().get<Dims>("permutation");
  for (size_t dim = 0; dim < order.size(); ++dim)
    links.join(site.in(), order[dim], site.out(), dim);
}

void describe_transpose(const Site& site, Traits& traits) {
  const Dims& order = site.params().get<Dims>("permutation");
  for (int dim = 0; dim < site.out().rank(); ++dim) {
    for (int other = 0; other < site.out().rank(); ++other) {
      traits.add("moved", (dim < other) != (order[dim] < order[other]), site.out().sharded(dim));
    }
  }
}

void drop_transpose_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "permutation", dropped.operands[0]);
}

void draw_squeeze(Draft& draft) {
  const ArrayType& x = draft.add_subject({.max_rank = 4, .unit_dim = true});
  Dims dims;
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (x.shape[dim] == 1 && (dims.empty() || draft.random.percent(60))) dims.push_back(dim);
  }
  draft.op.params.set("dimensions", std::move(dims));
}

void link_squeeze(const Site& site, Links& links) {
  link_remaining(site, site.params().get<Dims>("dimensions"), links);
}

void drop_listed_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "dimensions", dropped.operands[0]);
}

void draw_rev(Draft& draft) {
  const int rank = draft.add_subject({.min_rank = 1}).rank();
  const int64_t count = draft.random.percent(5) ? 0 : draft.random.between(1, rank);
  draft.op.params.set("dimensions", draft.random.subset(rank, count));
}

void describe_rev(const Site& site, Traits& traits) {
  for (const int64_t dim : site.params().get<Dims>("dimensions"))
    traits.add("reversed", true, site.sharded(dim));
}

std::vector<Op> reversing_less(const Site& site) {
  std::vector<Op> ops;
  for (size_t i = 0; i < site.params().get<Dims>("dimensions").size(); ++i) {
    erase_entry(ops.emplace_back(*site.op), "dimensions", i);
  }
  return ops;
}

const OpGenerators::Add kBroadcast({"broadcast_in_dim"}, {.draw = draw_broadcast,
                                                          .weight = 3,
                                                          .linear = true,
                                                          .link = link_broadcast,
                                                          .dim_traits = {"new-dim", "stretched"},
                                                          .describe = describe_broadcast,
                                                          .drop_dim = drop_broadcast_dim,
                                                          .refit = refit_broadcast});
const OpGenerators::Add kReshape({"reshape"}, {.draw = draw_reshape,
                                               .weight = 5,
                                               .linear = true,
                                               .link = link_reshape,
                                               .dim_traits = {"merged", "split"},
                                               .describe = describe_reshape,
                                               .refit = refit_reshape});
const OpGenerators::Add kTranspose({"transpose"}, {.draw = draw_transpose,
                                                   .linear = true,
                                                   .link = link_transpose,
                                                   .dim_traits = {"moved"},
                                                   .describe = describe_transpose,
                                                   .drop_dim = drop_transpose_dim});
const OpGenerators::Add kSqueeze({"squeeze"}, {.draw = draw_squeeze,
                                               .weight = 1,
                                               .linear = true,
                                               .link = link_squeeze,
                                               .drop_dim = drop_listed_dim});
const OpGenerators::Add kRev({"rev"}, {.draw = draw_rev,
                                       .dim_traits = {"reversed"},
                                       .describe = describe_rev,
                                       .drop_dim = drop_listed_dim,
                                       .simpler = reversing_less});

}  // namespace
}  // namespace shardcheck::gen
