#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shardcheck {

enum class TreeKind : uint8_t { Null, Leaf, List, Map };

// A PyTree.
template <class Leaf>
struct Tree {
  TreeKind kind = TreeKind::Null;
  Leaf leaf{};
  std::vector<std::string> keys;  // of a map: sorted, one for each child
  std::vector<Tree> children;

  bool operator==(const Tree&) const = default;
};

// "params/0". A key's own '/' and '~' are escaped as in a JSON pointer, so that paths are unique.
std::string child_path(const std::string& parent, const std::string& key, bool parent_is_root);

// Calls visit(path, leaf) depth first. A tree that is one leaf has the path "".
template <class AnyTree, class Visit>
void for_each_leaf(AnyTree& tree, const Visit& visit, const std::string& path = "",
                   bool is_root = true) {
  if (tree.kind == TreeKind::Leaf) visit(path, tree.leaf);
  for (size_t i = 0; i < tree.children.size(); ++i) {
    const std::string key = tree.kind == TreeKind::Map ? tree.keys[i] : std::to_string(i);
    for_each_leaf(tree.children[i], visit, child_path(path, key, is_root), false);
  }
}

}  // namespace shardcheck
