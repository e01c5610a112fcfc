#include "engine/rules/sum_axes.h"

namespace shardcheck::rules {
namespace {

const Rule kTakesUnreduced("unreduced.C1");
const Rule kWholeIndex("unreduced.C2");
const Rule kNoHostSummand("unreduced.C3");
const Rule kKeepsUnreduced("unreduced.R1");
const Rule kTakesReduced("reduced.C1");
const Rule kNoHiddenSum("reduced.C2");
const Rule kKeepsReduced("reduced.R1");
const Rule kScalarTurnsReduced("reduced.R2");

}  // namespace

bool reduce_scalar_operand(OpSite& site) {
  if (site.operands.size() != 2 || site.body != nullptr) return true;
  const size_t index = site.operand(0).spec.reduced.empty() ? 0 : 1;
  const ArrayType& scalar = site.operand(index);
  const ArrayType& other = site.operand(1 - index);
  const Axes& reduced = other.spec.reduced;
  if (scalar.rank() > 0 || !scalar.spec.reduced.empty() || reduced.empty()) return true;
  if (!all_axes_are(site.mesh, AxisType::Explicit)) return true;

  const Axes& unreduced = scalar.spec.unreduced;
  if (unreduced.empty()) {
    site.check.cite(kScalarTurnsReduced);
    site.reduced_scalar = ArrayType{scalar.dtype, {}, {.reduced = reduced}, site.mesh};
    site.operands[index] = &*site.reduced_scalar;
    return true;
  }
  const auto is_reduced = [&](const std::string& axis) { return contains(reduced, axis); };
  return std::any_of(unreduced.begin(), unreduced.end(), is_reduced) ||
         site.check.refuse(kNoHiddenSum,
                           "the sum of {} would have to be completed to meet {}; reshard it first",
                           scalar, other);
}

bool check_operand_sums(OpSite& site, Takes takes) {
  for (const ArrayType* operand : site.operands) {
    if (!operand->spec.unreduced.empty()) {
      site.check.require(kTakesUnreduced, takes == Takes::ReducedAndUnreduced,
                         "this op does not take the partial sums {}; reshard them to a spec "
                         "without `unreduced` first",
                         *operand);
    }
    if (!operand->spec.reduced.empty()) {
      site.check.require(kTakesReduced, takes != Takes::Plain,
                         "this op does not take {}; reshard it to a spec without `reduced` first",
                         *operand);
    }
  }
  return !site.check.refused();
}

void check_index_is_whole(OpSite& site, const ArrayType& index) {
  if (index.spec.unreduced.empty()) return;
  site.check.refuse(kWholeIndex,
                    "the partial sums {} cannot choose elements; reshard them to a spec without "
                    "`unreduced` first",
                    index);
}

void check_no_host_summand(OpSite& site, size_t first) {
  if (site.result().spec.unreduced.empty()) return;
  for (size_t i = first; i < site.operands.size(); ++i) {
    if (!site.operand(i).mesh.empty()) continue;
    site.check.refuse(kNoHostSummand,
                      "the unplaced '{}' would count once for each summand of {}; reshard it to "
                      "the same unreduced axes first",
                      site.op.in[i], site.result());
  }
}

void cite_kept_sums(OpSite& site) {
  const PartitionSpec& result = site.result().spec;
  if (!has_sum_axes(result)) return;
  for (const ArrayType* operand : site.operands) {
    const PartitionSpec& spec = operand->spec;
    if (!spec.unreduced.empty() && !result.unreduced.empty()) site.check.cite(kKeepsUnreduced);
    if (!spec.reduced.empty() && !result.reduced.empty()) site.check.cite(kKeepsReduced);
  }
}

}  // namespace shardcheck::rules
