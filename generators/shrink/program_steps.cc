#include "generators/shrink/shrinker.h"
#include "spec/ops/bodies.h"

namespace shardcheck::gen {
namespace {

using Kept = std::vector<bool>;  // by site; those in a body go with their op

// Gives a result that becomes an input the auto axes that it may have had.
using Placer = std::function<void(const Value& result, ArrayType& placement)>;

void add_auto_axis(const std::string& name, int dim, ArrayType& placement) {
  const std::optional<int> axis = placement.mesh.find_axis(name);
  if (!axis || dim >= placement.rank() || uses_axis(placement.spec, name)) return;
  const MeshAxis& found = placement.mesh.axes()[*axis];
  if (found.type == AxisType::Auto &&
      placement.shape[dim] % (shard_count(placement, dim) * found.size) == 0) {
    placement.spec.dims[dim].push_back(name);
  }
}

// Each dimension takes the axes of those linked to it, the latest first.
Placer likeliest_placer(const Graph& graph) {
  return [&graph, links = graph.links(false)](const Value& result, ArrayType& placement) {
    const auto inherit = [&](const Value& source, const PartitionSpec& spec) {
      for (int from = 0; from < std::min<int>(source.rank(), spec.dims.size()); ++from) {
        for (int dim = 0; dim < result.rank(); ++dim) {
          if (links.group(source, from) != links.group(result, dim)) continue;
          for (const std::string& name : spec.dims[from]) add_auto_axis(name, dim, placement);
        }
      }
    };
    for (auto site = graph.sites().rbegin(); site != graph.sites().rend(); ++site) {
      const auto* pinned = site->params().find<PartitionSpec>("sharding");
      if (pinned != nullptr && (result.is_input || &site->out() <= &result))
        inherit(site->out(), *pinned);
    }
    for (const Value& value : graph.values()) inherit(value, value.type->spec);
  };
}

// After a cast, the ops that are kept may start on another mesh than the case did.
void move_to_mesh(const Mesh& mesh, ProgramCase& body) {
  body.mesh = mesh;
  for (Input& input : body.inputs) {
    if (!input.type.mesh.empty()) input.type.mesh = mesh;
  }
}

// The results of the other ops become inputs.
Case keeping(const Shrinker& shrinker, const Kept& kept, const Placer& place) {
  Case c = shrinker.current();
  const std::vector<Site>& sites = shrinker.graph().sites();
  Program& program = *program_part(c);
  program.clear();
  std::optional<Mesh> mesh;
  for (size_t i = 0; i < kept.size(); ++i) {
    const Site& site = sites[i];
    if (site.depth > 0 || !kept[i]) continue;
    program.push_back(*site.op);
    if (!mesh && !site.operands.empty() && !site.in().type->mesh.empty())
      mesh = site.in().type->mesh;
  }
  const std::vector<std::string_view> reads = names_read(program);
  for (size_t i = 0; i < kept.size(); ++i) {
    if (sites[i].depth > 0 || kept[i]) continue;
    for (const Value* result : sites[i].results) {
      if (!contains(reads, result->name)) continue;
      ArrayType placement = replicated_type(result->type->dtype, result->shape());
      if (c.kind() == CaseKind::Program) place(*result, placement = *result->type);
      inputs_part(c)->push_back({std::string(result->name), std::move(placement)});
      if (auto* body = std::get_if<ProgramCase>(&c.body)) std::erase(body->results, result->name);
    }
  }
  if (auto* body = std::get_if<ProgramCase>(&c.body))
    move_to_mesh(mesh.value_or(body->mesh), *body);
  return c;
}

// The sites that are in no body.
std::vector<size_t> outermost(const Graph& graph) {
  std::vector<size_t> positions;
  for (size_t i = 0; i < graph.sites().size(); ++i) {
    if (graph.sites()[i].depth == 0) positions.push_back(i);
  }
  return positions;
}

Kept only(const Graph& graph, size_t position) {
  Kept kept(graph.sites().size());
  kept[position] = true;
  return kept;
}

Kept all_but_these(const Graph& graph, std::span<const size_t> positions) {
  Kept kept(graph.sites().size(), true);
  for (const size_t position : positions) kept[position] = false;
  return kept;
}

Kept all_but(const Graph& graph, size_t position) { return all_but_these(graph, {&position, 1}); }

// An op and all that it depends on.
Kept slice_of(const Graph& graph, size_t position) {
  Kept kept = only(graph, position);
  for (size_t reader = position + 1; reader-- > 0;) {
    const Site& site = graph.sites()[reader];
    for (size_t source = 0; source < reader && kept[reader]; ++source) {
      if (source >= site.first_inner) kept[source] = true;
      for (const Value* result : graph.sites()[source].results) {
        if (contains(site.operands, result) || contains(site.returned, result)) kept[source] = true;
      }
    }
  }
  return kept;
}

// Lets the readers of an op's result read one of its operands.
bool offer_bypassed(Shrinker& shrinker, size_t position) {
  const Site& site = shrinker.graph().sites()[position];
  for (const Value* operand : site.operands) {
    if (operand->shape() != site.out().shape()) continue;
    Case c = shrinker.current();
    replace_op(c, *all_ops(c)[position], {});
    redirect(c, site.op->out[0], std::string(operand->name));
    if (shrinker.offer(std::move(c))) return true;
  }
  return false;
}

// An op may have been sharded only by the ops around it.
bool offer_one_op_with_spread_axes(Shrinker& shrinker) {
  const Graph& graph = shrinker.graph();
  const Placer place = likeliest_placer(graph);
  for (const size_t i : outermost(graph)) {
    Case c = keeping(shrinker, only(graph, i), place);
    for (Input& input : *inputs_part(c)) place(graph.value(input.name), input.type);
    if (shrinker.offer(std::move(c))) return true;
  }
  return false;
}

std::vector<std::string> plainest_names(std::span<const Value* const> values) {
  std::vector<std::string> names;
  for (const Value* value : values) names.push_back(Graph::plainest_name(*value));
  return names;
}

bool offer_fewer_results(Shrinker& shrinker) {
  const auto* body = std::get_if<ProgramCase>(&shrinker.current().body);
  for (size_t i = 0; body != nullptr && i < body->results.size(); ++i) {
    Case c = shrinker.current();
    std::vector<std::string>& results = c.as<ProgramCase>().results;
    results.erase(results.begin() + i);
    if (shrinker.offer(std::move(c))) return true;
  }
  return false;
}

}  // namespace

bool offer_fewer_ops(Shrinker& shrinker) {
  const Graph& graph = shrinker.graph();
  const std::vector<size_t> positions = outermost(graph);
  if (positions.size() < 2) return offer_fewer_results(shrinker);
  const Placer place = likeliest_placer(graph);
  for (const Range& stretch : stretches_to_remove(std::ssize(positions))) {
    const auto removed = std::span(positions).subspan(stretch.begin, stretch.size());
    if (shrinker.offer(keeping(shrinker, all_but_these(graph, removed), place))) return true;
  }
  for (const auto choose : {only, slice_of, all_but}) {
    for (const size_t i : positions) {
      if (shrinker.offer(keeping(shrinker, choose(graph, i), place))) return true;
    }
  }
  for (const size_t i : positions) {
    if (offer_bypassed(shrinker, i)) return true;
  }
  return offer_fewer_results(shrinker);
}

// Tries each auto axis on each dimension of a result that becomes an input.
bool offer_other_cuts(Shrinker& shrinker) {
  const Graph& graph = shrinker.graph();
  std::vector<size_t> positions = outermost(graph);
  if (positions.size() < 2 || shrinker.current().kind() != CaseKind::Program) return false;
  if (offer_one_op_with_spread_axes(shrinker)) return true;
  positions.pop_back();
  for (const size_t i : positions) {
    const Value& cut = graph.sites()[i].out();
    const auto offer_cut = [&](const Placer& place) {
      return shrinker.offer(keeping(shrinker, all_but(graph, i), place));
    };
    if (offer_cut([](const Value&, ArrayType&) {})) return true;
    for (const MeshAxis& axis : cut.type->mesh.axes()) {
      for (int dim = 0; dim < cut.rank() && axis.type == AxisType::Auto; ++dim) {
        if (offer_cut([&](const Value&, ArrayType& placement) {
              add_auto_axis(axis.name, dim, placement);
            }))
          return true;
      }
    }
  }
  return false;
}

bool offer_plain_names(Shrinker& shrinker) {
  const Graph& graph = shrinker.graph();
  if (graph.sites().empty()) return false;
  const auto renamed = [&](const std::string& name) {
    return Graph::plainest_name(graph.value(name));
  };
  const auto rename_all = [&](std::vector<std::string>& names) {
    std::transform(names.begin(), names.end(), names.begin(), renamed);
  };
  const auto rename_keys = [&](auto& map) {
    for (auto& [name, entry] : std::exchange(map, {})) map.emplace(renamed(name), std::move(entry));
  };
  Case c = shrinker.current();
  for (Input& input : *inputs_part(c)) input.name = renamed(input.name);
  const std::vector<Op*> ops = all_ops(c);
  for (size_t i = 0; i < ops.size(); ++i) {
    const Site& site = graph.sites()[i];
    ops[i]->in = plainest_names(site.operands);
    ops[i]->out = plainest_names(site.results);
    ops[i]->results = plainest_names(site.returned);
  }
  rename_keys(c.values);
  if (auto* call = std::get_if<ExportCallCase>(&c.body)) {
    for (auto* specs : {&call->in_shardings, &call->out_shardings, &call->call_shardings})
      rename_keys(*specs);
  } else {
    rename_all(c.as<ProgramCase>().results);
  }
  return shrinker.offer(std::move(c));
}

}  // namespace shardcheck::gen
