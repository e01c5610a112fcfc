#include "generators/kinds.h"
#include "generators/placements.h"

namespace shardcheck::gen {
namespace {

// The whole axis, or the sub-axes that it factors into, major first.
std::vector<AxisRef> draw_parts(Random& random, const MeshAxis& axis) {
  Dims sizes;
  int64_t rest = axis.size;
  for (int64_t factor = 2; factor < rest && random.percent(45);) {
    while (rest % factor != 0) ++factor;
    if (factor == rest) break;
    sizes.push_back(factor);
    rest /= factor;
  }
  if (sizes.empty()) return {{axis.name}};
  sizes.push_back(rest);
  random.shuffle(sizes);
  std::vector<AxisRef> parts;
  int64_t pre_size = 1;
  for (const int64_t size : sizes) {
    parts.push_back({axis.name, SubAxis{pre_size, size}});
    pre_size *= size;
  }
  return parts;
}

// Parts are placed major first, so only the one before could merge with the one being placed.
bool would_merge(const std::vector<AxisRef>& list, size_t position, const AxisRef& part) {
  return position > 0 && list[position - 1].name == part.name;
}

void spoil_list(Random& random, const MeshAxis& axis, std::vector<AxisRef>& list) {
  if (random.percent(25)) {
    list.push_back({"p"});
    if (random.percent(50)) list.push_back({"q"});
  } else if (random.percent(35)) {
    list.push_back({axis.name, SubAxis{random.between(0, 3), random.between(1, axis.size)}});
  } else if (random.percent(50)) {
    list.insert(list.end(), {{axis.name, SubAxis{1, 2}}, {axis.name, SubAxis{2, axis.size / 2}}});
  } else {
    list.insert(list.begin(), {axis.name});
  }
}

void spoil_sharding(Random& random, const Mesh& mesh, Sharding& sharding) {
  if (random.percent(60)) sharding = {.dims = std::vector<DimSharding>(sharding.dims.size())};
  const MeshAxis& axis = random.pick(mesh.axes());
  if (sharding.dims.empty() || random.percent(10)) {
    sharding.dims.emplace_back();
  } else if (random.percent(10)) {
    sharding.dims[random.below(sharding.dims.size())] = {.priority = 1};
  } else if (random.percent(15)) {
    sharding.replicated = {{mesh.axes().back().name}, {mesh.axes().front().name}};
  } else if (random.percent(50)) {
    spoil_list(random, axis, sharding.dims[random.below(sharding.dims.size())].axes);
  } else {
    spoil_list(random, axis, random.percent(60) ? sharding.replicated : sharding.unreduced);
  }
}

BoundaryValue draw_boundary_value(Random& random, const Mesh& mesh) {
  const int rank = draw_rank(random, 0, 3);
  BoundaryValue value{{draw_dtype(random, DTypes::Ordered), Dims(rank)},
                      draw_sharding(random, mesh, rank)};
  for (int64_t& size : value.array.shape) {
    size = random.percent(3) ? 0 : random.pick({1, 1, 2, 2, 3, 4});
    size *= random.between(1, rank > 2 ? 3 : 7);
  }
  return value;
}

}  // namespace

Sharding draw_sharding(Random& random, const Mesh& mesh, int rank) {
  Sharding sharding{.dims = std::vector<DimSharding>(rank)};
  for (const MeshAxis& axis : mesh.axes()) {
    for (const AxisRef& part : draw_parts(random, axis)) {
      if (rank > 0 && random.percent(75)) {
        std::vector<AxisRef>& list = sharding.dims[random.below(rank)].axes;
        size_t position = list.size() - random.below(list.size() + 1);
        while (would_merge(list, position, part)) --position;
        list.insert(list.begin() + position, part);
      } else if (random.percent(50)) {
        std::vector<AxisRef>& list = random.percent(70) ? sharding.replicated : sharding.unreduced;
        if (!would_merge(list, list.size(), part)) list.push_back(part);
      }
    }
  }
  for (DimSharding& dim : sharding.dims) {
    dim.open = random.percent(20);
    if ((dim.open || !dim.axes.empty()) && random.percent(20)) dim.priority = random.below(3);
  }
  return sharding;
}

EvenExportCase draw_even_export(Random& random, const GeneratorOptions& options, bool spoiled) {
  // Sub-axes need axes that are not prime, so these meshes are as large as is allowed more often.
  const int64_t devices =
      random.percent(40) ? options.max_devices : draw_device_count(random, options.max_devices);
  EvenExportCase body{.mesh = Mesh(draw_axes(random, devices))};
  const int count = random.pick({1, 2, 2, 3});
  for (int i = 0; i < count; ++i) {
    BoundaryValue value = draw_boundary_value(random, body.mesh);
    if (spoiled && i == 0) spoil_sharding(random, body.mesh, value.sharding);
    (random.percent(55) ? body.arguments : body.results).push_back(std::move(value));
  }
  return body;
}

}  // namespace shardcheck::gen
