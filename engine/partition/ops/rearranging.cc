// Ops whose every element comes from an affine function of its index.
#include <algorithm>

#include "engine/kernels/copy_kernel.h"
#include "engine/partition/partitioner.h"
#include "spec/ops/dims.h"

namespace shardcheck::partition {
namespace {

// The operand's index in one dimension is `start + step * i`, where i is the result's index in
// dimension `follows`, or 0 if that is kWhole.
struct Source {
  int64_t follows = kWhole;
  int64_t start = 0;
  int64_t step = 1;

  int64_t at(const Box& result) const {
    return follows == kWhole ? start : start + step * result[follows].begin;
  }
  Range reach(const Box& result) const {
    const int64_t first = at(result);
    const int64_t last = follows == kWhole ? first : first + step * (result[follows].size() - 1);
    return {std::min(first, last), std::max(first, last) + 1};
  }
};
using Sources = std::vector<Source>;

Sources unmoved(const Value& x) {
  Sources sources(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) sources[dim].follows = dim;
  return sources;
}

void copy_from(const Local& local, const Sources& sources) {
  const View& x = local.in[0];
  const View& out = local.out[0];
  int64_t first = x.origin;
  std::array<int64_t, kMaxRank> strides{};
  for (int dim = 0; dim < x.rank(); ++dim) {
    const Source& source = sources[dim];
    first += source.at(*out.box) * x.strides[dim];
    if (source.follows != kWhole && out.size(source.follows) > 1) {
      strides[source.follows] = source.step * x.strides[dim];
    }
  }
  Loops<2> loops({0, first});
  for (int dim = 0; dim < out.rank(); ++dim) {
    loops.add(out.size(dim), {out.strides[dim], strides[dim]});
  }
  local.launch(kernels::CopyKernel{out.elements, x.elements, loops}, loops.total());
}

Value rearrange(const OpCall& call, const ArrayType& type, Sources sources) {
  Partitioner& partitioner = call.partitioner;
  const Value& x = call.in[0];
  const Axes kept = call.kept_unreduced(x);
  Labelled operand{&x.spec, {}};
  for (const Source& source : sources) operand.labels.push_back(source.follows);
  Value result = call.plan_moved(type, {&operand, 1}, kept);

  const auto needed = [&](const Box& box) {
    Box reach(sources.size());
    for (size_t dim = 0; dim < sources.size(); ++dim) reach[dim] = sources[dim].reach(box);
    return reach;
  };
  const Tiled fetched = partitioner.fetch(x, result, needed, kept);
  const auto work = [sources = std::move(sources)](const Local& local) {
    copy_from(local, sources);
  };
  return partitioner.deliver(partitioner.compute({fetched}, std::move(result), work), type);
}

std::vector<Value> broadcast_in_dim(const OpCall& call) {
  const Value& x = call.in[0];
  const Dims& targets = call.op.params.get<Dims>("broadcast_dimensions");
  Sources sources(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (x.shape[dim] == call.type().shape[targets[dim]]) sources[dim].follows = targets[dim];
  }
  return {rearrange(call, call.type(), std::move(sources))};
}

// The result's dimensions are these of the operand's.
std::vector<Value> pick_dims(const OpCall& call, const Dims& picked) {
  Sources sources(call.in[0].rank());
  for (size_t i = 0; i < picked.size(); ++i) sources[picked[i]].follows = i;
  return {rearrange(call, call.type(), std::move(sources))};
}

std::vector<Value> transpose(const OpCall& call) {
  return pick_dims(call, call.op.params.get<Dims>("permutation"));
}

std::vector<Value> squeeze(const OpCall& call) {
  return pick_dims(call, other_dims(call.in[0].rank(), call.op.params.get<Dims>("dimensions")));
}

std::vector<Value> rev(const OpCall& call) {
  const Value& x = call.in[0];
  Sources sources = unmoved(x);
  for (const int64_t dim : call.op.params.get<Dims>("dimensions")) {
    sources[dim] = {dim, x.shape[dim] - 1, -1};
  }
  return {rearrange(call, call.type(), std::move(sources))};
}

std::vector<Value> slice(const OpCall& call) {
  const Dims& starts = call.op.params.get<Dims>("start_indices");
  const Dims* strides = call.op.params.find<Dims>("strides");
  Sources sources;
  for (int dim = 0; dim < call.in[0].rank(); ++dim) {
    sources.push_back({dim, starts[dim], strides != nullptr ? (*strides)[dim] : 1});
  }
  return {rearrange(call, call.type(), std::move(sources))};
}

std::vector<Value> split(const OpCall& call) {
  const int64_t axis = call.op.params.get<int64_t>("axis");
  Sources sources = unmoved(call.in[0]);
  std::vector<Value> pieces;
  for (const ArrayType* type : call.types) {
    pieces.push_back(rearrange(call, *type, sources));
    sources[axis].start += type->shape[axis];
  }
  return pieces;
}

const OpPartitions::Add kBroadcastInDim({"broadcast_in_dim"}, {broadcast_in_dim});
const OpPartitions::Add kTranspose({"transpose"}, {transpose});
const OpPartitions::Add kSqueeze({"squeeze"}, {squeeze});
const OpPartitions::Add kRev({"rev"}, {rev});
const OpPartitions::Add kSlice({"slice"}, {slice});
const OpPartitions::Add kSplit({"split"}, {split});

}  // namespace
}  // namespace shardcheck::partition
