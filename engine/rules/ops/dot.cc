#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kBatchAgrees("dot.C1");
const Rule kOneSideContracts("dot.C2");
const Rule kContractAlike("dot.C3");
const Rule kUnreducedIsContracted("dot.C4");
const Rule kDot("dot.R1");

void check_partial_sums(OpSite& site, const DotDims& dims) {
  const ArrayType& lhs = site.operand(0);
  const ArrayType& rhs = site.operand(1);
  Axes contracted;
  for (size_t i = 0; i < dims.lhs_contracting.size(); ++i) {
    const Axes& axes = lhs.spec.dims[dims.lhs_contracting[i]];
    site.check.require(kContractAlike, axes == rhs.spec.dims[dims.rhs_contracting[i]],
                       "an unreduced result needs dimension {} of {} and dimension {} of {} "
                       "sharded alike; reshard one of them",
                       dims.lhs_contracting[i], lhs, dims.rhs_contracting[i], rhs);
    contracted.append_range(axes);
  }
  site.check.require(kUnreducedIsContracted, same_axes(contracted, site.out_sharding->unreduced),
                     "{} must be unreduced over exactly the axes of dimensions {} of {}; name "
                     "those, or none",
                     *site.out_sharding, dims.lhs_contracting, lhs);
}

void check_unambiguous(OpSite& site, const DotDims& dims) {
  const ArrayType& lhs = site.operand(0);
  const ArrayType& rhs = site.operand(1);
  for (size_t i = 0; i < dims.lhs_batch.size(); ++i) {
    const Axes& left = lhs.spec.dims[dims.lhs_batch[i]];
    const Axes& right = rhs.spec.dims[dims.rhs_batch[i]];
    site.check.require(
        kBatchAgrees, left.empty() || right.empty() || left == right,
        "batch dimension {} of {} and {} of {} are sharded differently; reshard one, "
        "or give an out_sharding",
        dims.lhs_batch[i], lhs, dims.rhs_batch[i], rhs);
  }
  for (size_t i = 0; i < dims.lhs_contracting.size(); ++i) {
    const Axes& left = lhs.spec.dims[dims.lhs_contracting[i]];
    const Axes& right = rhs.spec.dims[dims.rhs_contracting[i]];
    site.check.require(kOneSideContracts, left.empty() || right.empty(),
                       "contracting dimension {} of {} and {} of {} are both sharded; give an "
                       "out_sharding to say where the sum goes",
                       dims.lhs_contracting[i], lhs, dims.rhs_contracting[i], rhs);
  }
}

void append_free_dims(const ArrayType& x, const Dims& contracting, const Dims& batch,
                      std::vector<Axes>& result) {
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (!contains(contracting, dim) && !contains(batch, dim)) result.push_back(x.spec.dims[dim]);
  }
}

void type_dot(OpSite& site) {
  const auto& dims = site.op.params.get<DotDims>("dimension_numbers");
  if (site.take_out_sharding()) {
    site.result().spec.reduced.clear();
    if (!site.out_sharding->unreduced.empty()) check_partial_sums(site, dims);
    return;
  }
  check_unambiguous(site, dims);
  site.check.cite(kDot);
  if (site.operand(0).mesh.empty() && site.operand(1).mesh.empty())
    site.leave_unplaced(site.result());
  std::vector<Axes>& result = site.result().spec.dims;
  result.clear();
  for (const int64_t dim : dims.lhs_batch) result.push_back(site.operand(0).spec.dims[dim]);
  append_free_dims(site.operand(0), dims.lhs_contracting, dims.lhs_batch, result);
  append_free_dims(site.operand(1), dims.rhs_contracting, dims.rhs_batch, result);
}

const OpRules::Add kDotOp({"dot_general"}, {type_dot, Takes::Reduced});

}  // namespace
}  // namespace shardcheck::rules
