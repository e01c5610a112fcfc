#include "engine/kernels/reduce_kernel.h"
#include "engine/partition/partitioner.h"
#include "engine/rules/axes.h"
#include "spec/lists.h"
#include "spec/ops/dims.h"

namespace shardcheck::partition {
namespace {

// Reduces all that the device holds of the named dimensions.
Schedule::Work reduce_locally(Reducer reducer, Dims axes) {
  return [reducer, axes = std::move(axes)](const Local& local) {
    const View& x = local.in[0];
    Loops<1> results;
    Loops<1> terms;
    for (int dim = 0; dim < x.rank(); ++dim) {
      (contains(axes, dim) ? terms : results).add(x.size(dim), {x.strides[dim]});
    }
    local.reduce(local.out[0], x, reducer, results, terms);
  };
}

PartitionSpec without_dims(const PartitionSpec& spec, const Dims& dropped) {
  PartitionSpec rest{{}, spec.unreduced};
  for (const int64_t dim : other_dims(spec.dims.size(), dropped))
    rest.dims.push_back(spec.dims[dim]);
  return rest;
}

// Each device reduces its own shard, and then the partial results combine.
template <Reducer kReducer>
std::vector<Value> reduce(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value x = kReducer == Reducer::Sum ? call.in[0] : partitioner.summed(call.in[0]);
  const Dims& axes = call.op.params.get<Dims>("axes");
  PartitionSpec spec = without_dims(x.spec, axes);
  for (const int64_t dim : axes) {
    spec.unreduced = joined_axes(partitioner.mesh(), spec.unreduced, x.spec.dims[dim]);
  }
  return call.finish({x.tiled}, partitioner.plan(x.dtype(), call.type().shape, std::move(spec)),
                     reduce_locally(kReducer, axes), kReducer);
}

// An array laid out as `x`, but with one index along `axis` for each block that `x` has there.
Value plan_per_block(Partitioner& partitioner, const Value& x, int64_t axis, DType dtype) {
  Dims shape = x.shape;
  shape[axis] = rules::block_count(partitioner.mesh(), x.spec.dims[axis]);
  return partitioner.plan(dtype, std::move(shape), x.spec);
}

// Takes values and, optionally, their indices. Gives indices and, optionally, their values.
Schedule::Work argmax_locally(int64_t axis) {
  return [axis](const Local& local) {
    const View& x = local.in[0];
    Loops<1> rows;
    for (int dim = 0; dim < x.rank(); ++dim) {
      if (dim != axis) rows.add(x.size(dim), {x.strides[dim]});
    }
    const auto second = [](std::span<const View> views) {
      return views.size() > 1 ? views[1].elements : Elements();
    };
    kernels::with_compute_type(x.dtype(), [&]<class T>(T) {
      const kernels::ArgMaxKernel<T> kernel{.out_indices = local.out[0].elements,
                                            .out_values = second(local.out),
                                            .values = x.elements,
                                            .indices = second(local.in),
                                            .rows = rows,
                                            .row = {x.size(axis), x.strides[axis]},
                                            .first_index = x.begin(axis)};
      local.launch(kernel, rows.total(), x.size(axis));
    });
  };
}

// Along a sharded axis, only each block's best value and its index travel.
std::vector<Value> argmax(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value x = partitioner.summed(call.in[0]);
  const int64_t axis = call.op.params.get<int64_t>("axis");
  std::vector<Tiled> candidates = {x.tiled};
  if (!x.spec.dims[axis].empty()) {
    Value values = plan_per_block(partitioner, x, axis, x.dtype());
    Value indices = plan_per_block(partitioner, x, axis, DType::I64);
    const std::vector<Tiled> best = partitioner.schedule().compute(
        {x.tiled}, {indices.tiled, values.tiled}, argmax_locally(axis));
    indices.tiled = best[0];
    values.tiled = best[1];
    PartitionSpec gathered = x.spec;
    gathered.dims[axis].clear();
    candidates = {partitioner.reshard(values, gathered).tiled,
                  partitioner.reshard(indices, gathered).tiled};
  }
  const ArrayType& type = call.type();
  return call.finish(std::move(candidates),
                     partitioner.plan(type.dtype, type.shape, without_dims(x.spec, {axis})),
                     argmax_locally(axis));
}

// Gives each device the totals of the blocks that a scan passes before its own.
Tiled fetch_carries(Partitioner& partitioner, const Value& x, Reducer reducer, int64_t axis,
                    bool reverse) {
  const Value totals = partitioner.compute(
      {x.tiled}, plan_per_block(partitioner, x, axis, x.dtype()), reduce_locally(reducer, {axis}));
  Layout needs = totals.layout();
  for (Tile& tile : needs) {
    Range& blocks = tile.box[axis];
    blocks = reverse ? Range{blocks.end, totals.shape[axis]} : Range{0, blocks.begin};
  }
  return partitioner.fetch_exactly(totals, std::move(needs), x.spec.unreduced);
}

void scan_locally(const Local& local, Reducer reducer, int64_t axis, bool reverse) {
  const View& out = local.out[0];
  const View& x = local.in[0];
  const View& carries = local.in.back();
  Loops<3> rows;
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (dim != axis) rows.add(x.size(dim), {x.strides[dim], x.strides[dim], carries.strides[dim]});
  }
  const int64_t first = reverse ? (x.size(axis) - 1) * x.strides[axis] : 0;
  const int64_t step = reverse ? -x.strides[axis] : x.strides[axis];
  Loops<2> row({first, first});
  row.add(x.size(axis), {step, step});
  const kernels::Row carry_row{local.in.size() > 1 ? carries.size(axis) : 0, carries.strides[axis]};
  kernels::with_compute_type(x.dtype(), [&]<class T>(T) {
    local.launch(kernels::ScanKernel<T>{reducer, out.elements, x.elements, carries.elements, rows,
                                        row, carry_row},
                 rows.total(), row.total());
  });
}

template <Reducer kReducer>
std::vector<Value> scan(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value x = partitioner.summed(call.in[0], call.kept_unreduced(call.in));
  const int64_t axis = call.op.params.get<int64_t>("axis");
  const bool reverse = call.op.params.get_or("reverse", false);
  std::vector<Tiled> operands = {x.tiled};
  if (!x.spec.dims[axis].empty()) {
    operands.push_back(fetch_carries(partitioner, x, kReducer, axis, reverse));
  }
  return call.finish(std::move(operands), x, [axis, reverse](const Local& local) {
    scan_locally(local, kReducer, axis, reverse);
  });
}

const OpPartitions::Add kReduceSum({"reduce_sum"}, {reduce<Reducer::Sum>});
const OpPartitions::Add kReduceMax({"reduce_max"}, {reduce<Reducer::Max>});
const OpPartitions::Add kReduceMin({"reduce_min"}, {reduce<Reducer::Min>});
const OpPartitions::Add kArgmax({"argmax"}, {argmax});
const OpPartitions::Add kCumsum({"cumsum"}, {scan<Reducer::Sum>});
const OpPartitions::Add kCummax({"cummax"}, {scan<Reducer::Max>});

}  // namespace
}  // namespace shardcheck::partition
