// grad, vmap, scan and shard_map: the types that go into a body, and those that come out.
#include "spec/ops/bodies.h"

#include "engine/rules/fit.h"
#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kGradient("grad.R1");
const Rule kSwapsSumAxes("grad.R2");
const Rule kBatchesAgree("vmap.C1");
const Rule kVmap("vmap.R1");
const Rule kStepsAreLocal("scan.C1");
const Rule kCarryKeepsType("scan.C2");
const Rule kScan("scan.R1");
const Rule kStaysOnMesh("shard_map.C1");
const Rule kMapsOnce("shard_map.C2");
const Rule kNamesMappedAxes("shard_map.C3");
const Rule kRestatesSharding("shard_map.C4");
const Rule kClosesOverAuto("shard_map.C5");
const Rule kShard("shard_map.R1");
const Rule kJoinsShards("shard_map.R2");

ArrayType& inner_operand(OpSite& site, size_t i) { return site.body->types.at(site.op.in[i]); }

const ArrayType& inner_result(const OpSite& site, size_t i) {
  return site.body->types.at(site.op.results[i]);
}

void take_sharding(ArrayType& to, const ArrayType& from) {
  to.spec = from.spec;
  to.mesh = from.mesh;
}

void enter_grad(OpSite& site) { site.check.cite(kGradient); }

void type_grad(OpSite& site) {
  for (size_t i = 0; i < site.results.size(); ++i) {
    take_sharding(site.results[i], site.operand(i));
    PartitionSpec& spec = site.results[i].spec;
    if (has_sum_axes(spec)) site.check.cite(kSwapsSumAxes);
    std::swap(spec.unreduced, spec.reduced);
  }
}

void drop_leading(ArrayType& type) { type.spec.dims.erase(type.spec.dims.begin()); }

void stack(OpSite& site, size_t i, const Axes& axes) {
  ArrayType& result = site.results[i];
  take_sharding(result, inner_result(site, i));
  result.spec.dims.insert(result.spec.dims.begin(), axes);
}

void enter_vmap(OpSite& site) {
  for (size_t i = 0; i < site.operands.size(); ++i) {
    site.check.require(kBatchesAgree, site.operand(i).spec.dims[0] == site.operand().spec.dims[0],
                       "{} and {} must shard dimension 0 alike; reshard one of them",
                       site.operand(), site.operand(i));
    drop_leading(inner_operand(site, i));
  }
}

void type_vmap(OpSite& site) {
  site.check.cite(kVmap);
  const Axes& batch = site.operand().spec.dims[0];
  for (size_t i = 0; i < site.results.size(); ++i) {
    stack(site, i, batch);
    if (!batch.empty() && site.results[i].mesh.empty()) site.results[i].mesh = site.mesh;
    site.results[i] = explicit_type(site.results[i]);
  }
}

void enter_scan(OpSite& site) {
  for (size_t i = site.op.params.get<int64_t>("num_carry"); i < site.operands.size(); ++i) {
    site.check.require(kStepsAreLocal, site.operand(i).spec.dims[0].empty(),
                       "scan runs along dimension 0 of {}, which is sharded; reshard it first",
                       site.operand(i));
    drop_leading(inner_operand(site, i));
  }
}

void type_scan(OpSite& site) {
  site.check.cite(kScan);
  const size_t carries = site.op.params.get<int64_t>("num_carry");
  for (size_t i = 0; i < carries; ++i) {
    const ArrayType& before = site.operand(i);
    const ArrayType& after = inner_result(site, i);
    site.check.require(kCarryKeepsType,
                       before.mesh.empty() || after.mesh.empty() ||
                           (before.mesh == after.mesh && same_sharding(before.spec, after.spec)),
                       "the carry {} on '{}' comes back as {} on '{}'; reshard one of them", before,
                       before.mesh, after, after.mesh);
    take_sharding(site.results[i], after);
  }
  for (size_t i = carries; i < site.results.size(); ++i) stack(site, i, {});
}

bool check_on_mesh(OpSite& site, const ArrayType& type, const Mesh& mesh) {
  return site.check.require(kStaysOnMesh, type.mesh.empty() || type.mesh == mesh,
                            "{} is on the mesh '{}'; mesh_cast it to '{}'", type, type.mesh, mesh);
}

bool check_spec(OpSite& site, const PartitionSpec& spec) {
  const Axes mapped = mapped_axes(site.op, site.mesh);
  const auto is_mapped = [&](const std::string& axis) { return contains(mapped, axis); };
  return check_axis_names(site.check, site.mesh, spec) &&
         site.check.require(kNamesMappedAxes, !has_sum_axes(spec) && all_axes(spec, is_mapped),
                            "{} may only shard dimensions over the mapped axes; name only {}", spec,
                            mapped);
}

bool take_shard(OpSite& site, size_t i, PartitionSpec spec) {
  const ArrayType& x = site.operand(i);
  const Mesh& inner_mesh = site.body->mesh;
  if (!check_on_mesh(site, x, site.mesh) || !check_spec(site, spec)) return false;
  spec.dims.resize(x.rank());
  if (all_axes_are(site.mesh, AxisType::Explicit) && all_axes_are(inner_mesh, AxisType::Manual)) {
    site.check.require(kRestatesSharding, spec.dims == x.spec.dims,
                       "every axis is explicit and mapped, so {} must repeat the sharding of {}; "
                       "reshard it first",
                       spec, x);
  }
  ArrayType& shard = inner_operand(site, i);
  shard.mesh = inner_mesh;
  shard = explicit_type(shard);
  return check_even(site.check, inner_mesh, shard.shape, shard.spec);
}

void enter_shard_map(OpSite& site) {
  site.check.cite(kShard);
  for (const std::string& axis : mapped_axes(site.op, site.mesh)) {
    site.check.require(kMapsOnce, site.mesh.axis(axis).type != AxisType::Manual,
                       "axis '{}' is already manual; leave it out of axis_names", axis);
  }
  for (auto& [name, type] : site.body->types) {
    if (!type.mesh.empty() && !has_axis_type(type.mesh, AxisType::Explicit))
      type.mesh = site.body->mesh;
  }
  const auto& specs = site.op.params.get<std::vector<PartitionSpec>>("in_specs");
  for (size_t i = 0; i < specs.size(); ++i) {
    if (!take_shard(site, i, specs[i])) return;
  }
  for (const std::string_view name : names_read(site.op)) {
    const auto outer = site.body->types.find(name);
    if (outer == site.body->types.end() || contains(site.op.in, name)) continue;
    site.check.require(kClosesOverAuto, !has_axis_type(outer->second.mesh, AxisType::Explicit),
                       "the body reads '{}', whose mesh has an explicit axis; pass it in `in`",
                       name);
  }
}

void type_shard_map(OpSite& site) {
  site.check.cite(kJoinsShards);
  const auto& specs = site.op.params.get<std::vector<PartitionSpec>>("out_specs");
  for (size_t i = 0; i < specs.size(); ++i) {
    const ArrayType& shard = inner_result(site, i);
    if (!check_on_mesh(site, shard, site.body->mesh) || !check_spec(site, specs[i])) return;
    ArrayType& result = site.results[i];
    std::copy(specs[i].dims.begin(), specs[i].dims.end(), result.spec.dims.begin());
    for (int dim = 0; dim < shard.rank(); ++dim) {
      const Axes& inner = shard.spec.dims[dim];
      result.spec.dims[dim].insert(result.spec.dims[dim].end(), inner.begin(), inner.end());
    }
    result = explicit_type(result);
  }
}

constexpr Takes kAny = Takes::ReducedAndUnreduced;

const OpRules::Add kGradOp({"grad"}, {.type = type_grad, .takes = kAny, .enter = enter_grad});
const OpRules::Add kVmapOp({"vmap"}, {.type = type_vmap, .takes = kAny, .enter = enter_vmap});
const OpRules::Add kScanOp({"scan"}, {.type = type_scan, .takes = kAny, .enter = enter_scan});
const OpRules::Add kShardMapOp({"shard_map"}, {.type = type_shard_map, .enter = enter_shard_map});

}  // namespace
}  // namespace shardcheck::rules
