#include "engine/rules/op_rule.h"
#include "engine/rules/sum_axes.h"

namespace shardcheck::rules {
namespace {

const Rule kDimsAgree("elementwise.C1");
const Rule kReducedAgree("elementwise.C2");
const Rule kAddsPartialSums("elementwise.C3");
const Rule kScalesPartialSums("elementwise.C4");
const Rule kUnary("elementwise.R1");
const Rule kBinary("elementwise.R2");
const Rule kLinearConversion("convert.C1");
const Rule kConvert("convert.R1");
const Rule kCasesAgree("select.C1");
const Rule kWhichAgrees("select.C2");
const Rule kSelect("select.R1");
const Rule kClamp("clamp.R1");

void type_unary(OpSite& site) { site.forward(kUnary, site.operand()); }

// f32[8@x,4] with f32[8,4@y] gives f32[8@x,4@y].
void merge_dims(OpSite& site) {
  site.check.cite(kBinary);
  std::vector<Axes>& merged = site.result().spec.dims;
  for (const ArrayType* operand : site.operands) {
    for (int dim = 0; dim < operand->rank(); ++dim) {
      const Axes& axes = operand->spec.dims[dim];
      if (axes.empty()) continue;
      site.check.require(kDimsAgree, merged[dim].empty() || merged[dim] == axes,
                         "{} and {} shard dimension {} differently; reshard one of them",
                         site.operand(0), site.operand(1), dim);
      merged[dim] = axes;
    }
  }
}

void merge_reduced(OpSite& site) {
  const ArrayType& x = site.operand(0);
  const ArrayType& y = site.operand(1);
  if (x.spec.reduced.empty() && y.spec.reduced.empty()) return;
  site.check.require(kReducedAgree, same_axes(x.spec.reduced, y.spec.reduced),
                     "{} and {} must be reduced over the same axes; reshard one of them", x, y);
  site.result().spec.reduced = x.spec.reduced;
}

void type_binary(OpSite& site) {
  merge_dims(site);
  merge_reduced(site);
}

void type_add(OpSite& site) {
  type_binary(site);
  const ArrayType& x = site.operand(0);
  const ArrayType& y = site.operand(1);
  if (x.spec.unreduced.empty() && y.spec.unreduced.empty()) return;
  site.check.require(kAddsPartialSums, same_axes(x.spec.unreduced, y.spec.unreduced),
                     "{} and {} must be unreduced over the same axes; reshard one of them", x, y);
  site.result().spec.unreduced = x.spec.unreduced;
}

void type_mul(OpSite& site) {
  const size_t sums_index = site.operand(0).spec.unreduced.empty() ? 1 : 0;
  const ArrayType& sums = site.operand(sums_index);
  const ArrayType& factor = site.operand(1 - sums_index);
  const Axes& unreduced = sums.spec.unreduced;
  if (unreduced.empty()) return type_binary(site);
  merge_dims(site);
  const bool scales = factor.spec.unreduced.empty() && sums.spec.reduced.empty() &&
                      same_axes(unreduced, factor.spec.reduced);
  site.check.require(kScalesPartialSums, scales,
                     "the partial sums {} need a factor that is reduced over exactly {}, and no "
                     "other unreduced or reduced axes; the factor is {}; reshard one of them",
                     sums, unreduced, factor);
  site.result().spec.unreduced = unreduced;
}

bool conversion_is_linear(DType from, DType to) {
  if (to == DType::Bool) return from == DType::Bool;
  return !is_integer(to) || !(is_float(from) || is_complex(from));
}

void type_convert(OpSite& site) {
  const ArrayType& x = site.operand();
  const DType to = site.result().dtype;
  if (!x.spec.unreduced.empty() && !conversion_is_linear(x.dtype, to)) {
    site.check.refuse(kLinearConversion,
                      "converting each summand of {} to {} is not converting their sum; reshard "
                      "to a spec without `unreduced` first",
                      x, short_name(to));
  }
  site.forward(kConvert, x);
}

void type_select(OpSite& site) {
  const ArrayType& which = site.operand(0);
  site.check.cite(kSelect);
  if (const ArrayType* model = site.common_sharding(kCasesAgree, 1)) {
    if (which.rank() > 0 && !which.mesh.empty()) {
      site.check.require(kWhichAgrees, which.spec.dims == model->spec.dims,
                         "the selector {} must be sharded as the cases, {}; reshard it", which,
                         *model);
    }
    site.forward(kSelect, *model);
  }
  check_index_is_whole(site, which);
  check_no_host_summand(site, 1);
}

void type_clamp(OpSite& site) { site.forward(kClamp, site.operand(1)); }

const OpRules::Add kUnaryOps({"neg", "abs"}, {type_unary, Takes::Reduced});
const OpRules::Add kBinaryOps({"sub", "max", "min", "eq", "lt"}, {type_binary, Takes::Reduced});
const OpRules::Add kAddOp({"add"}, {type_add, Takes::ReducedAndUnreduced});
const OpRules::Add kMulOp({"mul"}, {type_mul, Takes::ReducedAndUnreduced});
const OpRules::Add kConvertOp({"convert_element_type"}, {type_convert, Takes::ReducedAndUnreduced});
const OpRules::Add kSelectOp({"select_n"}, {type_select, Takes::ReducedAndUnreduced});
const OpRules::Add kClampOp({"clamp"}, {type_clamp});

}  // namespace
}  // namespace shardcheck::rules
