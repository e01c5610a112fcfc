#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

// The value takes the spec that was asked for, so it is whole along auto axes.
std::vector<Value> reshard(const OpCall& call) {
  const ArrayType& type = call.type();
  return {call.partitioner.copy(call.in[0], normal_spec(type.mesh, type.spec, type.rank()))};
}

// Axes that turn auto go on sharding the value, so nothing moves.
std::vector<Value> mesh_cast(const OpCall& call) {
  return {call.partitioner.deliver(call.in[0], call.type())};
}

std::vector<Value> sharding_constraint(const OpCall& call) {
  const Value& x = call.in[0];
  const auto& asked = call.op.params.get<PartitionSpec>("sharding");
  const PartitionSpec pinned = normal_spec(call.partitioner.mesh(), asked, x.rank());
  return {call.partitioner.reshard(x, settled_spec(call.type(), pinned))};
}

const OpPartitions::Add kReshard({"reshard"}, {reshard});
const OpPartitions::Add kMeshCast({"mesh_cast"}, {mesh_cast});
const OpPartitions::Add kShardingConstraint({"sharding_constraint"}, {sharding_constraint});

}  // namespace
}  // namespace shardcheck::partition
