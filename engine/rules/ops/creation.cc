#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kReplicated("creation.R1");

void type_creation(OpSite& site) {
  if (!site.take_out_sharding()) site.check.cite(kReplicated);
}

const OpRules::Add kCreationOps({"iota", "broadcasted_iota", "full"}, {type_creation});

}  // namespace
}  // namespace shardcheck::rules
