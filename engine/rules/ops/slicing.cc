// Ops that cut, extend or join arrays along their dimensions.
#include "engine/rules/op_rule.h"
#include "engine/rules/sum_axes.h"

namespace shardcheck::rules {
namespace {

const Rule kSliceIsEven("slice.C1");
const Rule kSlice("slice.R1");
const Rule kPadIsEven("pad.C1");
const Rule kPadsWholeValues("pad.C2");
const Rule kPad("pad.R1");
const Rule kPiecesAgree("concatenate.C1");
const Rule kConcatenate("concatenate.R1");
const Rule kUpdateAgrees("update_slice.C1");
const Rule kUpdateIsPlacedAlike("update_slice.C2");
const Rule kUpdate("update_slice.R1");

void type_slice(OpSite& site) { site.forward_resized(kSlice, kSliceIsEven, site.operand()); }

void check_starts(OpSite& site, size_t first) {
  for (size_t i = first; i < site.operands.size(); ++i) check_index_is_whole(site, site.operand(i));
}

void type_dynamic_slice(OpSite& site) {
  check_starts(site, 1);
  if (check_operand_sums(site, Takes::Reduced)) type_slice(site);
}

void type_pad(OpSite& site) {
  site.forward_resized(kPad, kPadIsEven, site.operand());
  for (const ArrayType* operand : site.operands) {
    if (operand->spec.unreduced.empty()) continue;
    site.check.refuse(kPadsWholeValues,
                      "padding is not linear in the partial sums {}; reshard them to a spec "
                      "without `unreduced` first",
                      *operand);
  }
}

void type_concatenate(OpSite& site) {
  if (site.operands.size() == 1) return site.forward(kConcatenate, site.operand());
  if (const ArrayType* model = site.common_sharding(kPiecesAgree))
    site.forward(kConcatenate, *model);
  check_no_host_summand(site);
}

void type_update_slice(OpSite& site) {
  const ArrayType& x = site.operand(0);
  const ArrayType& update = site.operand(1);
  site.check.require(kUpdateAgrees, same_sharding(x.spec, update.spec),
                     "the update {} must have the sharding of {}; reshard one of them", update, x);
  if (has_axis_type(site.mesh, AxisType::Explicit)) {
    site.check.require(
        kUpdateIsPlacedAlike, x.mesh.empty() == update.mesh.empty(),
        "only one of '{}' and its update '{}' is on a mesh; reshard the other onto it",
        site.op.in[0], site.op.in[1]);
  }
  check_starts(site, 2);
  site.forward(kUpdate, x);
}

const OpRules::Add kSliceOps({"slice", "split"}, {type_slice, Takes::ReducedAndUnreduced});
const OpRules::Add kDynamicSliceOp({"dynamic_slice"},
                                   {type_dynamic_slice, Takes::ReducedAndUnreduced});
const OpRules::Add kPadOp({"pad"}, {type_pad, Takes::ReducedAndUnreduced});
const OpRules::Add kConcatenateOp({"concatenate"}, {type_concatenate, Takes::ReducedAndUnreduced});
const OpRules::Add kUpdateOp({"dynamic_update_slice"},
                             {type_update_slice, Takes::ReducedAndUnreduced});

}  // namespace
}  // namespace shardcheck::rules
