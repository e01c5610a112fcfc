#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

Dims draw_reduced_dims(Draft& draft, const ArrayType& x) {
  Random& random = draft.random;
  if (x.rank() == 0 || random.percent(4)) return {};
  return random.subset(x.rank(), random.percent(65) ? 1 : random.between(1, x.rank()));
}

void draw_sum(Draft& draft) {
  const ArrayType& x = draft.add_subject({DTypes::Numeric});
  const Dims axes = draw_reduced_dims(draft, x);
  draft.op.params.set("axes", axes);
  if (!draft.wants_out_sharding(45)) return;
  Axes unreduced = x.spec.unreduced;
  if (draft.random.percent(60)) {
    for (const int64_t dim : axes) {
      unreduced.insert(unreduced.end(), x.spec.dims[dim].begin(), x.spec.dims[dim].end());
    }
  }
  draft.set_out_sharding(sizes_at(x.shape, other_dims(x.rank(), axes)), unreduced);
}

void draw_extremum(Draft& draft) {
  const ArrayType& x = draft.add_subject({DTypes::Ordered});
  Dims axes = draw_reduced_dims(draft, x);
  // JAX has no maximum of nothing.
  std::erase_if(axes, [&](int64_t dim) { return x.shape[dim] == 0; });
  draft.op.params.set("axes", std::move(axes));
}

void draw_argmax(Draft& draft) {
  const ArrayType& x = draft.add_subject({.dtypes = DTypes::Real, .min_rank = 1, .filled = true});
  draft.op.params.set("axis", draft.random.below(x.rank()));
  draft.op.params.set("index_dtype", draw_index_dtype(draft.random));
}

Dims reduced_dims(const Site& site) {
  const Dims* axes = site.params().find<Dims>("axes");
  return axes != nullptr ? *axes : Dims{site.params().get<int64_t>("axis")};
}

double term_count(const Site& site) {
  return static_cast<double>(element_count(sizes_at(site.in().shape(), reduced_dims(site))));
}

Growth sum_growth(const Site& site) { return {.terms = term_count(site)}; }
Growth position_growth(const Site& site) {
  return {.of = Growth::Of::Nothing, .constant = term_count(site)};
}

void link_reduction(const Site& site, Links& links) {
  link_remaining(site, reduced_dims(site), links);
}

void describe_axes(const Site& site, Traits& traits) {
  for (const int64_t dim : reduced_dims(site)) traits.add("along", true, site.in().sharded(dim));
}

void drop_from_axes(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "axes", dropped.operands[0]);
}
void drop_beside_axis(Op& op, const DroppedDims& dropped) {
  erase_dim(op, "axis", dropped.operands[0]);
}

template <DTypes kDTypes>
void draw_cumulative(Draft& draft) {
  const ArrayType& x = draft.add_subject({kDTypes, 1});
  draft.op.params.set("axis", draw_whole_dim(draft, x)).set("reverse", draft.random.percent(35));
}

void describe_cumulative(const Site& site, Traits& traits) {
  const bool sharded = site.sharded(site.params().get<int64_t>("axis"));
  traits.add("along", true, sharded);
  traits.add("reverse", site.params().get_or("reverse", false), sharded);
}

OpGenerator reduction(void (*draw)(Draft&), Growth (*growth)(const Site&), int weight) {
  return {.draw = draw,
          .weight = weight,
          .linear = draw == draw_sum,
          .link = link_reduction,
          .growth = growth,
          .dim_traits = {"along"},
          .describe = describe_axes,
          .drop_dim = draw == draw_argmax ? drop_beside_axis : drop_from_axes};
}

OpGenerator cumulative(void (*draw)(Draft&), Growth (*growth)(const Site&)) {
  return {.draw = draw,
          .growth = growth,
          .dim_traits = {"along", "reverse"},
          .describe = describe_cumulative,
          .tunable = {"reverse"},
          .drop_dim = drop_beside_axis};
}

const OpGenerators::Add kSum({"reduce_sum"}, reduction(draw_sum, sum_growth, 4));
const OpGenerators::Add kExtremum({"reduce_max", "reduce_min"},
                                  reduction(draw_extremum, nullptr, 1));
const OpGenerators::Add kArgmax({"argmax"}, reduction(draw_argmax, position_growth, 2));
const OpGenerators::Add kCumsum({"cumsum"},
                                cumulative(draw_cumulative<DTypes::Numeric>, sum_growth));
const OpGenerators::Add kCummax({"cummax"}, cumulative(draw_cumulative<DTypes::Real>, nullptr));

}  // namespace
}  // namespace shardcheck::gen
