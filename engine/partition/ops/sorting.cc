// Each device sorts whole rows, so a sharded sort dimension is gathered first.
#include "engine/kernels/sort_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

using kernels::SortEntry;

struct Ordering {
  int64_t axis;
  int64_t key_count;
  bool descending;
};

// A result without an operand of its own gets the indices.
void sort_locally(const Local& local, Ordering ordering) {
  const int64_t axis = ordering.axis;
  const View& first = local.in[0];
  const int64_t length = first.size(axis);
  Loops<1> rows;
  for (int dim = 0; dim < first.rank(); ++dim) {
    if (dim != axis) rows.add(first.size(dim), {first.strides[dim]});
  }
  const int64_t count = rows.total() * length;
  const Buffer scratch = local.backend.allocate(2 * count * sizeof(SortEntry));
  auto* const entries = reinterpret_cast<SortEntry*>(scratch.get());
  for (int64_t key = ordering.key_count - 1; key >= 0; --key) {
    local.launch(kernels::SortKernel{entries, entries + count, local.in[key].elements, rows, length,
                                     first.strides[axis], key == ordering.key_count - 1,
                                     ordering.descending},
                 rows.total(), length);
  }

  Loops<3> loops;
  int64_t entry_stride = count;
  for (int dim = 0; dim < first.rank(); ++dim) {
    if (dim == axis) continue;
    entry_stride /= first.size(dim);
    loops.add(first.size(dim), {local.out[0].strides[dim], first.strides[dim], entry_stride});
  }
  loops.add(local.out[0].size(axis), {local.out[0].strides[axis], 0, 1});
  for (size_t i = 0; i < local.out.size(); ++i) {
    const Elements from = i < local.in.size() ? local.in[i].elements : Elements();
    local.launch(
        kernels::TakeSortedKernel{local.out[i].elements, from, entries, loops, first.strides[axis]},
        loops.total());
  }
}

std::vector<Value> sort_rows(const OpCall& call, Ordering ordering) {
  Partitioner& partitioner = call.partitioner;
  Labels labels = same_dims(call.type().rank());
  labels[ordering.axis] = kWhole;
  std::vector<Labelled> operands;
  for (const Value& x : call.in) operands.push_back({&x.spec, labels});
  const PartitionSpec spec = Alignment(call.type(), operands, {}).spec(labels);

  std::vector<Tiled> in;
  for (const Value& x : call.in) in.push_back(partitioner.reshard(x, spec).tiled);
  std::vector<Value> results;
  std::vector<Tiled> out;
  for (const ArrayType* type : call.types) {
    out.push_back(results.emplace_back(partitioner.plan(type->dtype, type->shape, spec)).tiled);
  }
  out = partitioner.schedule().compute(
      std::move(in), std::move(out),
      [ordering](const Local& local) { sort_locally(local, ordering); });
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].tiled = out[i];
    results[i] = partitioner.deliver(std::move(results[i]), *call.types[i]);
  }
  return results;
}

std::vector<Value> sort(const OpCall& call) {
  const Params& params = call.op.params;
  return sort_rows(call,
                   {params.get<int64_t>("dimension"), params.get<int64_t>("num_keys"), false});
}

std::vector<Value> top_k(const OpCall& call) {
  return sort_rows(call, {call.type().rank() - 1, 1, true});
}

const OpPartitions::Add kSort({"sort"}, {sort});
const OpPartitions::Add kTopK({"top_k"}, {top_k});

}  // namespace
}  // namespace shardcheck::partition
