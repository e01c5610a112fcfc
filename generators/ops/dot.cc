#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

// Shards the dimensions `free` of the other operand over axes that `x` leaves unused.
void draw_free_dims(Draft& draft, const ArrayType& x, const Dims& free, ArrayType& other) {
  for (const int64_t dim : free) other.shape[dim] = draft.random.pick({2, 1, 3, 4});
  for (const MeshAxis& axis : x.mesh.axes()) {
    if (free.empty() || uses_axis(x.spec, axis.name) || !draft.random.percent(55)) continue;
    const int64_t dim = draft.random.pick(free);
    if (other.spec.dims[dim].empty()) other.shape[dim] = draft.random.between(1, 2);
    other.shape[dim] *= axis.size;
    other.spec.dims[dim].push_back(axis.name);
  }
}

void draw_dot(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({DTypes::Numeric, 1, 4});
  const int contracting = std::min(random.pick({1, 1, 1, 1, 1, 2, 2, 0}), x.rank());
  const int batch = draft.style.careless ? random.below(3) : random.pick({0, 0, 0, 1, 1, 2});
  const int paired = std::min(contracting + batch, x.rank());
  const int free_count = x.rank() - paired > 2 ? random.pick({1, 0}) : random.pick({1, 1, 1, 0, 2});
  const Dims x_order = random.permutation(x.rank());
  const Dims y_order = random.permutation(paired + free_count);

  ArrayType y = replicated_type(x.dtype, Dims(y_order.size()));
  DotDims dims;
  Axes summed;
  const bool contracts_shards = random.percent(75);
  for (int i = 0; i < paired; ++i) {
    const Axes& axes = x.spec.dims[x_order[i]];
    (i < contracting ? dims.lhs_contracting : dims.lhs_batch).push_back(x_order[i]);
    (i < contracting ? dims.rhs_contracting : dims.rhs_batch).push_back(y_order[i]);
    y.shape[y_order[i]] = x.shape[x_order[i]];
    if (i >= contracting || contracts_shards) y.spec.dims[y_order[i]] = axes;
    if (i < contracting && contracts_shards) summed.append_range(axes);
  }
  draw_free_dims(draft, x, {y_order.begin() + paired, y_order.end()}, y);
  draft.add_operand_like(y);

  if (random.percent(35)) {
    std::swap(draft.op.in[0], draft.op.in[1]);
    dims = {dims.rhs_contracting, dims.lhs_contracting, dims.rhs_batch, dims.lhs_batch};
  }
  draft.op.params.set("dimension_numbers", dims);
  // A contraction that is sharded on both sides must say where its sum goes.
  if (!draft.wants_out_sharding(summed.empty() ? 25 : 100)) return;
  draft.set_out_sharding(draft.result_shapes().front().shape, random.percent(40) ? summed : Axes{});
}

const DotDims& dims_of(const Site& site) { return site.params().get<DotDims>("dimension_numbers"); }

void link_dot(const Site& site, Links& links) {
  const DotDims& dims = dims_of(site);
  const Value& lhs = site.in(0);
  const Value& rhs = site.in(1);
  for (size_t i = 0; i < dims.lhs_contracting.size(); ++i) {
    links.join(lhs, dims.lhs_contracting[i], rhs, dims.rhs_contracting[i]);
  }
  size_t next = 0;
  for (; next < dims.lhs_batch.size(); ++next) {
    links.join(lhs, dims.lhs_batch[next], site.out(), next);
    links.join(rhs, dims.rhs_batch[next], site.out(), next);
  }
  for (const int64_t dim : other_dims(lhs.rank(), dims.lhs_batch, dims.lhs_contracting))
    links.join(lhs, dim, site.out(), next++);
  for (const int64_t dim : other_dims(rhs.rank(), dims.rhs_batch, dims.rhs_contracting))
    links.join(rhs, dim, site.out(), next++);
}

Growth dot_growth(const Site& site) {
  const int64_t terms = element_count(sizes_at(site.in().shape(), dims_of(site).lhs_contracting));
  return {Growth::Of::Product, static_cast<double>(terms)};
}

void describe_dot(const Site& site, Traits& traits) {
  const DotDims& dims = dims_of(site);
  const auto add = [&](std::string_view trait, const Dims& lhs_dims, const Dims& rhs_dims) {
    for (size_t i = 0; i < lhs_dims.size(); ++i) {
      traits.add(trait, true, site.in(0).sharded(lhs_dims[i]) || site.in(1).sharded(rhs_dims[i]));
    }
  };
  add("contracting", dims.lhs_contracting, dims.rhs_contracting);
  add("batch", dims.lhs_batch, dims.rhs_batch);
  traits.add("two-contractions", dims.lhs_contracting.size() > 1);
}

void drop_dot_dim(Op& op, const DroppedDims& dropped) {
  DotDims dims = op.params.get<DotDims>("dimension_numbers");
  erase_dim(dims.lhs_contracting, dropped.operands[0]);
  erase_dim(dims.lhs_batch, dropped.operands[0]);
  erase_dim(dims.rhs_contracting, dropped.operands[1]);
  erase_dim(dims.rhs_batch, dropped.operands[1]);
  op.params.set("dimension_numbers", std::move(dims));
}

const OpGenerators::Add kDot({"dot_general"}, {.draw = draw_dot,
                                               .weight = 6,
                                               .link = link_dot,
                                               .growth = dot_growth,
                                               .traits = {"two-contractions"},
                                               .dim_traits = {"contracting", "batch"},
                                               .describe = describe_dot,
                                               .drop_dim = drop_dot_dim});

}  // namespace
}  // namespace shardcheck::gen
