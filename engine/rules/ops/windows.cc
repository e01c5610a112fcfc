#include "engine/rules/op_rule.h"
#include "spec/ops/window.h"

namespace shardcheck::rules {
namespace {

const Rule kKernelReplicated("conv.C1");
const Rule kFeaturesUnsharded("conv.C2");
const Rule kConvIsEven("conv.C3");
const Rule kPlainOutSharding("conv.C4");
const Rule kConv("conv.R1");
const Rule kByPosition("conv.R2");
const Rule kOutShardingBypasses("conv.R3");
const Rule kWindowIsEven("reduce_window.C1");
const Rule kReduceWindow("reduce_window.R1");
const Rule kSelectAndScatter("select_and_scatter.R1");

bool splits_data(const ArrayType& x) {
  return std::any_of(x.spec.dims.begin(), x.spec.dims.end(),
                     [&](const Axes& axes) { return block_count(x.mesh, axes) > 1; });
}

// Whether a sharded dimension has another role in the result, as the width from NWC to NCW.
bool axes_change_role(const ArrayType& lhs, const ConvDims& dims) {
  const auto moves = [&](int64_t from, int64_t to) {
    return from != to && !lhs.spec.dims[from].empty();
  };
  for (size_t i = 0; i < dims.lhs_spatial.size(); ++i) {
    if (moves(dims.lhs_spatial[i], dims.out_spatial[i])) return true;
  }
  return moves(dims.lhs_batch, dims.out_batch);
}

void type_conv(OpSite& site) {
  Checker& check = site.check;
  if (site.take_out_sharding()) {
    check.cite(kOutShardingBypasses);
    check.require(kPlainOutSharding, !has_sum_axes(*site.out_sharding),
                  "{} has unreduced or reduced axes; leave them out, and reshard the result",
                  *site.out_sharding);
    return;
  }
  const ArrayType& lhs = site.operand(0);
  const ArrayType& rhs = site.operand(1);
  const ConvDims dims = conv_dims(site.op, lhs.shape, rhs.shape);
  check.require(kKernelReplicated, !splits_data(rhs),
                "the kernel {} is sharded; replicate it, or give an out_sharding", rhs);
  check.require(kFeaturesUnsharded, lhs.spec.dims[dims.lhs_feature].empty(),
                "the features, dimension {} of {}, are sharded; reshard them, or give an "
                "out_sharding",
                dims.lhs_feature, lhs);
  if (axes_change_role(lhs, dims)) check.cite(kByPosition);
  site.forward_resized(kConv, kConvIsEven, lhs);
}

void type_reduce_window(OpSite& site) {
  site.forward_resized(kReduceWindow, kWindowIsEven, site.operand());
}

void type_select_and_scatter(OpSite& site) { site.forward(kSelectAndScatter, site.operand(1)); }

const OpRules::Add kConvOp({"conv_general_dilated"}, {type_conv});
const OpRules::Add kReduceWindowOp({"reduce_window"}, {type_reduce_window});
const OpRules::Add kSelectAndScatterOp({"select_and_scatter_add"}, {type_select_and_scatter});

}  // namespace
}  // namespace shardcheck::rules
