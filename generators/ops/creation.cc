#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

// Sets `dtype`, `shape` and perhaps `out_sharding`, and returns the rank.
int draw_result(Draft& draft, DTypes dtypes, int min_rank) {
  Random& random = draft.random;
  const DType dtype = draw_dtype(random, dtypes);
  ArrayType type = draw_placement(random, draft.mesh(), dtype, draw_rank(random, min_rank));
  if (draft.style.empty_arrays && type.rank() > 0) type.shape[random.below(type.rank())] = 0;
  draft.op.params.set("dtype", dtype).set("shape", type.shape);
  if (draft.wants_out_sharding(75)) draft.set_out_sharding(type.shape);
  return type.rank();
}

void draw_iota(Draft& draft) {
  draft.op.params.set("dtype", draw_dtype(draft.random, DTypes::Real));
  const int64_t shards = draft.random.pick({1, draft.mesh().size()});
  draft.op.params.set("size", shards * draft.random.between(0, 8));
}

void draw_broadcasted_iota(Draft& draft) {
  const int rank = draw_result(draft, DTypes::Real, 1);
  draft.op.params.set("dimension", draft.random.below(rank));
}

void draw_full(Draft& draft) {
  draw_result(draft, DTypes::Any, 0);
  const DType dtype = draft.op.params.get<DType>("dtype");
  double value = dtype == DType::Bool ? draft.random.below(2) : draft.random.pick({1, 0, 2, 7});
  if (includes(DTypes::Signed, dtype) && draft.random.percent(30)) value = -value - 1;
  draft.op.params.set("fill_value", value);
}

Growth iota_growth(const Site& site) {
  const int64_t size = site.out().size(site.params().get_or<int64_t>("dimension", 0));
  return {.constant = static_cast<double>(size)};
}

Growth full_growth(const Site& site) {
  return {.constant = std::abs(site.params().get<double>("fill_value"))};
}

void describe_iota(const Site& site, Traits& traits) {
  traits.add("counted", true, site.out().sharded(site.params().get<int64_t>("dimension")));
}

void drop_iota_dim(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "dimension", dropped.result);
}

void refit_size(Op& op, const Refit& refit) {
  if (!refit.result.empty()) op.params.set("size", refit.result[0]);
}

void refit_shape(Op& op, const Refit& refit) { op.params.set("shape", refit.result); }

const OpGenerators::Add kIota(
    {"iota"}, {.draw = draw_iota, .weight = 1, .growth = iota_growth, .refit = refit_size});
const OpGenerators::Add kBroadcastedIota({"broadcasted_iota"}, {.draw = draw_broadcasted_iota,
                                                                .weight = 1,
                                                                .growth = iota_growth,
                                                                .dim_traits = {"counted"},
                                                                .describe = describe_iota,
                                                                .drop_dim = drop_iota_dim,
                                                                .refit = refit_shape});
const OpGenerators::Add kFull(
    {"full"}, {.draw = draw_full, .weight = 1, .growth = full_growth, .refit = refit_shape});

}  // namespace
}  // namespace shardcheck::gen
