#include "suites/campaign/unsharded.h"

namespace shardcheck::campaign {
namespace {

// False if the program has an op that works on shards.
bool erase_shardings(Program& program) {
  for (Op& op : program) {
    if (op.name == "shard_map" || !erase_shardings(op.body)) return false;
    if (op.name == "reshard" || op.name == "mesh_cast" || op.name == "sharding_constraint") {
      op.name = "sharding_constraint";
      op.params = Params().set("sharding", PartitionSpec());
    }
    op.params.erase("out_sharding");
  }
  return true;
}

}  // namespace

std::optional<Case> without_sharding(const Case& c) {
  if (c.kind() != CaseKind::Program) return std::nullopt;
  Case plain = c;
  auto& body = plain.as<ProgramCase>();
  body.results = result_names(c);
  plain.expect = {};
  body.mesh = Mesh({{"x", 1, AxisType::Auto}});
  for (Input& input : body.inputs)
    input.type = replicated_type(input.type.dtype, input.type.shape, body.mesh);
  if (!erase_shardings(body.program)) return std::nullopt;
  return plain;
}

}  // namespace shardcheck::campaign
