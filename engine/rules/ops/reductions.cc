// Ops that combine or order the elements along dimensions.
#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kSummedAxesOnly("reduce.C1");
const Rule kReduce("reduce.R1");
const Rule kSumOutSharding("reduce.R2");
const Rule kScanIsLocal("cumulative.C1");
const Rule kScan("cumulative.R1");
const Rule kSortIsLocal("sort.C1");
const Rule kSortedAlike("sort.C2");
const Rule kSortOnOneMesh("sort.C3");
const Rule kSort("sort.R1");
const Rule kTopKIsLocal("top_k.C1");
const Rule kTopK("top_k.R1");

void type_reduce(OpSite& site) {
  site.forward_without(kReduce, site.operand(), site.op.params.get<Dims>("axes"));
}

void type_sum(OpSite& site) {
  if (!site.out_sharding) return type_reduce(site);
  const ArrayType& x = site.operand();
  PartitionSpec& spec = site.result().spec;
  site.check.cite(kSumOutSharding);
  spec = {site.out_sharding->dims, site.out_sharding->unreduced, x.spec.reduced};
  const Dims& summed = site.op.params.get<Dims>("axes");
  for (const std::string& axis : spec.unreduced) {
    const auto is_sharded_over_it = [&](int64_t dim) { return contains(x.spec.dims[dim], axis); };
    const bool has_summands = contains(x.spec.unreduced, axis) ||
                              std::any_of(summed.begin(), summed.end(), is_sharded_over_it);
    site.check.require(kSummedAxesOnly, has_summands,
                       "summing dimensions {} of {} leaves no partial sums over '{}'; take it out "
                       "of `unreduced`",
                       summed, x, axis);
  }
  if (spec.unreduced.empty()) spec.unreduced = x.spec.unreduced;
}

void type_argmax(OpSite& site) {
  site.forward_without(kReduce, site.operand(), {site.op.params.get<int64_t>("axis")});
}

void check_unsharded(OpSite& site, const Rule& rule, const ArrayType& x, int64_t dim) {
  site.check.require(rule, x.spec.dims[dim].empty(),
                     "this op runs along dimension {} of {}, which is sharded; reshard it first",
                     dim, x);
}

void type_cumulative(OpSite& site) {
  check_unsharded(site, kScanIsLocal, site.operand(), site.op.params.get<int64_t>("axis"));
  site.forward(kScan, site.operand());
}

void type_sort(OpSite& site) {
  const int64_t dim = site.op.params.get<int64_t>("dimension");
  site.check.cite(kSort);
  for (size_t i = 0; i < site.operands.size(); ++i) {
    const ArrayType& x = site.operand(i);
    check_unsharded(site, kSortIsLocal, x, dim);
    site.results[i].spec = x.spec;
    if (x.mesh.empty()) site.leave_unplaced(site.results[i]);
  }
  site.common_sharding(kSortedAlike);
}

void type_top_k(OpSite& site) {
  check_unsharded(site, kTopKIsLocal, site.operand(), site.operand().rank() - 1);
  site.forward(kTopK, site.operand());
}

const OpRules::Add kSumOp({"reduce_sum"}, {type_sum, Takes::ReducedAndUnreduced});
const OpRules::Add kReduceOps({"reduce_max", "reduce_min"}, {type_reduce});
const OpRules::Add kArgmaxOp({"argmax"}, {type_argmax});
const OpRules::Add kCumulativeOps({"cumsum", "cummax"}, {type_cumulative});
const OpRules::Add kSortOp({"sort"}, {type_sort, Takes::Plain, &kSortOnOneMesh});
const OpRules::Add kTopKOp({"top_k"}, {type_top_k});

}  // namespace
}  // namespace shardcheck::rules
