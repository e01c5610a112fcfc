#include "generators/body.h"
#include "spec/ops/bodies.h"

namespace shardcheck::gen {
namespace {

using Specs = std::vector<PartitionSpec>;

Axes unmapped_axes(const Mesh& mesh) {
  Axes axes;
  for (const MeshAxis& axis : mesh.axes()) {
    if (axis.type != AxisType::Manual) axes.push_back(axis.name);
  }
  return axes;
}

bool has_room(const Draft& draft) {
  return may_nest(draft) && !unmapped_axes(draft.program().mesh).empty();
}

Axes draw_mapped_axes(Draft& draft) {
  Random& random = draft.random;
  const Mesh& mesh = draft.program().mesh;
  Axes axes = unmapped_axes(mesh);
  if (axes.size() > 1 && random.percent(45)) {
    random.shuffle(axes);
    axes.resize(random.between(1, std::ssize(axes) - 1));
  }
  for (const MeshAxis& axis : mesh.axes()) {
    if (draft.style.careless && axis.type == AxisType::Manual && random.percent(60))
      axes.push_back(axis.name);
  }
  if (axes.size() < mesh.axes().size() || has_axis_type(mesh, AxisType::Manual) ||
      random.percent(20)) {
    draft.op.params.set("axis_names", axes);
  }
  return axes;
}

// The mapped axes that the type shows, and some of the auto ones, which it hides.
PartitionSpec draw_in_spec(Draft& draft, const ArrayType& x, const Axes& mapped) {
  PartitionSpec spec{.dims = x.spec.dims};
  add_axes(draft.random, draft.mesh(), x.shape, {.explicit_axes = draft.style.careless}, 80, spec);
  const bool strays = draft.style.careless && draft.random.percent(20);
  for (Axes& axes : spec.dims) {
    std::erase_if(axes,
                  [&](const std::string& name) { return !strays && !contains(mapped, name); });
  }
  return spec;
}

// Makes an input of the body one shard of an operand, and gives its spec.
PartitionSpec join_shards(Random& random, const Axes& mapped, ArrayType& type) {
  PartitionSpec spec{.dims = std::vector<Axes>(type.rank())};
  if (type.mesh.empty() || type.rank() == 0) return spec;
  for (const std::string& name : mapped) {
    if (type.mesh.axis(name).type == AxisType::Manual || !random.percent(80)) continue;
    // Positions are drawn shard by shard, so their shards must follow one another.
    const int64_t dim = is_integer(type.dtype) ? 0 : random.below(type.rank());
    type.shape[dim] *= type.mesh.axis(name).size;
    spec.dims[dim].insert(spec.dims[dim].begin(), name);
    type.spec.dims[dim].insert(type.spec.dims[dim].begin(), name);
  }
  return spec;
}

// A scalar has no dimension to join its shards along, so they are summed.
std::vector<std::string> draw_results(const Draft& draft, Draft& body, const Axes& mapped) {
  std::vector<std::string> results;
  for (const std::string& name : loose_ends(draft, body)) {
    const ArrayType& type = body.types().at(name);
    if (type.rank() > 0) {
      results.push_back(name);
    } else if (type.dtype != DType::Bool && try_on(body, name, "psum", [&](Draft&) {
                 body.op.params.set("axis_name", mapped);
               })) {
      results.push_back(body.program().program.back().out[0]);
    }
  }
  if (results.empty()) results.push_back(draft.op.in[0]);
  return results;
}

// Errs on the side of yes, since without check_vma nothing would catch a wrong no.
bool may_vary(const Op& op, const std::string& result, const std::string& axis) {
  bool varies = false;
  for (const PartitionSpec& spec : op.params.get<Specs>("in_specs"))
    varies = varies || uses_axis(spec, axis);
  bool is_sum = false;
  for_each_op(op.body, [&](const Op& inner) {
    if (!is_collective(inner) || !contains(inner.params.get<Axes>("axis_name"), axis)) return;
    varies = true;
    is_sum = is_sum || (inner.name == "psum" && inner.out[0] == result);
  });
  return varies && !is_sum;
}

PartitionSpec draw_out_spec(Draft& draft, const std::string& result, int rank, const Axes& mapped) {
  Random& random = draft.random;
  PartitionSpec spec{.dims = std::vector<Axes>(rank)};
  for (const std::string& name : mapped) {
    const bool must =
        may_vary(draft.op, result, name) && !(draft.style.careless && random.percent(30));
    if (rank == 0 || !(must || random.percent(25))) continue;
    Axes& axes = spec.dims[random.below(rank)];
    axes.insert(axes.end() - random.below(std::ssize(axes) + 1), name);
  }
  return spec;
}

bool is_summed(const ArrayType& type) {
  return type.spec.unreduced.empty() && type.spec.reduced.empty();
}

// JAX gives a grad no consistent meaning inside shard_maps that differ in check_vma.
void share_check_vma(Program& body, bool checks) {
  for (Op& op : body) {
    if (op.name == "shard_map") op.params.erase("check_vma");
    if (op.name == "shard_map" && !checks) op.params.set("check_vma", false);
    share_check_vma(op.body, checks);
  }
}

void draw_shard_map(Draft& draft) {
  Random& random = draft.random;
  Op& op = draft.op;
  const ArrayType& x =
      draft.add_subject({.min_rank = 1, .on_own_mesh = !draft.style.careless, .suits = is_summed});
  const Axes mapped = draw_mapped_axes(draft);
  Specs in_specs{draw_in_spec(draft, x, mapped)};
  op.params.set("in_specs", in_specs);
  Draft body = open_body(draft);
  for (const std::string& name : mapped) {
    if (!contains(body.nesting.mapped, name)) body.nesting.mapped.push_back(name);
  }
  fill_body(body);
  op.results = draw_results(draft, body, mapped);
  op.out.resize(op.results.size());
  const bool may_close_over =
      draft.style.careless || !has_axis_type(draft.mesh(), AxisType::Explicit);
  close_body(draft, body, [&](Input& input) {
    if (may_close_over && random.percent(20)) return false;
    in_specs.push_back(join_shards(random, mapped, input.type));
    return true;
  });
  op.params.set("in_specs", std::move(in_specs));
  Specs out_specs;
  for (const std::string& name : op.results) {
    out_specs.push_back(draw_out_spec(draft, name, body.types().at(name).rank(), mapped));
  }
  op.params.set("out_specs", std::move(out_specs));
  if (!draft.style.careless && random.percent(30)) op.params.set("check_vma", false);
  share_check_vma(op.body, op.params.get_or("check_vma", true));
}

void link_shards(const Site& site, Links& links) {
  for (size_t i = 0; i < site.operands.size(); ++i) links.join_all(site.in(i), *site.bound[i]);
  for (size_t i = 0; i < site.results.size(); ++i)
    links.join_all(*site.results[i], *site.returned[i]);
}

void describe_shard_map(const Site& site, Traits& traits) {
  describe_body(site, traits);
  const Axes* named = site.params().find<Axes>("axis_names");
  traits.add("partly-manual",
             named != nullptr && named->size() < site.out().type->mesh.axes().size());
  traits.add("unchecked", !site.params().get_or("check_vma", true));
}

void drop_spec_dims(Op& op, const DroppedDims& dropped) {
  for (const auto& [param, dims] :
       {std::pair("in_specs", &dropped.operands), std::pair("out_specs", &dropped.results)}) {
    Specs specs = op.params.get<Specs>(param);
    for (size_t i = 0; i < specs.size(); ++i) {
      const int64_t dim = (*dims)[i];
      if (dim != DroppedDims::kNone && dim < std::ssize(specs[i].dims))
        specs[i].dims.erase(specs[i].dims.begin() + dim);
    }
    op.params.set(param, std::move(specs));
  }
}

const OpGenerators::Add kShardMap({"shard_map"},
                                  {.draw = draw_shard_map,
                                   .weight = 2,
                                   .places = true,
                                   .fits = has_room,
                                   .link = link_shards,
                                   .traits = {"nested", "partly-manual", "unchecked"},
                                   .describe = describe_shard_map,
                                   .drop_dim = drop_spec_dims});

}  // namespace
}  // namespace shardcheck::gen
