// Ops that move elements to places known in advance.
#include "engine/lower/backward.h"
#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck::lower {
namespace {

// The cotangent then takes its operand's type, which is the move back.
Var placement(const Backward& back, size_t) { return back.cotangent(); }

Var reshape(const Backward& back, size_t) {
  return back.trace.reshape(back.cotangent(), back.shape());
}

Var squeeze(const Backward& back, size_t) {
  const Dims kept = other_dims(back.shape().size(), back.param<Dims>("dimensions"));
  return back.trace.broadcast(back.cotangent(), back.shape(), kept);
}

Var transpose(const Backward& back, size_t) {
  return back.trace.transpose(back.cotangent(), sorting_order(back.param<Dims>("permutation")));
}

Var rev(const Backward& back, size_t) {
  return back.trace.emit("rev", {back.cotangent()}, back.step.op.params);
}

Var broadcast_in_dim(const Backward& back, size_t) {
  const Dims& targets = back.param<Dims>("broadcast_dimensions");
  const Dims& wide = back.trace.shape(back.out());
  Dims kept;
  for (const int64_t dim : sorting_order(targets)) {
    if (back.shape()[dim] == wide[targets[dim]]) kept.push_back(dim);
  }
  const Var sum =
      back.trace.sum(back.cotangent(), other_dims(wide.size(), sizes_at(targets, kept)));
  return back.trace.broadcast(sum, back.shape(), kept);
}

Var slice(const Backward& back, size_t) {
  const Dims& starts = back.param<Dims>("start_indices");
  const Dims strides = schema::steps_param(back.step.op, "strides", starts.size());
  DimsList config;
  for (size_t dim = 0; dim < starts.size(); ++dim) {
    const int64_t span = schema::dilated_size(back.trace.shape(back.out())[dim], strides[dim]);
    config.push_back({starts[dim], back.shape()[dim] - starts[dim] - span, strides[dim] - 1});
  }
  return back.trace.pad(back.cotangent(), 0, std::move(config));
}

Var pad(const Backward& back, size_t operand) {
  Trace& trace = back.trace;
  const auto& config = back.param<DimsList>("padding_config");
  if (operand == 0) return unpadded(trace, back.cotangent(), config);
  const Var is_padding =
      trace.pad(trace.convert(trace.zeros_like(back.in()), DType::Bool), 1, config);
  return trace.sum(back.where(is_padding, back.cotangent()), dim_range(0, config.size()));
}

Var concatenate(const Backward& back, size_t operand) {
  const int64_t dim = back.param<int64_t>("dimension");
  int64_t begin = 0;
  for (size_t i = 0; i < operand; ++i) begin += back.shape(i)[dim];
  return back.trace.slice_dim(back.cotangent(), dim, {begin, begin + back.shape(operand)[dim]});
}

Var split(const Backward& back, size_t) {
  return back.trace.concatenate(back.cotangents, back.param<int64_t>("axis"));
}

Var ppermute(const Backward& back, size_t) {
  DimsList pairs = back.param<DimsList>("perm");
  for (Dims& pair : pairs) std::swap(pair[0], pair[1]);
  Params params = back.step.op.params;
  return back.trace.emit("ppermute", {back.cotangent()}, params.set("perm", std::move(pairs)));
}

const OpTransposes::Add kPlacement({"reshard", "mesh_cast", "sharding_constraint"}, {placement});
const OpTransposes::Add kReshape({"reshape"}, {reshape});
const OpTransposes::Add kSqueeze({"squeeze"}, {squeeze});
const OpTransposes::Add kTranspose({"transpose"}, {transpose});
const OpTransposes::Add kRev({"rev"}, {rev});
const OpTransposes::Add kBroadcast({"broadcast_in_dim"}, {broadcast_in_dim});
const OpTransposes::Add kSlice({"slice"}, {slice});
const OpTransposes::Add kPad({"pad"}, {pad});
const OpTransposes::Add kConcatenate({"concatenate"}, {concatenate});
const OpTransposes::Add kSplit({"split"}, {split});
const OpTransposes::Add kPpermute({"ppermute"}, {ppermute});

}  // namespace

Var unpadded(Trace& trace, Var x, const DimsList& config) {
  DimsList edges;
  Dims strides;
  for (const Dims& entry : config) {
    edges.push_back({-entry[0], -entry[1], 0});
    strides.push_back(entry[2] + 1);
  }
  const Var dilated = trace.pad(x, 0, std::move(edges));
  if (strides == Dims(strides.size(), 1)) return dilated;
  return trace.slice(dilated, Dims(strides.size()), trace.shape(dilated), strides);
}

}  // namespace shardcheck::lower
