// Ops that find their windows at run time. The operand stays where it is, and each device reads or
// writes the elements that it holds.
#include "spec/ops/indexing.h"

#include <algorithm>

#include "engine/kernels/indexing_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

using kernels::SlicePairing;

// How the slices (a gather's result or a scatter's updates) lie in the operand.
struct Slicing {
  IndexRoles roles;
  Dims operand_shape;
  int slices_rank;
  bool scalar_starts;  // an operand for each start, instead of one array of indices
  bool drop;

  // The dimension of the slices that has the same indices as this one of the operand, or kWhole.
  int64_t twin(int dim) const {
    const IndexedDim& role = roles.operand[dim];
    if (role.batching_dim >= 0) return roles.batch_dims[role.batching_dim];
    return role.window_dim >= 0 && role.slice_size == operand_shape[dim] ? role.window_dim : kWhole;
  }

  // The labels of an operand that holds starts, given those of the slices.
  Labels starts_labels(const Labels& slices_labels) const {
    if (scalar_starts) return {};
    Labels labels;
    for (const int64_t dim : roles.batch_dims) labels.push_back(slices_labels[dim]);
    labels.push_back(kWhole);
    return labels;
  }
};

Slicing dynamic_slicing(const Dims& operand_shape, const Dims& sizes) {
  Slicing slicing{{}, operand_shape, static_cast<int>(sizes.size()), true, false};
  for (int dim = 0; dim < slicing.slices_rank; ++dim) {
    slicing.roles.operand.push_back(
        {.slice_size = sizes[dim], .window_dim = dim, .component = dim});
  }
  return slicing;
}

Slicing indexed_slicing(const Op& op, const Dims& operand_shape, const Dims& slices_shape) {
  return {index_roles(op, operand_shape, slices_shape), operand_shape,
          static_cast<int>(slices_shape.size()), false,
          op.name != "gather" && op.params.get<std::string>("mode") == "drop"};
}

// `order` lists the dimensions of the slices, outermost loop first.
SlicePairing pair_up(const Slicing& slicing, const Dims& order, const View& slices,
                     const View& operand, std::span<const View> starts) {
  SlicePairing pairing;
  pairing.loop_count = slices.rank();
  pairing.rank = operand.rank();
  pairing.drop = slicing.drop;
  std::array<int, kMaxRank> loop_of{};
  for (int loop = 0; loop < slices.rank(); ++loop) {
    const int64_t dim = order[loop];
    loop_of[dim] = loop;
    pairing.loops[loop] = {slices.begin(dim), slices.size(dim), slices.strides[dim], 0};
  }
  const Dims& batch_dims = slicing.roles.batch_dims;
  for (size_t i = 0; i < batch_dims.size(); ++i) {
    pairing.loops[loop_of[batch_dims[i]]].starts_stride = starts[0].strides[i];
  }
  for (int dim = 0; dim < operand.rank(); ++dim) {
    const IndexedDim& role = slicing.roles.operand[dim];
    Elements start;
    if (role.component >= 0) {
      start = starts[slicing.scalar_starts ? role.component : 0].elements;
      if (!slicing.scalar_starts) start.data += role.component * byte_width(start.dtype);
    }
    const int64_t along = role.batching_dim >= 0 ? slicing.twin(dim) : role.window_dim;
    pairing.dims[dim] = {.starts = start,
                         .last_start = slicing.operand_shape[dim] - role.slice_size,
                         .loop = along >= 0 ? loop_of[along] : -1,
                         .begin = operand.begin(dim),
                         .end = operand.begin(dim) + operand.size(dim),
                         .stride = operand.strides[dim]};
  }
  return pairing;
}

// Puts the operands where their labels say.
std::vector<Tiled> align(const OpCall& call, const Alignment& alignment,
                         std::span<const Labelled> operands, size_t linear_count,
                         const Axes& kept) {
  std::vector<Tiled> aligned;
  for (size_t i = 0; i < operands.size(); ++i) {
    PartitionSpec spec = alignment.spec(operands[i].labels, i < linear_count ? kept : Axes());
    aligned.push_back(call.partitioner.reshard(call.in[i], std::move(spec)).tiled);
  }
  return aligned;
}

// Every device takes what it holds of each window, and the results add up.
std::vector<Value> gather_slices(const OpCall& call, const Slicing& slicing) {
  const Value& x = call.in[0];
  const Labels slices_labels = same_dims(slicing.slices_rank);
  std::vector<Labelled> operands = {{&x.spec, Labels(x.rank())}};
  for (int dim = 0; dim < x.rank(); ++dim) {
    const int64_t twin = slicing.twin(dim);
    operands[0].labels[dim] = twin != kWhole ? twin : slicing.slices_rank + dim;
  }
  for (const Value& starts : call.in.subspan(1)) {
    operands.push_back({&starts.spec, slicing.starts_labels(slices_labels)});
  }
  const Axes kept = call.kept_unreduced(x);
  const Alignment alignment(call.type(), operands, kept);
  const auto work = [slicing, slices_labels](const Local& local) {
    const View& out = local.out[0];
    const View& operand = local.in[0];
    local.fill(out, -0.0);  // adding it changes no number, not even a zero's sign
    const SlicePairing pairing = pair_up(slicing, slices_labels, out, operand, local.in.subspan(1));
    local.launch(kernels::GatherKernel{out.elements, operand.elements, pairing},
                 element_count(*out.box));
  };
  return call.finish(align(call, alignment, operands, 1, kept), call.plan(alignment), work);
}

// Updates can collide unless they differ in a dimension that has a twin, or there is one window.
// Those that can are applied in order, so that replicas agree.
void scatter_locally(const Local& local, const Slicing& slicing, const Labels& twins, bool adds) {
  const View& out = local.out[0];
  const View& updates = local.in[1];
  local.copy(out, local.in[0], *out.box);
  const int64_t count = element_count(*updates.box);
  if (count == 0) return;

  Dims order = same_dims(updates.rank());
  const auto colliding = std::partition(order.begin(), order.end(), [&](int64_t dim) {
    return slicing.scalar_starts || twins[dim] != kWhole;
  });
  std::sort(colliding, order.end());
  int64_t run_length = 1;
  for (auto dim = colliding; dim != order.end(); ++dim) run_length *= updates.size(*dim);
  const SlicePairing pairing = pair_up(slicing, order, updates, out, local.in.subspan(2));
  kernels::with_compute_type(out.dtype(), [&]<class T>(T) {
    local.launch(
        kernels::ScatterKernel<T>{out.elements, updates.elements, pairing, run_length, adds},
        count / run_length, run_length);
  });
}

// The operands are the array, the updates and then the starts. Every device sees each update that
// might land on its shard.
std::vector<Value> scatter_slices(const OpCall& call, const Slicing& slicing, bool adds) {
  const Value& x = call.in[0];
  Labels twins(slicing.slices_rank, kWhole);
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (slicing.twin(dim) != kWhole) twins[slicing.twin(dim)] = dim;
  }
  std::vector<Labelled> operands = {{&x.spec, same_dims(x.rank())}, {&call.in[1].spec, twins}};
  for (const Value& starts : call.in.subspan(2)) {
    operands.push_back({&starts.spec, slicing.starts_labels(twins)});
  }
  const Axes kept = call.kept_unreduced(call.in.first(2));
  const Alignment alignment(call.type(), operands, kept);
  return call.finish(
      align(call, alignment, operands, 2, kept), call.plan(alignment),
      [slicing, twins, adds](const Local& local) { scatter_locally(local, slicing, twins, adds); });
}

std::vector<Value> dynamic_slice(const OpCall& call) {
  return gather_slices(call, dynamic_slicing(call.in[0].shape, call.type().shape));
}

std::vector<Value> gather(const OpCall& call) {
  return gather_slices(call, indexed_slicing(call.op, call.in[0].shape, call.type().shape));
}

std::vector<Value> dynamic_update_slice(const OpCall& call) {
  return scatter_slices(call, dynamic_slicing(call.in[0].shape, call.in[1].shape), false);
}

template <bool kAdds>
std::vector<Value> scatter(const OpCall& call) {
  const std::array<Value, 3> updates_first = {call.in[0], call.in[2], call.in[1]};
  return scatter_slices({call.partitioner, call.op, updates_first, call.types},
                        indexed_slicing(call.op, call.in[0].shape, call.in[2].shape), kAdds);
}

const OpPartitions::Add kDynamicSlice({"dynamic_slice"}, {dynamic_slice});
const OpPartitions::Add kGather({"gather"}, {gather});
const OpPartitions::Add kDynamicUpdateSlice({"dynamic_update_slice"}, {dynamic_update_slice});
const OpPartitions::Add kScatter({"scatter"}, {scatter<false>});
const OpPartitions::Add kScatterAdd({"scatter_add"}, {scatter<true>});

}  // namespace
}  // namespace shardcheck::partition
