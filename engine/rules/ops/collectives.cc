#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kUntiledIsUnsharded("collective.C2");
const Rule kCollective("collective.R1");

void type_same_shape(OpSite& site) { site.forward(kCollective, site.operand()); }

void type_cut_or_join(OpSite& site) {
  const ArrayType& x = site.operand();
  if (site.op.params.get_or("tiled", false)) return type_same_shape(site);
  if (shards_a_dimension(x.spec)) {
    site.check.refuse(kUntiledIsUnsharded,
                      "without `tiled`, the dimensions of {} change places; set it, or reshard the "
                      "operand to P()",
                      x);
  }
  site.forward_sum_axes(kCollective, x);
}

const OpRules::Add kSameShapeOps({"psum", "ppermute"},
                                 {type_same_shape, Takes::ReducedAndUnreduced});
const OpRules::Add kCutOrJoinOps({"all_gather", "psum_scatter", "all_to_all"},
                                 {type_cut_or_join, Takes::ReducedAndUnreduced});

}  // namespace
}  // namespace shardcheck::rules
