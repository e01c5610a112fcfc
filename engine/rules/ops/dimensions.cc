// Ops that add, drop, reorder or reverse whole dimensions.
#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kBroadcast("broadcast.R1");
const Rule kTranspose("transpose.R1");
const Rule kSqueeze("squeeze.R1");
const Rule kRev("rev.R1");

void type_broadcast(OpSite& site) {
  if (site.take_out_sharding()) return;
  const ArrayType& x = site.operand();
  const Dims& targets = site.op.params.get<Dims>("broadcast_dimensions");
  if (x.mesh.empty()) return site.check.cite(kBroadcast);
  site.forward_sum_axes(kBroadcast, x);
  for (int dim = 0; dim < x.rank(); ++dim) site.result().spec.dims[targets[dim]] = x.spec.dims[dim];
}

void type_transpose(OpSite& site) {
  const ArrayType& x = site.operand();
  const Dims& sources = site.op.params.get<Dims>("permutation");
  site.forward_sum_axes(kTranspose, x);
  for (int dim = 0; dim < x.rank(); ++dim) site.result().spec.dims[dim] = x.spec.dims[sources[dim]];
}

void type_squeeze(OpSite& site) {
  site.forward_without(kSqueeze, site.operand(), site.op.params.get<Dims>("dimensions"));
}

void type_rev(OpSite& site) { site.forward(kRev, site.operand()); }

const OpRules::Add kBroadcastOp({"broadcast_in_dim"}, {type_broadcast, Takes::ReducedAndUnreduced});
const OpRules::Add kTransposeOp({"transpose"}, {type_transpose, Takes::ReducedAndUnreduced});
const OpRules::Add kSqueezeOp({"squeeze"}, {type_squeeze, Takes::ReducedAndUnreduced});
const OpRules::Add kRevOp({"rev"}, {type_rev});

}  // namespace
}  // namespace shardcheck::rules
