#include "generators/shrink/shrinker.h"

namespace shardcheck::gen {
namespace {

constexpr int64_t kGone = 0;

Edits unsharding(const std::string& name) {
  const auto from_spec = [name](PartitionSpec& spec) {
    for (Axes* axes : axis_lists(spec)) std::erase(*axes, name);
  };
  const auto from_sharding = [name](Sharding& sharding) {
    for (auto* axes : axis_lists(sharding))
      std::erase_if(*axes, [&](const AxisRef& axis) { return axis.name == name; });
    for (DimSharding& dim : sharding.dims) {
      if (dim.axes.empty()) dim.priority.reset();
    }
  };
  return {.spec = from_spec, .sharding = from_sharding};
}

// The mesh keeps its first devices.
Case with_axis_size(Case c, const std::string& scope, const std::string& name, int64_t size) {
  Edits edits = size == kGone ? unsharding(name) : Edits{};
  edits.mesh = [&](Mesh& mesh) {
    const std::optional<int> position = mesh.find_axis(name);
    if (!position || mesh.axes()[*position].size < size ||
        (size == kGone && mesh.axes().size() == 1))
      return;
    std::vector<MeshAxis> axes = mesh.axes();
    std::vector<int> devices = mesh.devices();
    devices.resize(devices.size() / axes[*position].size * std::max<int64_t>(size, 1));
    axes[*position].size = size;
    if (size == kGone) axes.erase(axes.begin() + *position);
    mesh = Mesh(std::move(axes), std::move(devices));
  };
  return edited(std::move(c), scope, edits);
}

Case with_only_axis(Case c, const std::string& scope, const Mesh& mesh, const MeshAxis& kept) {
  for (const MeshAxis& axis : mesh.axes()) {
    c = with_axis_size(std::move(c), scope, axis.name, axis.name == kept.name ? 2 : kGone);
  }
  return c;
}

// First with shards of the same size as before, then with arrays of the same size.
bool offer_axis_size(Shrinker& shrinker, const Case& base, const MeshAxis& axis, int64_t size) {
  const Graph& graph = shrinker.graph();
  const Links links = graph.links(false);
  Resizing scaled(graph);
  const auto scale_dim = [&](const Value& value, int64_t dim) {
    scale_group(graph, links, links.group(value, dim), axis.size, std::max<int64_t>(size, 1),
                scaled);
  };
  const auto scale = [&](const Value& value, const PartitionSpec& spec) {
    if (const auto dim = dim_using(spec, axis.name)) scale_dim(value, *dim);
  };
  for (const Value& value : graph.values()) scale(value, value.type->spec);
  for (const Site& site : graph.sites()) {
    const auto* specs = site.params().find<std::vector<PartitionSpec>>("in_specs");
    for (size_t i = 0; specs != nullptr && i < specs->size(); ++i) scale(site.in(i), (*specs)[i]);
  }
  // Where the axis is manual, a value is already one shard.
  for (const Value& value : graph.values()) {
    const Mesh& mesh = value.type->mesh;
    if (!mesh.find_axis(axis.name) || mesh.axis(axis.name).type != AxisType::Manual) continue;
    for (int dim = 0; dim < value.rank(); ++dim) scaled.at(value, dim) = value.size(dim);
  }
  // A collective cuts a dimension into a part for each position.
  for (const Site& site : graph.sites()) {
    const int64_t dim =
        site.params().get_or("split_axis", site.params().get_or<int64_t>("scatter_dimension", -1));
    if (dim < 0 || !contains(site.params().get<Axes>("axis_name"), axis.name)) continue;
    scale_dim(site.in(), dim);
  }
  return offer_resized(shrinker, base, scaled) || shrinker.offer(base);
}

bool offer_fewer_devices(Shrinker& shrinker, const std::string& scope, const Mesh& mesh) {
  const Case& c = shrinker.current();
  for (const MeshAxis& axis : mesh.axes()) {
    if (axis.size == 1 || mesh.axes().size() == 1) continue;
    if (offer_axis_size(shrinker, with_only_axis(c, scope, mesh, axis), axis, 2)) return true;
  }
  for (const int64_t size : Dims{kGone, 2, 3, 4, 8, 16, 32, 64, 128}) {
    for (const MeshAxis& axis : mesh.axes()) {
      if (size >= axis.size || (size == kGone && mesh.axes().size() == 1)) continue;
      if (offer_axis_size(shrinker, with_axis_size(c, scope, axis.name, size), axis, size))
        return true;
    }
  }
  return false;
}

// An export and its call must mostly keep the same number of devices.
bool offer_two_devices_each(Shrinker& shrinker, const ExportCallCase& body) {
  for (const MeshAxis& exported : body.mesh.axes()) {
    for (const MeshAxis& called : body.call_mesh.axes()) {
      const Case half = with_only_axis(shrinker.current(), "", body.mesh, exported);
      if (shrinker.offer(with_only_axis(half, "call", body.call_mesh, called))) return true;
    }
  }
  return false;
}

bool offer_plainer_devices(Shrinker& shrinker, const std::string& scope, const Mesh& mesh) {
  if (mesh.has_default_devices()) return false;
  std::vector<int> sorted = mesh.devices();
  std::sort(sorted.begin(), sorted.end());
  std::vector<int> ranks;
  for (const int id : mesh.devices())
    ranks.push_back(std::lower_bound(sorted.begin(), sorted.end(), id) - sorted.begin());
  for (const std::vector<int>& devices : {std::vector<int>{}, ranks, sorted}) {
    const auto renumber = [&](Mesh& each) {
      if (each.size() == mesh.size()) each = Mesh(each.axes(), devices);
    };
    if (shrinker.offer(edited(shrinker.current(), scope, {.mesh = renumber}))) return true;
  }
  return false;
}

// Makes all axes explicit, or else one.
bool offer_explicit_axes(Shrinker& shrinker, const std::string& scope, const Mesh& mesh) {
  if (shrinker.current().kind() == CaseKind::ExportCall) return false;
  std::vector<std::string> names{""};
  for (const MeshAxis& axis : mesh.axes()) names.push_back(axis.name);
  for (const std::string& name : names) {
    const auto retype = [&](Mesh& each) {
      std::vector<MeshAxis> axes = each.axes();
      for (MeshAxis& axis : axes) {
        if (name.empty() || axis.name == name) axis.type = AxisType::Explicit;
      }
      each = Mesh(std::move(axes), each.devices());
    };
    if (shrinker.offer(edited(shrinker.current(), scope, {.mesh = retype}))) return true;
  }
  return false;
}

// Calls `offer` with the list short of each item in turn.
template <class Item, class Offer>
bool offer_each_removal(std::vector<Item>& list, const Offer& offer) {
  for (size_t i = 0; i < list.size(); ++i) {
    const Item removed = list[i];
    list.erase(list.begin() + i);
    if (offer()) return true;
    list.insert(list.begin() + i, removed);
  }
  return false;
}

// An edit that replaces only the one at `position` among those that it visits.
template <class T>
std::function<void(T&)> replacing(size_t position, const T& replacement) {
  return [position, replacement, visited = size_t{0}](T& each) mutable {
    if (visited++ == position) each = replacement;
  };
}

bool offer_simpler_specs(Shrinker& shrinker, const std::string& scope) {
  std::vector<PartitionSpec> specs;
  edited(shrinker.current(), scope, {.spec = [&](PartitionSpec& spec) { specs.push_back(spec); }});
  for (size_t i = 0; i < specs.size(); ++i) {
    const auto offer = [&] {
      return shrinker.offer(edited(shrinker.current(), scope, {.spec = replacing(i, specs[i])}));
    };
    for (Axes* axes : axis_lists(specs[i])) {
      if (offer_each_removal(*axes, offer)) return true;
    }
  }
  return false;
}

bool offer_simpler_shardings(Shrinker& shrinker, const std::string& scope) {
  std::vector<Sharding> shardings;
  edited(shrinker.current(), scope,
         {.sharding = [&](Sharding& sharding) { shardings.push_back(sharding); }});
  for (size_t i = 0; i < shardings.size(); ++i) {
    Sharding& sharding = shardings[i];
    const auto offer = [&] {
      return shrinker.offer(
          edited(shrinker.current(), scope, {.sharding = replacing(i, sharding)}));
    };
    const auto offer_reset = [&](auto& field) {
      const auto before = std::exchange(field, {});
      const bool taken = offer();
      field = before;
      return taken;
    };
    for (DimSharding& dim : sharding.dims) {
      if (offer_reset(dim.priority) || offer_reset(dim.open)) return true;
    }
    for (auto* axes : axis_lists(sharding)) {
      if (offer_each_removal(*axes, offer)) return true;
      for (AxisRef& axis : *axes) {
        if (offer_reset(axis.sub)) return true;
      }
    }
  }
  return false;
}

}  // namespace

bool offer_smaller_meshes(Shrinker& shrinker) {
  const auto* call = std::get_if<ExportCallCase>(&shrinker.current().body);
  if (call != nullptr && offer_two_devices_each(shrinker, *call)) return true;
  for (const auto& [scope, mesh] : scoped_meshes(shrinker.current())) {
    if (mesh.empty()) continue;
    if (offer_plainer_devices(shrinker, scope, mesh) ||
        offer_fewer_devices(shrinker, scope, mesh) || offer_explicit_axes(shrinker, scope, mesh))
      return true;
  }
  return false;
}

bool offer_less_sharding(Shrinker& shrinker) {
  for (const auto& [scope, mesh] : scoped_meshes(shrinker.current())) {
    for (const MeshAxis& axis : mesh.axes()) {
      if (shrinker.offer(edited(shrinker.current(), scope, unsharding(axis.name)))) return true;
    }
    if (offer_simpler_specs(shrinker, scope) || offer_simpler_shardings(shrinker, scope))
      return true;
  }
  return false;
}

bool offer_plain_axis_names(Shrinker& shrinker) {
  for (const auto& entry : scoped_meshes(shrinker.current())) {
    const Mesh& mesh = entry.second;
    const auto rename = [&](std::string& name) {
      if (const auto position = mesh.find_axis(name)) name = axis_name(*position);
    };
    const auto in_mesh = [&](Mesh& each) {
      // A near miss may cast to a mesh with other names, which the new ones could clash with.
      std::vector<MeshAxis> axes = each.axes();
      const auto is_known = [&](const MeshAxis& axis) {
        return mesh.find_axis(axis.name).has_value();
      };
      if (each.empty() || !std::all_of(axes.begin(), axes.end(), is_known)) return;
      for (MeshAxis& axis : axes) rename(axis.name);
      each = Mesh(std::move(axes), each.devices());
    };
    const auto in_spec = [&](PartitionSpec& spec) {
      for (Axes* axes : axis_lists(spec)) std::for_each(axes->begin(), axes->end(), rename);
    };
    const auto in_sharding = [&](Sharding& sharding) {
      for (auto* axes : axis_lists(sharding)) {
        for (AxisRef& axis : *axes) rename(axis.name);
      }
    };
    if (shrinker.offer(edited(shrinker.current(), entry.first, {in_mesh, in_spec, in_sharding})))
      return true;
  }
  return false;
}

}  // namespace shardcheck::gen
