#include "engine/rules/axes.h"
#include "engine/rules/fit.h"
#include "engine/rules/kinds.h"

namespace shardcheck::rules {
namespace {

const Rule kSameNodes("tree_reshard.C1");
const Rule kNullCoversNothing("tree_reshard.C2");
const Rule kWholeValues("tree_reshard.C3");
const Rule kPrefix("tree_reshard.R1");
const Rule kGroups("tree_reshard.R2");
const Rule kHostLeaves("tree_reshard.R3");
const Rule kDonation("tree_reshard.R4");

// A node of the tree, and where it is.
struct Subtree {
  const Tree<SourceLeaf>& node;
  std::string path;
  bool is_root = false;

  Subtree child(size_t i) const {
    const std::string key = node.kind == TreeKind::Map ? node.keys[i] : std::to_string(i);
    return {node.children[i], child_path(path, key, is_root)};
  }
  std::string place() const { return is_root ? "the root" : "'" + path + "'"; }
};

template <class Leaf>
std::string describe(const Tree<Leaf>& node) {
  if (node.kind == TreeKind::Null) return "null";
  if (node.kind == TreeKind::Leaf) return "a leaf";
  if (node.kind == TreeKind::List) return fmt::format("a list of {}", node.children.size());
  return node.keys.empty() ? "an empty map" : "a map of " + to_text(node.keys);
}

bool has_leaves(const Tree<SourceLeaf>& node) {
  return node.kind == TreeKind::Leaf ||
         std::any_of(node.children.begin(), node.children.end(), has_leaves);
}

// Walks the tree and `to` together, giving each leaf its destination and its group.
class TreeWalk {
 public:
  TreeWalk(const TreeReshardCase& body, Checker& check, Typing& typing)
      : meshes_(body.meshes), check_(check), typing_(typing) {}

  bool match(const Subtree& tree, const Tree<Destination>& to) {
    if (to.kind == TreeKind::Leaf) return cover(tree, to.leaf);
    if (to.kind == TreeKind::Null) {
      return check_.require(
          kNullCoversNothing, !has_leaves(tree.node),
          "`to` is null at {}, where the tree has leaves; give them a destination", tree.place());
    }
    check_.cite(kSameNodes);
    if (to.kind != tree.node.kind || to.keys != tree.node.keys ||
        to.children.size() != tree.node.children.size()) {
      return check_.refuse(kSameNodes,
                           "at {}, `to` has {} and the tree has {}; match the tree, or cover it "
                           "with one destination",
                           tree.place(), describe(to), describe(tree.node));
    }
    for (size_t i = 0; i < to.children.size(); ++i) {
      if (!match(tree.child(i), to.children[i])) return false;
    }
    return true;
  }

 private:
  bool cover(const Subtree& tree, const Destination& to) {
    if (tree.node.kind != TreeKind::Leaf) check_.cite(kPrefix);
    // A destination must make sense on its mesh even where it covers no leaf.
    const Mesh& mesh = meshes_.at(to.mesh);
    if (!check_axis_names(check_, mesh, to.spec) || !check_axis_types(check_, mesh, to.spec)) {
      return check_.blame("the destination of {}", tree.place());
    }
    const auto visit = [&](const std::string& path, const SourceLeaf& leaf) {
      if (!check_.refused()) move_leaf(path, leaf, to);
    };
    for_each_leaf(tree.node, visit, tree.path, tree.is_root);
    return !check_.refused();
  }

  bool check_whole_placement(const Mesh& mesh, const Dims& shape, const PartitionSpec& spec) {
    if (!check_placement(check_, mesh, shape, spec)) return false;
    return !has_sum_axes(spec) ||
           check_.refuse(kWholeValues, "{} has unreduced or reduced axes; use the op reshard",
                         spec);
  }

  bool move_leaf(const std::string& path, const SourceLeaf& leaf, const Destination& to) {
    const Mesh source = leaf.mesh.empty() ? Mesh() : meshes_.at(leaf.mesh);
    if (!check_whole_placement(source, leaf.type.shape, leaf.type.spec)) {
      return check_.blame("leaf '{}'", path);
    }
    ArrayType moved{leaf.type.dtype, leaf.type.shape, to.spec, meshes_.at(to.mesh)};
    if (!check_whole_placement(moved.mesh, moved.shape, moved.spec)) {
      return check_.blame("the destination of leaf '{}'", path);
    }
    moved.spec.dims.resize(moved.shape.size());
    typing_.types.emplace(path, explicit_type(moved));
    typing_.destinations.emplace(path, std::move(moved));
    check_.cite(source.empty() ? kHostLeaves : kGroups);
    if (!source.empty()) group_of(source).push_back(path);
    return true;
  }

  std::vector<std::string>& group_of(const Mesh& source) {
    std::vector<int> devices = source.devices();
    std::sort(devices.begin(), devices.end());
    const auto [entry, is_new] =
        group_by_devices_.emplace(std::move(devices), typing_.groups.size());
    if (is_new) typing_.groups.emplace_back();
    return typing_.groups[entry->second];
  }

  const ByName<Mesh>& meshes_;
  Checker& check_;
  Typing& typing_;
  std::map<std::vector<int>, size_t> group_by_devices_;
};

}  // namespace

void type_body(const TreeReshardCase& body, Checker& check, Typing& typing) {
  TreeWalk(body, check, typing).match({body.tree, "", true}, body.to);
  if (body.donate) check.cite(kDonation);
}

}  // namespace shardcheck::rules
