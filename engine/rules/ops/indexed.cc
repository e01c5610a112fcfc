// gather and the scatters. With an out_sharding their operands may have any sharding.
#include "engine/rules/op_rule.h"
#include "engine/rules/sum_axes.h"

namespace shardcheck::rules {
namespace {

const Rule kCutsAreLocal("gather.C1");
const Rule kGatherBatchAgrees("gather.C2");
const Rule kGatherIndicesReplicated("gather.C3");
const Rule kGatherOnOneMesh("gather.C4");
const Rule kGather("gather.R1");
const Rule kWindowsAgree("scatter.C1");
const Rule kScatterBatchAgrees("scatter.C2");
const Rule kScatterIndicesReplicated("scatter.C3");
const Rule kInsertedAreLocal("scatter.C4");
const Rule kScatterOnOneMesh("scatter.C5");
const Rule kScatter("scatter.R1");

// The operand's dimensions that a window has, in the order of `dims.window`.
Dims operand_window_dims(const ArrayType& x, const IndexDims& dims) {
  Dims result;
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (!contains(dims.collapsed, dim) && !contains(dims.operand_batching, dim)) {
      result.push_back(dim);
    }
  }
  return result;
}

// For each dimension of the indices but the last, its place in a gather's result or in the updates.
Dims query_dims(const ArrayType& windows, const IndexDims& dims) {
  Dims result;
  for (int dim = 0; dim < windows.rank(); ++dim) {
    if (!contains(dims.window, dim)) result.push_back(dim);
  }
  return result;
}

void check_only_batch_is_sharded(OpSite& site, const Rule& rule, const ArrayType& x, int64_t dim) {
  site.check.require(rule, x.spec.dims[dim].empty(),
                     "dimension {} of {} is sharded but is no batching dimension; reshard it, or "
                     "give an out_sharding",
                     dim, x);
}

void check_indices(OpSite& site, const Rule& rule, const IndexDims& dims) {
  const ArrayType& indices = site.operand(1);
  for (int dim = 0; dim < indices.rank(); ++dim) {
    if (!contains(dims.indices_batching, dim))
      check_only_batch_is_sharded(site, rule, indices, dim);
  }
}

// Adds what dimension `dim` of `x` says of a batching dimension's axes to `merged`.
void merge_batch(OpSite& site, const Rule& rule, const ArrayType& x, int64_t dim, Axes& merged) {
  const Axes& axes = x.spec.dims[dim];
  if (axes.empty()) return;
  site.check.require(rule, merged.empty() || merged == axes,
                     "batching dimension {} of {} is sharded over {} in another operand; reshard "
                     "one, or give an out_sharding",
                     dim, x, merged);
  merged = axes;
}

void type_gather(OpSite& site) {
  if (site.take_out_sharding() || !check_operand_sums(site, Takes::Plain)) return;
  const ArrayType& x = site.operand(0);
  const auto& dims = site.op.params.get<IndexDims>("dimension_numbers");
  const Dims& slice_sizes = site.op.params.get<Dims>("slice_sizes");
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (slice_sizes[dim] == x.shape[dim] || contains(dims.operand_batching, dim)) continue;
    site.check.require(kCutsAreLocal, x.spec.dims[dim].empty(),
                       "slices of size {} cut the sharded dimension {} of {}; reshard it, or give "
                       "an out_sharding",
                       slice_sizes[dim], dim, x);
  }
  check_indices(site, kGatherIndicesReplicated, dims);

  site.check.cite(kGather);
  std::vector<Axes>& result = site.result().spec.dims;
  const Dims sources = operand_window_dims(x, dims);
  for (size_t i = 0; i < sources.size(); ++i) result[dims.window[i]] = x.spec.dims[sources[i]];
  const Dims queries = query_dims(site.result(), dims);
  for (size_t i = 0; i < dims.operand_batching.size(); ++i) {
    Axes& merged = result[queries[dims.indices_batching[i]]];
    merge_batch(site, kGatherBatchAgrees, x, dims.operand_batching[i], merged);
    merge_batch(site, kGatherBatchAgrees, site.operand(1), dims.indices_batching[i], merged);
  }
}

void check_scatter_windows(OpSite& site, const IndexDims& dims) {
  const ArrayType& x = site.operand(0);
  const ArrayType& updates = site.operand(2);
  const Dims targets = operand_window_dims(x, dims);
  for (size_t i = 0; i < targets.size(); ++i) {
    const Axes& axes = x.spec.dims[targets[i]];
    const bool whole = updates.shape[dims.window[i]] == x.shape[targets[i]];
    const bool agree = updates.spec.dims[dims.window[i]] == axes && (whole || axes.empty());
    site.check.require(kWindowsAgree, agree,
                       "dimension {} of {} and its window, dimension {} of {}, must be unsharded, "
                       "or equal in size and sharding; reshard them, or give an out_sharding",
                       targets[i], x, dims.window[i], updates);
  }
  for (const int64_t dim : dims.collapsed) {
    site.check.require(kInsertedAreLocal, x.spec.dims[dim].empty(),
                       "the inserted dimension {} of {} is sharded; reshard it, or give an "
                       "out_sharding",
                       dim, x);
  }
}

void type_scatter(OpSite& site) {
  if (site.take_out_sharding() || !check_operand_sums(site, Takes::Plain)) return;
  const ArrayType& updates = site.operand(2);
  const auto& dims = site.op.params.get<IndexDims>("dimension_numbers");
  check_scatter_windows(site, dims);
  check_indices(site, kScatterIndicesReplicated, dims);
  const Dims queries = query_dims(updates, dims);
  for (size_t i = 0; i < queries.size(); ++i) {
    if (contains(dims.indices_batching, i)) continue;
    check_only_batch_is_sharded(site, kScatterIndicesReplicated, updates, queries[i]);
  }

  site.check.cite(kScatter);
  std::vector<Axes>& result = site.result().spec.dims;
  result = site.operand(0).spec.dims;
  for (size_t i = 0; i < dims.operand_batching.size(); ++i) {
    Axes& merged = result[dims.operand_batching[i]];
    merge_batch(site, kScatterBatchAgrees, site.operand(1), dims.indices_batching[i], merged);
    merge_batch(site, kScatterBatchAgrees, updates, queries[dims.indices_batching[i]], merged);
  }
}

const OpRules::Add kGatherOp({"gather"},
                             {type_gather, Takes::ReducedAndUnreduced, &kGatherOnOneMesh});
const OpRules::Add kScatterOps({"scatter", "scatter_add"},
                               {type_scatter, Takes::ReducedAndUnreduced, &kScatterOnOneMesh});

}  // namespace
}  // namespace shardcheck::rules
