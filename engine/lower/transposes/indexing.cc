// Ops that find their windows at run time. Reading and adding are each other's transposes.
#include "spec/ops/indexing.h"

#include "engine/lower/backward.h"

namespace shardcheck::lower {
namespace {

Vars with_starts(const Backward& back, Vars operands) {
  operands.insert(operands.end(), back.step.in.end() - back.shape().size(), back.step.in.end());
  return operands;
}

Var dynamic_slice(const Backward& back, size_t) {
  return back.trace.emit("dynamic_update_slice",
                         with_starts(back, {back.trace.zeros_like(back.in()), back.cotangent()}));
}

Var dynamic_update_slice(const Backward& back, size_t operand) {
  if (operand == 1) {
    return back.trace.emit("dynamic_slice", with_starts(back, {back.cotangent()}),
                           Params().set("slice_sizes", back.shape(1)));
  }
  return back.trace.emit("dynamic_update_slice",
                         with_starts(back, {back.cotangent(), back.trace.zeros_like(back.in(1))}));
}

Var gather(const Backward& back, size_t) {
  Params params;
  params.set("dimension_numbers", back.param<IndexDims>("dimension_numbers"));
  return back.trace.emit("scatter_add",
                         {back.trace.zeros_like(back.in()), back.in(1), back.cotangent()},
                         params.set("mode", std::string("clip")));
}

// For each element of the updates, whether its window lies within the operand.
Var fitting_windows(const Backward& back, const IndexRoles& roles) {
  Trace& trace = back.trace;
  const int64_t last = back.shape(1).size() - 1;
  const Var starts = trace.convert(back.in(1), DType::I64);
  Vars fits = {trace.full(DType::Bool, joined(erased(back.shape(1), last), {1}), 1)};
  for (size_t dim = 0; dim < roles.operand.size(); ++dim) {
    const IndexedDim& role = roles.operand[dim];
    if (role.component < 0) continue;
    const Var start = trace.slice_dim(starts, last, {role.component, role.component + 1});
    const Var limit = trace.full(DType::I64, {}, back.shape()[dim] - role.slice_size);
    const Var clamped = trace.emit("clamp", {trace.full(DType::I64, {}, 0), start, limit});
    fits.push_back(trace.emit("eq", {start, clamped}));
  }
  const Var all_fit = trace.emit("reduce_min", {trace.concatenate(std::move(fits), last)},
                                 Params().set("axes", Dims{last}));
  return trace.broadcast(all_fit, back.shape(2), roles.batch_dims);
}

Var updates_cotangent(const Backward& back) {
  const IndexRoles roles = index_roles(back.step.op, back.shape(), back.shape(2));
  Dims sizes;
  for (const IndexedDim& role : roles.operand) sizes.push_back(role.slice_size);
  Params params;
  params.set("dimension_numbers", back.param<IndexDims>("dimension_numbers"));
  const Var gathered = back.trace.emit("gather", {back.cotangent(), back.in(1)},
                                       params.set("slice_sizes", std::move(sizes)));
  if (back.param<std::string>("mode") == "clip") return gathered;
  return back.where(fitting_windows(back, roles), gathered);
}

Var scatter_add(const Backward& back, size_t operand) {
  return operand == 0 ? back.cotangent() : updates_cotangent(back);
}

Var scatter(const Backward& back, size_t operand) {
  if (operand == 2) return updates_cotangent(back);
  return back.trace.emit("scatter",
                         {back.cotangent(), back.in(1), back.trace.zeros_like(back.in(2))},
                         back.step.op.params);
}

const OpTransposes::Add kDynamicSlice({"dynamic_slice"}, {dynamic_slice});
const OpTransposes::Add kDynamicUpdateSlice({"dynamic_update_slice"}, {dynamic_update_slice});
const OpTransposes::Add kGather({"gather"}, {gather});
const OpTransposes::Add kScatterAdd({"scatter_add"}, {scatter_add});
const OpTransposes::Add kScatter({"scatter"}, {scatter});

}  // namespace
}  // namespace shardcheck::lower
