// Ops that combine or order the elements along dimensions.
#include "engine/lower/backward.h"
#include "spec/ops/dims.h"

namespace shardcheck::lower {
namespace {

Var spread(const Backward& back, Var reduced) {
  const Dims kept = other_dims(back.shape().size(), back.param<Dims>("axes"));
  const ArrayType& type = back.trace.type(back.in());
  return back.trace.pin(back.trace.broadcast(reduced, back.shape(), kept), {type.spec.dims},
                        type.mesh);
}

Var reduce_sum(const Backward& back, size_t) {
  const Dims kept = other_dims(back.shape().size(), back.param<Dims>("axes"));
  return back.trace.broadcast(back.cotangent(), back.shape(), kept);
}

// The first of equal extremes takes all.
Var reduce_extremum(const Backward& back, size_t) {
  Trace& trace = back.trace;
  const Dims& axes = back.param<Dims>("axes");
  const Dims sizes = sizes_at(back.shape(), axes);
  const int64_t count = element_count(sizes);
  const Var places =
      trace.broadcast(trace.reshape(trace.indices({count}, 0), sizes), back.shape(), axes);
  const Var is_extreme = trace.emit("eq", {back.in(), spread(back, back.out())});
  const Var candidates =
      trace.select(is_extreme, trace.full(DType::I64, back.shape(), count), places);
  const Var first = trace.emit("reduce_min", {candidates}, Params().set("axes", axes));
  return back.where(trace.emit("eq", {places, spread(back, first)}),
                    spread(back, back.cotangent()));
}

Var cumsum(const Backward& back, size_t) {
  Params params = back.step.op.params;
  params.set("reverse", !params.get_or("reverse", false));
  return back.trace.emit("cumsum", {back.cotangent()}, std::move(params));
}

// Adds each element of the result's cotangent to the operand's, at the index along `axis` that
// `sources` holds for it.
Var send_back(const Backward& back, size_t operand, Var sources, int64_t axis) {
  Trace& trace = back.trace;
  const Dims others = other_dims(trace.rank(sources), {axis});
  const Var indices = trace.broadcast(sources, joined(trace.shape(sources), {1}),
                                      dim_range(0, trace.rank(sources)));
  Params params;
  params.set("dimension_numbers", IndexDims{{}, {axis}, {axis}, others, others});
  return trace.emit("scatter_add",
                    {trace.zeros_like(back.in(operand)), indices, back.cotangents[operand]},
                    params.set("mode", std::string("clip")));
}

// A running maximum comes from the latest element that equals it.
Var cummax(const Backward& back, size_t) {
  Trace& trace = back.trace;
  const int64_t axis = back.param<int64_t>("axis");
  const bool reverse = back.step.op.params.get_or("reverse", false);
  const auto in_scan_order = [&](Var places) {
    if (!reverse) return places;
    return trace.emit("sub", {trace.full(DType::I64, {}, back.shape()[axis] - 1), places});
  };
  const Var records = back.where(trace.emit("eq", {back.in(), back.out()}),
                                 in_scan_order(trace.indices(back.shape(), axis)));
  const Var latest = trace.emit("cummax", {records}, back.step.op.params);
  return send_back(back, 0, in_scan_order(latest), axis);
}

// Sorts the indices too, by the last key and then by the first.
Var sort(const Backward& back, size_t operand) {
  const int64_t dim = back.param<int64_t>("dimension");
  const auto ordered_by = [&](Var key, Var values) {
    Params params = back.step.op.params;
    return back.trace.emit_all("sort", {key, values}, params.set("num_keys", int64_t{1}))[1];
  };
  Var key = back.in(0);
  Var sources = back.trace.indices(back.shape(), dim);
  if (back.param<int64_t>("num_keys") == 2) {
    key = ordered_by(back.in(1), key);
    sources = ordered_by(back.in(1), sources);
  }
  return send_back(back, operand, ordered_by(key, sources), dim);
}

Var top_k(const Backward& back, size_t) {
  return send_back(back, 0, back.out(1), back.shape().size() - 1);
}

const OpTransposes::Add kReduceSum({"reduce_sum"}, {reduce_sum});
const OpTransposes::Add kReduceExtremum({"reduce_max", "reduce_min"}, {reduce_extremum});
const OpTransposes::Add kCumsum({"cumsum"}, {cumsum});
const OpTransposes::Add kCummax({"cummax"}, {cummax});
const OpTransposes::Add kSort({"sort"}, {sort});
const OpTransposes::Add kTopK({"top_k"}, {top_k});

}  // namespace
}  // namespace shardcheck::lower
