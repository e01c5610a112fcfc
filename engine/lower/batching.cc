// The ops whose parameters need only make room for the leading dimensions.
#include "engine/lower/batching.h"

namespace shardcheck::lower {

Vars Batch::operands() const {
  Vars expanded;
  for (size_t i = 0; i < in.size(); ++i) expanded.push_back(operand(i));
  return expanded;
}

namespace {

// These three pass over a parameter that is absent.
void prepend(Params& params, std::string_view name, const Dims& first) {
  if (const Dims* values = params.find<Dims>(name)) params.set(name, joined(first, *values));
}

void prepend_rows(Params& params, std::string_view name, int count, const Dims& row) {
  if (const auto* rows = params.find<DimsList>(name)) {
    DimsList all(count, row);
    all.insert(all.end(), rows->begin(), rows->end());
    params.set(name, std::move(all));
  }
}

void shift(Params& params, std::string_view name, int by) {
  if (const Dims* dims = params.find<Dims>(name)) params.set(name, shifted(*dims, by));
  if (const auto* dim = params.find<int64_t>(name)) params.set(name, *dim + by);
}

// A parameter's name says how it changes, whichever op has it.
Params batched_params(const Batch& batch) {
  Params params = batch.op.params;
  const int lead = batch.lead();
  for (const char* name : {"axes", "axis", "dimension", "dimensions"}) shift(params, name, lead);
  for (const char* name : {"permutation", "broadcast_dimensions"}) {
    shift(params, name, lead);
    prepend(params, name, dim_range(0, lead));
  }
  for (const char* name : {"shape", "new_sizes", "limit_indices"}) {
    prepend(params, name, batch.sizes());
  }
  for (const char* name :
       {"strides", "window_dimensions", "window_strides", "base_dilation", "window_dilation"}) {
    prepend(params, name, Dims(lead, 1));
  }
  prepend(params, "start_indices", Dims(lead));
  prepend_rows(params, "padding", lead, Dims(2));
  prepend_rows(params, "padding_config", lead, Dims(3));
  return params;
}

Vars plain(const Batch& batch) { return batch.emit(batched_params(batch)); }

// A scalar of the body has leading dimensions now, so it no longer stretches by itself.
Var stretched(const Batch& batch, size_t index) {
  const Var x = batch.operand(index);
  if (batch.trace.rank(x) > batch.lead()) return x;
  return batch.trace.broadcast(x, joined(batch.sizes(), batch.result_shape),
                               dim_range(0, batch.lead()));
}

Vars elementwise(const Batch& batch) {
  Vars operands;
  for (size_t i = 0; i < batch.in.size(); ++i) operands.push_back(stretched(batch, i));
  return batch.trace.emit_all(batch.op.name, std::move(operands), batch.op.params);
}

Vars pad(const Batch& batch) {
  Trace& trace = batch.trace;
  const Params params = batched_params(batch);
  const Var x = batch.operand();
  if (batch.in[1].levels.empty()) return trace.emit_all("pad", {x, batch.in[1].var}, params);
  const auto& config = params.get<DimsList>("padding_config");
  const Var is_padding = trace.pad(trace.convert(trace.zeros_like(x), DType::Bool), 1, config);
  return {trace.select(is_padding, trace.pad(x, 0, config), stretched(batch, 1))};
}

Vars sharding_constraint(const Batch& batch) {
  auto spec = batch.op.params.get<PartitionSpec>("sharding");
  spec.dims.insert(spec.dims.begin(), batch.lead(), Axes());
  return batch.emit(Params().set("sharding", std::move(spec)));
}

// The result's type does the moving. A real reshard would also gather a batch over auto axes.
Vars retype(const Batch& batch) { return {batch.in[0].var}; }

const OpBatchers::Add kPlain({"neg",
                              "abs",
                              "convert_element_type",
                              "broadcast_in_dim",
                              "reshape",
                              "transpose",
                              "squeeze",
                              "rev",
                              "slice",
                              "split",
                              "concatenate",
                              "reduce_sum",
                              "reduce_max",
                              "reduce_min",
                              "argmax",
                              "cumsum",
                              "cummax",
                              "sort",
                              "top_k",
                              "reduce_window",
                              "select_and_scatter_add",
                              "fft"},
                             {plain});
const OpBatchers::Add kElementwise({"add", "sub", "mul", "max", "min", "eq", "lt", "select_n",
                                    "clamp"},
                                   {elementwise});
const OpBatchers::Add kPad({"pad"}, {pad});
const OpBatchers::Add kConstraint({"sharding_constraint"}, {sharding_constraint});
const OpBatchers::Add kRetype({"reshard", "mesh_cast"}, {retype});

}  // namespace
}  // namespace shardcheck::lower
