#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

// These ops change only the sharding, which is for the rules to judge.
Results unchanged(const Op&, Operands in, const ShapeScope&) { return {in[0]}; }

const OpSchemas::Add kReshard(
    {"reshard"},
    {1, 1, {{"mesh", ParamKind::Mesh, true}, {"out_sharding", ParamKind::Spec}}, unchanged});
const OpSchemas::Add kMeshCast(
    {"mesh_cast"},
    {1, 1, {{"mesh", ParamKind::Mesh}, {"out_sharding", ParamKind::Spec}}, unchanged});
const OpSchemas::Add kShardingConstraint({"sharding_constraint"},
                                         {1, 1, {{"sharding", ParamKind::Spec}}, unchanged});

}  // namespace
}  // namespace shardcheck::schema
