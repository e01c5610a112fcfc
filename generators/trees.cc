#include <array>
#include <numeric>

#include "generators/kinds.h"
#include "generators/placements.h"

namespace shardcheck::gen {
namespace {

// Sorted, and chosen so that sorting by bytes differs from sorting by letters or by number.
constexpr std::array kKeys{"10", "9", "Z", "a/b", "bias", "layer", "params", "w"};

// Device sets that are equal, permuted, overlapping and disjoint are all likely.
Mesh draw_tree_mesh(Random& random, const GeneratorOptions& options, const ByName<Mesh>& earlier) {
  std::vector<int> devices;
  if (!earlier.empty() && random.percent(30)) {
    devices = std::next(earlier.begin(), random.below(earlier.size()))->second.devices();
  } else {
    devices.resize(
        std::min(random.pick({2, 2, 1, 3, 4, 4, options.max_devices}), options.max_devices));
    std::iota(devices.begin(), devices.end(),
              random.between(0, options.max_devices - devices.size()));
  }
  if (random.percent(35)) random.shuffle(devices);
  std::vector<MeshAxis> axes = draw_axes(random, devices.size());
  if (!options.explicit_axes || (options.auto_axes && random.percent(15))) {
    for (MeshAxis& axis : axes) axis.type = AxisType::Auto;
  }
  return Mesh(std::move(axes), std::move(devices));
}

const std::pair<const std::string, Mesh>& pick_mesh(Random& random, const ByName<Mesh>& meshes) {
  return *std::next(meshes.begin(), random.below(meshes.size()));
}

SourceLeaf draw_leaf(Random& random, const ByName<Mesh>& meshes) {
  const auto& [name, mesh] = pick_mesh(random, meshes);
  Dims shape(draw_rank(random, 0, 3));
  for (int64_t& size : shape) size = random.pick({2, 4, 4, 1, 3, 6, shape.size() < 3 ? 12 : 2, 8});
  SourceLeaf leaf{replicated_type(draw_dtype(random), shape)};
  if (random.percent(15)) return leaf;
  leaf.type.spec = draw_spec(random, mesh, shape);
  leaf.mesh = name;
  return leaf;
}

Tree<SourceLeaf> draw_tree(Random& random, const ByName<Mesh>& meshes, int depth) {
  if (depth == 3 || random.percent(depth == 0 ? 8 : 70)) {
    if (depth > 0 && random.percent(8)) return {};
    return {TreeKind::Leaf, draw_leaf(random, meshes)};
  }
  Tree<SourceLeaf> tree{random.percent(55) ? TreeKind::Map : TreeKind::List};
  const int count = depth > 0 && random.percent(12) ? 0 : random.pick({2, 2, 1, 3, 4});
  for (const int64_t key : random.subset(kKeys.size(), count)) {
    if (tree.kind == TreeKind::Map) tree.keys.emplace_back(kKeys[key]);
    tree.children.push_back(draw_tree(random, meshes, depth + 1));
  }
  return tree;
}

// What fits this shape fits every leaf of the tree.
Dims common_shape(const Tree<SourceLeaf>& tree) {
  std::optional<Dims> common;
  for_each_leaf(tree, [&](const std::string&, const SourceLeaf& leaf) {
    if (!common) common = leaf.type.shape;
    common->resize(std::min(common->size(), leaf.type.shape.size()));
    for (size_t dim = 0; dim < common->size(); ++dim)
      (*common)[dim] = std::gcd((*common)[dim], leaf.type.shape[dim]);
  });
  return common.value_or(Dims{});
}

Tree<Destination> draw_prefix(Random& random, const ByName<Mesh>& meshes,
                              const Tree<SourceLeaf>& tree) {
  if (tree.kind == TreeKind::Null && random.percent(60)) return {};
  if (tree.kind == TreeKind::Null || tree.kind == TreeKind::Leaf || random.percent(25)) {
    const auto& [name, mesh] = pick_mesh(random, meshes);
    return {TreeKind::Leaf, {draw_spec(random, mesh, common_shape(tree)), name}};
  }
  Tree<Destination> prefix{.kind = tree.kind, .keys = tree.keys};
  for (const Tree<SourceLeaf>& child : tree.children)
    prefix.children.push_back(draw_prefix(random, meshes, child));
  return prefix;
}

void spoil_prefix(Random& random, const ByName<Mesh>& meshes, Tree<Destination>& prefix) {
  if (!prefix.children.empty() && random.percent(65)) {
    spoil_prefix(random, meshes, prefix.children[random.below(prefix.children.size())]);
  } else if (prefix.kind == TreeKind::Leaf && random.percent(70)) {
    spoil_spec(random, meshes.at(prefix.leaf.mesh), true, prefix.leaf.spec);
  } else if (prefix.children.empty() || random.percent(25)) {
    prefix = {random.percent(70) ? TreeKind::Null : TreeKind::List};
  } else if (prefix.kind == TreeKind::List) {
    prefix.children.pop_back();
  } else {
    prefix.keys.back() += "2";
  }
}

}  // namespace

TreeReshardCase draw_tree_reshard(Random& random, const GeneratorOptions& options, bool spoiled) {
  TreeReshardCase body;
  const int mesh_count = random.pick({2, 2, 3, 3, 4, 1});
  for (int i = 0; i < mesh_count; ++i) {
    body.meshes.emplace("m" + std::to_string(i), draw_tree_mesh(random, options, body.meshes));
  }
  body.tree = draw_tree(random, body.meshes, 0);
  body.to = draw_prefix(random, body.meshes, body.tree);
  body.donate = random.percent(20);
  if (spoiled) spoil_prefix(random, body.meshes, body.to);
  return body;
}

}  // namespace shardcheck::gen
