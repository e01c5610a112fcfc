// The ops that can share an operand between examples, without a copy of it for each.
#include "engine/lower/batching.h"
#include "spec/lists.h"
#include "spec/ops/window.h"

namespace shardcheck::lower {
namespace {

// A level of both operands is a batch dimension, and any other is a free one.
Vars dot_general(const Batch& batch) {
  const Mapped& lhs = batch.in[0];
  const Mapped& rhs = batch.in[1];
  const auto& dims = batch.op.params.get<DotDims>("dimension_numbers");
  const Dims lhs_only = without(lhs.levels, rhs.levels);
  const Dims rhs_only = without(rhs.levels, lhs.levels);
  const Dims both = without(lhs.levels, lhs_only);
  const DotDims batched{
      shifted(dims.lhs_contracting, lhs.lead()), shifted(dims.rhs_contracting, rhs.lead()),
      joined(level_places(lhs.levels, both), shifted(dims.lhs_batch, lhs.lead())),
      joined(level_places(rhs.levels, both), shifted(dims.rhs_batch, rhs.lead()))};
  const Var product = batch.trace.emit("dot_general", {lhs.var, rhs.var},
                                       Params().set("dimension_numbers", batched));

  // The product's dimensions, numbered so that the levels sort first.
  const int64_t first = batch.levels.stack.size();
  const int64_t lhs_free = first + dims.lhs_batch.size();
  const int64_t rhs_free =
      first + batch.trace.rank(lhs.var) - lhs.lead() - dims.lhs_contracting.size();
  Dims order = joined(both, dim_range(first, lhs_free));
  order = joined(joined(order, lhs_only), dim_range(lhs_free, rhs_free));
  order = joined(joined(order, rhs_only), dim_range(rhs_free, first + batch.result_shape.size()));
  return {batch.trace.transpose(product, sorting_order(order))};
}

// Examples that share a kernel lengthen the batch. Otherwise each has groups of its own.
Vars convolution(const Batch& batch) {
  Levels& levels = batch.levels;
  const Mapped& lhs = batch.in[0];
  const Mapped& rhs = batch.in[1];
  const ConvDims dims = conv_dims(batch.op, levels.inner_shape(lhs), levels.inner_shape(rhs));
  const auto convolve = [&](Var input, Var kernel, Params params, int64_t split_dim) {
    const Var joined = batch.trace.emit(batch.op.name, {input, kernel}, std::move(params));
    return Vars{levels.split({joined}, batch.all, split_dim).var};
  };
  Params params = batch.op.params;
  if (rhs.levels.empty() && dims.batch_groups == 1) {
    return convolve(levels.join(lhs, batch.all, dims.lhs_batch).var, rhs.var, params,
                    dims.out_batch);
  }
  const bool by_batch = dims.batch_groups > 1;
  params.set(by_batch ? "batch_group_count" : "feature_group_count",
             dims.batch_groups * dims.feature_groups * element_count(batch.sizes()));
  const Var input = levels.join(lhs, batch.all, by_batch ? dims.lhs_batch : dims.lhs_feature).var;
  const Var kernel = levels.join(rhs, batch.all, dims.rhs_out_feature).var;
  return convolve(input, kernel, params, dims.out_feature);
}

// For indices and slices with `lead` leading dimensions, of which the operand has those at
// `places`.
IndexDims batched_dims(const IndexDims& dims, int lead, const Dims& places) {
  const int operand_lead = places.size();
  return {shifted(dims.window, lead), shifted(dims.collapsed, operand_lead),
          shifted(dims.index_map, operand_lead),
          joined(dim_range(0, operand_lead), shifted(dims.operand_batching, operand_lead)),
          joined(places, shifted(dims.indices_batching, lead))};
}

Vars gather_with(const Batch& batch, const IndexDims& dims, Var indices) {
  const Mapped& x = batch.in[0];
  Params params;
  params.set("dimension_numbers",
             batched_dims(dims, batch.lead(), level_places(batch.all, x.levels)));
  params.set("slice_sizes", joined(Dims(x.lead(), 1), batch.op.params.get<Dims>("slice_sizes")));
  return batch.trace.emit_all("gather", {x.var, indices}, std::move(params));
}

Vars gather(const Batch& batch) {
  return gather_with(batch, batch.op.params.get<IndexDims>("dimension_numbers"), batch.operand(1));
}

Vars scatter(const Batch& batch) {
  Params params = batch.op.params;
  const auto& dims = batch.op.params.get<IndexDims>("dimension_numbers");
  return batch.emit(params.set("dimension_numbers",
                               batched_dims(dims, batch.lead(), dim_range(0, batch.lead()))));
}

// The scalar starts from operand `first` on, as one index vector for each example.
Var index_vectors(const Batch& batch, size_t first) {
  Vars components;
  for (size_t i = first; i < batch.in.size(); ++i) {
    components.push_back(batch.levels.reshape({batch.operand(i), batch.all}, {1}).var);
  }
  return batch.trace.concatenate(std::move(components), batch.lead());
}

IndexDims one_window(const Batch& batch) {
  const Dims every = dim_range(0, batch.result_shape.size());
  return {.window = every, .index_map = every};
}

Vars dynamic_slice(const Batch& batch) {
  if (batch.result_shape.empty()) return {batch.operand()};
  return gather_with(batch, one_window(batch), index_vectors(batch, 1));
}

Vars dynamic_update_slice(const Batch& batch) {
  if (batch.result_shape.empty()) return {batch.operand(1)};
  Params params;
  params.set("dimension_numbers",
             batched_dims(one_window(batch), batch.lead(), dim_range(0, batch.lead())));
  return batch.trace.emit_all("scatter",
                              {batch.operand(), index_vectors(batch, 2), batch.operand(1)},
                              params.set("mode", std::string("clip")));
}

const OpBatchers::Add kDot({"dot_general"}, {dot_general});
const OpBatchers::Add kConvolution({"conv_general_dilated"}, {convolution});
const OpBatchers::Add kGather({"gather"}, {gather});
const OpBatchers::Add kScatter({"scatter", "scatter_add"}, {scatter});
const OpBatchers::Add kDynamicSlice({"dynamic_slice"}, {dynamic_slice});
const OpBatchers::Add kDynamicUpdateSlice({"dynamic_update_slice"}, {dynamic_update_slice});

}  // namespace
}  // namespace shardcheck::lower
