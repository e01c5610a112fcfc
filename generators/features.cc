#include "generators/features.h"

#include <bit>

#include "engine/rules/typing.h"
#include "generators/kinds.h"
#include "generators/programs.h"

namespace shardcheck {
namespace gen {
namespace {

using Features = std::vector<std::string>;

void add(Features& features, std::string_view group, std::string_view trait, bool holds = true) {
  if (!holds) return;
  std::string& feature = features.emplace_back();
  feature.reserve(group.size() + 1 + trait.size());
  feature.append(group).append(1, ':').append(trait);
}

Features sorted_set(Features features) {
  std::sort(features.begin(), features.end());
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

void add_mesh_features(Features& features, const Mesh& mesh) {
  const std::vector<int>& devices = mesh.devices();
  const auto has_axis = [&](const auto& test) {
    return std::any_of(mesh.axes().begin(), mesh.axes().end(), test);
  };
  add(features, "mesh", "auto", has_axis_type(mesh, AxisType::Auto));
  add(features, "mesh", "mixed",
      has_axis_type(mesh, AxisType::Auto) && has_axis_type(mesh, AxisType::Explicit));
  add(features, "mesh", "manual", has_axis_type(mesh, AxisType::Manual));
  add(features, "mesh", "several-axes", mesh.axes().size() > 1);
  add(features, "mesh", "unit-axis", has_axis([](const MeshAxis& axis) { return axis.size == 1; }));
  add(features, "mesh", "odd-axis",
      has_axis([](const MeshAxis& axis) { return axis.size > 1 && axis.size % 2 == 1; }));
  add(features, "mesh", "permuted", !std::is_sorted(devices.begin(), devices.end()));
  add(features, "mesh", "subset",
      !mesh.empty() && *std::max_element(devices.begin(), devices.end()) >= mesh.size());
}

// How the arrays of an op, or of a case without ops, are placed.
class Placements {
 public:
  void include(const ArrayType& type) {
    empty_ = empty_ || contains(type.shape, 0);
    unreduced_ = unreduced_ || !type.spec.unreduced.empty();
    reduced_ = reduced_ || !type.spec.reduced.empty();
    for (const Axes& axes : type.spec.dims) {
      several_axes_ = several_axes_ || axes.size() > 1;
      for (const std::string& name : axes) {
        const std::optional<int> axis = type.mesh.find_axis(name);
        if (axis) (type.mesh.axes()[*axis].size == 1 ? unit_axis_ : sharded_) = true;
      }
    }
  }

  void include(const Value& value) {
    include(*value.type);
    sharded_ = sharded_ || value.sharded_dims != 0;
  }

  void add_to(Features& features, std::string_view group) const {
    add(features, group, "sharded", sharded_);
    add(features, group, "multi-axis", several_axes_);
    add(features, group, "unit-axis", unit_axis_);
    add(features, group, "unreduced", unreduced_);
    add(features, group, "reduced", reduced_);
    add(features, group, "empty", empty_);
  }

 private:
  bool sharded_ = false;
  bool several_axes_ = false;
  bool unit_axis_ = false;
  bool unreduced_ = false;
  bool reduced_ = false;
  bool empty_ = false;
};

void add_op_features(Features& features, const Site& site, bool on_a_mesh) {
  const std::string& name = site.op->name;
  // A fault that needs the op twice must not stand for the faults of the op alone.
  add(features, name, "repeated", contains(features, "op:" + name));
  add(features, "op", name);
  Placements placements;
  for (const Value* result : site.results) placements.include(*result);
  for (const Value* operand : site.operands) {
    placements.include(*operand);
    add(features, name, "unplaced", on_a_mesh && operand->type->mesh.empty());
  }
  placements.add_to(features, name);
  add(features, name, "out-sharding",
      !site.generator->places && site.params().find("out_sharding") != nullptr);
  for (uint64_t bits = Traits(site).bits(); bits != 0; bits &= bits - 1) {
    features.push_back(trait_feature(name, *site.generator, std::countr_zero(bits)));
  }
}

// A case shrinks towards f32 and i32, so neither is a feature.
bool is_plain(DType dtype) { return dtype == DType::F32 || dtype == DType::I32; }

void add_dtype_features(Features& features, const Graph& graph) {
  uint32_t seen = 0;
  for (const Value& value : graph.values()) {
    const DType dtype = value.type->dtype;
    const uint32_t bit = 1U << static_cast<int>(dtype);
    if ((std::exchange(seen, seen | bit) & bit) != 0) continue;
    add(features, "dtype", short_name(dtype), !is_plain(dtype));
    add(features, "dtype", "integer", is_integer(dtype));
  }
}

bool leaves_an_axis_unused(const Site& site, const Mesh& mesh) {
  return std::any_of(mesh.axes().begin(), mesh.axes().end(), [&](const MeshAxis& axis) {
    const auto uses = [&](const Value* value) { return uses_axis(value->type->spec, axis.name); };
    return axis.size > 1 && std::none_of(site.operands.begin(), site.operands.end(), uses) &&
           !uses(&site.out());
  });
}

void add_graph_features(Features& features, const Case& c, const Typing& typing,
                        std::span<const Input> inputs, const Mesh& mesh) {
  const ByName<ArrayType> completed =
      typing.refusal ? completed_types(c, typing.types) : ByName<ArrayType>{};
  Graph graph(program_mesh(c), inputs, case_program(c), typing.refusal ? completed : typing.types,
              c.values);
  const auto casts = [](const Site& site) { return site.params().find<Mesh>("mesh") != nullptr; };
  if (has_axis_type(mesh, AxisType::Auto) ||
      std::any_of(graph.sites().begin(), graph.sites().end(), casts)) {
    graph.guess_auto_sharding();
  }
  add_dtype_features(features, graph);
  for (const Site& site : graph.sites())
    add_op_features(features, site, c.kind() == CaseKind::Program);
  const auto leaves_unused = [&](const Site& site) { return leaves_an_axis_unused(site, mesh); };
  add(features, "mesh", "unused-axis",
      mesh.axes().size() > 1 &&
          std::any_of(graph.sites().begin(), graph.sites().end(), leaves_unused));
}

void add_body_features(Features& features, const Case& c, const Typing& typing,
                       const ProgramCase& body) {
  add_mesh_features(features, body.mesh);
  add_graph_features(features, c, typing, body.inputs, body.mesh);
  add(features, "program", "several-ops", body.program.size() > 1);
  add(features, "program", "inner-result", !body.results.empty());
}

void add_body_features(Features& features, const Case&, const Typing&, const LayoutCase& body) {
  add_mesh_features(features, body.array.mesh);
  Placements placements;
  placements.include(body.array);
  placements.add_to(features, "layout");
}

void add_sharding_features(Features& features, const Sharding& sharding, const Sharding* even) {
  const auto add_trait = [&](std::string_view trait, bool holds) {
    add(features, "even_export", trait, holds);
  };
  add_trait("replicated", !sharding.replicated.empty());
  add_trait("unreduced", !sharding.unreduced.empty());
  add_trait("uneven", even != nullptr && even->dims != sharding.dims);
  for (const DimSharding& dim : sharding.dims) {
    add_trait("multi-axis", dim.axes.size() > 1);
    add_trait("open", dim.open);
    add_trait("priority", dim.priority.has_value());
    for (const AxisRef& axis : dim.axes) add_trait("sub-axis", axis.sub.has_value());
  }
}

void add_body_features(Features& features, const Case&, const Typing& typing,
                       const EvenExportCase& body) {
  add_mesh_features(features, body.mesh);
  const auto add_side = [&](const std::vector<BoundaryValue>& values,
                            const std::vector<Sharding>& even) {
    for (size_t i = 0; i < values.size(); ++i) {
      add_sharding_features(features, values[i].sharding, typing.refusal ? nullptr : &even[i]);
    }
  };
  add_side(body.arguments, typing.arguments);
  add_side(body.results, typing.results);
}

void add_body_features(Features& features, const Case& c, const Typing& typing,
                       const ExportCallCase& body) {
  add_graph_features(features, c, typing, body.inputs, {});
  add(features, "export_call", "mesh", !body.mesh.empty());
  add(features, "export_call", "several-devices", body.mesh.size() > 1);
  add(features, "export_call", "other-count",
      std::max(body.mesh.size(), 1) != body.call_mesh.size());
  add(features, "export_call", "in-shardings", !body.in_shardings.empty());
  add(features, "export_call", "out-shardings", !body.out_shardings.empty());
}

void add_body_features(Features& features, const Case& c, const Typing& typing,
                       const TreeReshardCase& body) {
  for (const auto& [name, mesh] : body.meshes) add_mesh_features(features, mesh);
  Placements placements;
  for (const Input& leaf : case_inputs(c)) {
    placements.include(leaf.type);
    add(features, "tree_reshard", "host-leaf", leaf.type.mesh.empty());
    const auto moved = typing.destinations.find(leaf.name);
    if (moved == typing.destinations.end()) continue;
    placements.include(moved->second);
    const std::vector<int>& from = leaf.type.mesh.devices();
    const std::vector<int>& to = moved->second.mesh.devices();
    add(features, "tree_reshard", "other-devices",
        !from.empty() && !std::is_permutation(from.begin(), from.end(), to.begin(), to.end()));
  }
  placements.add_to(features, "tree_reshard");
  add(features, "tree_reshard", "several-groups", typing.groups.size() > 1);
  add(features, "tree_reshard", "donate", body.donate);
}

void add_all(Features& features, std::string_view group,
             std::initializer_list<std::string_view> traits) {
  for (const std::string_view trait : traits) add(features, group, trait);
}

void add_reachable_of_programs(Features& features, const GeneratorOptions& options) {
  add_all(features, "mesh", {"several-axes", "unit-axis", "unused-axis", "permuted"});
  add(features, "mesh", "odd-axis", options.max_devices > 2);
  add(features, "mesh", "subset", options.max_devices > 2);
  add(features, "mesh", "auto", options.auto_axes);
  if (options.auto_axes && options.explicit_axes) add_all(features, "mesh", {"mixed", "manual"});
  if (options.max_ops > 1) add(features, "program", "several-ops");
  for (const std::string_view name : allowed_ops(options)) {
    const OpGenerator& generator = OpGenerators::get(name);
    add(features, "op", name);
    add(features, name, "sharded");
    for (size_t trait = 0; trait < trait_count(generator); ++trait)
      features.push_back(trait_feature(name, generator, trait));
  }
  if (!options.ops.empty()) return;
  add(features, "dtype", "integer");
  for (const DType dtype : all_dtypes())
    add(features, "dtype", short_name(dtype), !is_plain(dtype));
}

}  // namespace
}  // namespace gen

std::vector<std::string> case_features(const Case& c, const Typing& typing) {
  gen::Features features;
  features.reserve(48);
  gen::add(features, "kind", to_text(c.kind()));
  if (typing.refusal) gen::add(features, "refused", typing.refusal->rule);
  std::visit([&](const auto& body) { gen::add_body_features(features, c, typing, body); }, c.body);
  return gen::sorted_set(std::move(features));
}

std::vector<std::string> reachable_features(const GeneratorOptions& options) {
  gen::Features features;
  for (const CaseKind kind : gen::allowed_kinds(options)) {
    gen::add(features, "kind", to_text(kind));
    const auto add_traits = [&](CaseKind of, std::initializer_list<std::string_view> traits) {
      if (kind == of) gen::add_all(features, to_text(kind), traits);
    };
    if (kind == CaseKind::Program) gen::add_reachable_of_programs(features, options);
    add_traits(CaseKind::Layout, {"sharded", "multi-axis", "unit-axis", "empty"});
    add_traits(CaseKind::EvenExport,
               {"replicated", "unreduced", "uneven", "multi-axis", "open", "priority", "sub-axis"});
    add_traits(CaseKind::ExportCall,
               {"mesh", "several-devices", "other-count", "in-shardings", "out-shardings"});
    add_traits(CaseKind::TreeReshard,
               {"sharded", "host-leaf", "other-devices", "several-groups", "donate"});
  }
  return gen::sorted_set(std::move(features));
}

}  // namespace shardcheck
