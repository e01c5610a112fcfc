#include <numeric>

#include "generators/op_generator.h"
#include "spec/ceil_div.h"
#include "spec/ops/checks.h"

namespace shardcheck::gen {
namespace {

void draw_slice(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  Dims starts(x.rank(), 0);
  Dims limits = x.shape;
  Dims strides(x.rank(), 1);
  for (int dim = 0; dim < x.rank(); ++dim) {
    const int64_t size = x.shape[dim];
    if (size == 0 || !random.percent(x.rank() == 1 ? 95 : 60)) continue;
    const int64_t step = draft.step(x, dim);
    const int64_t stride = random.pick({1, 1, 1, 2, 2, 3});
    strides[dim] = ceil_div(size, stride) >= step ? stride : 1;
    const int64_t count = draw_extent(draft, ceil_div(size, strides[dim]), step);
    const int64_t span = schema::dilated_size(count, strides[dim]);
    starts[dim] = random.between(0, size - span);
    limits[dim] =
        std::min(size, starts[dim] + span + (count == 0 ? 0 : random.below(strides[dim])));
  }
  draft.op.params.set("start_indices", std::move(starts)).set("limit_indices", std::move(limits));
  if (strides != Dims(x.rank(), 1)) draft.op.params.set("strides", std::move(strides));
}

void describe_slice(const Site& site, Traits& traits) {
  const Dims& starts = site.params().get<Dims>("start_indices");
  const Dims& limits = site.params().get<Dims>("limit_indices");
  const Dims* strides = site.params().find<Dims>("strides");
  for (int dim = 0; dim < site.in().rank(); ++dim) {
    traits.add("start", starts[dim] > 0, site.sharded(dim));
    traits.add("limit", limits[dim] < site.in().size(dim), site.sharded(dim));
    traits.add("stride", strides != nullptr && (*strides)[dim] > 1, site.sharded(dim));
  }
}

void drop_slice_dim(Op& op, const DroppedDims& dropped) {
  for (const char* param : {"start_indices", "limit_indices", "strides"})
    erase_entry(op, param, dropped.result);
}

void refit_slice(Op& op, const Refit& refit) {
  rescale_entries(op, "start_indices", refit);
  rescale_entries(op, "limit_indices", refit);
}

Dims draw_padding(Draft& draft, int64_t size, int64_t step) {
  Random& random = draft.random;
  const int64_t interior = size <= 32 ? random.pick({0, 0, 0, 1, 1, 2}) : 0;
  const int64_t spread = schema::dilated_size(size, interior + 1);
  const int64_t low = std::max<int64_t>(random.pick({0, 1, -1, 2, -2, 3, 5}), -spread);
  int64_t high = std::max<int64_t>(random.pick({0, 0, 1, -1, 2, -2, 4}), -spread);
  const int64_t least = draft.style.empty_arrays ? 0 : 1;
  while (low + spread + high < least || (low + spread + high) % step != 0) ++high;
  return {low, high, interior};
}

void draw_pad(Draft& draft) {
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  draft.add_operand(x.dtype, {}, x.spec);
  DimsList config(x.rank(), Dims(3, 0));
  const int64_t surely = draft.random.below(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (dim != surely && !draft.random.percent(45)) continue;
    config[dim] = draw_padding(draft, x.shape[dim], draft.step(x, dim));
  }
  draft.op.params.set("padding_config", std::move(config));
}

void describe_pad(const Site& site, Traits& traits) {
  const auto& config = site.params().get<DimsList>("padding_config");
  for (size_t dim = 0; dim < config.size(); ++dim) {
    const int64_t low = config[dim][0];
    const int64_t high = config[dim][1];
    traits.add("edge", low != 0 || high != 0, site.sharded(dim));
    traits.add("negative-low", low < 0, site.sharded(dim));
    traits.add("negative-high", high < 0, site.sharded(dim));
    traits.add("interior", config[dim][2] > 0, site.sharded(dim));
  }
}

void drop_pad_dim(Op& op, const DroppedDims& dropped) {
  erase_entry(op, "padding_config", dropped.result);
}

void draw_concatenate(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  const int64_t dim = random.below(x.rank());
  const int others = random.pick({1, 1, 1, 1, 2, 2, 3, 0});
  Dims shape = x.shape;
  for (int i = 0; i < others; ++i) {
    shape[dim] = random.percent(55)
                     ? x.shape[dim]
                     : draw_extent(draft, 4 * shard_count(x, dim), shard_count(x, dim));
    draft.add_operand(x.dtype, shape, x.spec);
  }
  random.shuffle(draft.op.in);
  draft.op.params.set("dimension", dim);
}

void describe_concatenate(const Site& site, Traits& traits) {
  const int64_t dim = site.params().get<int64_t>("dimension");
  traits.add("many-operands", site.operands.size() > 2);
  for (const Value* operand : site.operands) {
    traits.add("joined", site.operands.size() > 1,
               operand->sharded(dim) || site.out().sharded(dim));
  }
}

void drop_concatenate_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "dimension", dropped.result);
}

std::vector<Op> joining_fewer(const Site& site) {
  std::vector<Op> ops;
  for (size_t i = 0; i < site.operands.size() && site.operands.size() > 2; ++i) {
    Op& op = ops.emplace_back(*site.op);
    op.in.erase(op.in.begin() + i);
  }
  return ops;
}

void draw_split(Draft& draft) {
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  const int64_t axis = draft.random.below(x.rank());
  const int64_t step = draft.step(x, axis);
  const size_t most = draft.random.pick({2, 2, 3, 4});
  Dims sizes;
  int64_t left = x.shape[axis];
  while (sizes.size() + 1 < most && left > step) {
    left -= sizes.emplace_back(draw_extent(draft, left - step, step));
  }
  sizes.push_back(left);
  draft.op.out.resize(sizes.size());
  draft.op.params.set("sizes", std::move(sizes)).set("axis", axis);
}

void describe_split(const Site& site, Traits& traits) {
  traits.add("cut", site.results.size() > 1, site.sharded(site.params().get<int64_t>("axis")));
}

void drop_split_dim(Op& op, const DroppedDims& dropped) { erase_dim(op, "axis", dropped.result); }

// The last piece takes what the others leave.
void refit_split(Op& op, const Refit& refit) {
  const int64_t axis = op.params.get<int64_t>("axis");
  if (axis >= refit.operands[0].rank()) return;
  const int64_t total = refit.operands[0].shape[axis];
  Dims sizes = op.params.get<Dims>("sizes");
  for (int64_t& size : sizes) size = rescaled(size, refit.before[0].shape[axis], total);
  sizes.back() = std::accumulate(sizes.begin(), sizes.end() - 1, total, std::minus());
  op.params.set("sizes", std::move(sizes));
}

std::vector<Op> splitting_less(const Site& site) {
  if (site.results.size() < 3) return {};
  std::vector<Op> ops;
  for (size_t i = 0; i < site.results.size(); ++i) {
    Op& op = ops.emplace_back(*site.op);
    op.out.erase(op.out.begin() + i);
    erase_entry(op, "sizes", i);
  }
  return ops;
}

const OpGenerators::Add kSlice({"slice"}, {.draw = draw_slice,
                                           .weight = 4,
                                           .linear = true,
                                           .dim_traits = {"start", "limit", "stride"},
                                           .describe = describe_slice,
                                           .tunable = {"strides", "start_indices", "limit_indices"},
                                           .drop_dim = drop_slice_dim,
                                           .refit = refit_slice});
const OpGenerators::Add kPad({"pad"},
                             {.draw = draw_pad,
                              .weight = 5,
                              .dim_traits = {"edge", "negative-low", "negative-high", "interior"},
                              .describe = describe_pad,
                              .tunable = {"padding_config"},
                              .drop_dim = drop_pad_dim});
const OpGenerators::Add kConcatenate({"concatenate"}, {.draw = draw_concatenate,
                                                       .weight = 4,
                                                       .linear = true,
                                                       .traits = {"many-operands"},
                                                       .dim_traits = {"joined"},
                                                       .describe = describe_concatenate,
                                                       .drop_dim = drop_concatenate_dim,
                                                       .simpler = joining_fewer});
const OpGenerators::Add kSplit({"split"}, {.draw = draw_split,
                                           .linear = true,
                                           .dim_traits = {"cut"},
                                           .describe = describe_split,
                                           .tunable = {"sizes"},
                                           .drop_dim = drop_split_dim,
                                           .refit = refit_split,
                                           .simpler = splitting_less});

}  // namespace
}  // namespace shardcheck::gen
