#include "generators/shrink/shrinker.h"

// Steps that remove what only one kind of case has.
namespace shardcheck::gen {
namespace {

bool offer_edit(Shrinker& shrinker, const auto& body) {
  Case c = shrinker.current();
  c.body = body;
  return shrinker.offer(std::move(c));
}

// The stretches of a long list, then each item.
std::vector<Range> removals(int64_t count) {
  std::vector<Range> stretches = stretches_to_remove(count);
  for (int64_t i = 0; i < count; ++i) stretches.push_back({i, i + 1});
  return stretches;
}

template <class Item>
void remove_stretch(std::vector<Item>& items, Range stretch) {
  if (stretch.end <= std::ssize(items))
    items.erase(items.begin() + stretch.begin, items.begin() + stretch.end);
}

bool offer_fewer(Shrinker&, const LayoutCase&) { return false; }

bool offer_fewer(Shrinker& shrinker, const ProgramCase& body) {
  for (size_t i = 0; i < body.inputs.size(); ++i) {
    if (!body.inputs[i].type.mesh.empty()) continue;
    ProgramCase placed = body;
    placed.inputs[i].type.mesh = body.mesh;
    if (offer_edit(shrinker, placed)) return true;
  }
  return false;
}

bool offer_fewer(Shrinker& shrinker, const EvenExportCase& body) {
  if (body.arguments.size() + body.results.size() < 2) return false;
  for (const auto side : {&EvenExportCase::arguments, &EvenExportCase::results}) {
    for (const Range& stretch : removals(std::ssize(body.*side))) {
      EvenExportCase fewer = body;
      remove_stretch(fewer.*side, stretch);
      if (offer_edit(shrinker, fewer)) return true;
    }
  }
  return false;
}

bool offer_fewer(Shrinker& shrinker, const ExportCallCase& body) {
  if (offer_edit(shrinker,
                 ExportCallCase{
                     {}, body.inputs, {}, {}, body.program, body.call_mesh, body.call_shardings}))
    return true;
  for (const auto specs : {&ExportCallCase::in_shardings, &ExportCallCase::out_shardings,
                           &ExportCallCase::call_shardings}) {
    for (const auto& [name, spec] : body.*specs) {
      ExportCallCase fewer = body;
      (fewer.*specs).erase(name);
      if (offer_edit(shrinker, fewer)) return true;
    }
  }
  return false;
}

template <class Leaf>
void remove_children(Tree<Leaf>& tree, Range stretch) {
  remove_stretch(tree.children, stretch);
  remove_stretch(tree.keys, stretch);
}

template <class Leaf>
void hoist_child(Tree<Leaf>& tree, size_t child) {
  if (child < tree.children.size()) tree = Tree<Leaf>(tree.children[child]);
}

// Where the path goes on below a leaf, it leads to that leaf.
template <class Leaf>
Tree<Leaf>& node_at(Tree<Leaf>& tree, std::span<const size_t> path) {
  if (path.empty() || path[0] >= tree.children.size()) return tree;
  return node_at(tree.children[path[0]], path.subspan(1));
}

// Replaces a node by one of its children, or takes some away, in both trees.
bool offer_pruned(Shrinker& shrinker, const TreeReshardCase& body, const Tree<SourceLeaf>& node,
                  std::vector<size_t> path) {
  const auto offer = [&](const auto& prune) {
    TreeReshardCase pruned = body;
    prune(node_at(pruned.tree, path));
    prune(node_at(pruned.to, path));
    return offer_edit(shrinker, pruned);
  };
  const int64_t count = std::ssize(node.children);
  // A long list is thinned before its children are tried alone.
  for (const Range& stretch : stretches_to_remove(count)) {
    if (offer([&](auto& tree) { remove_children(tree, stretch); })) return true;
  }
  for (int64_t child = 0; child < count; ++child) {
    if (offer([&](auto& tree) { hoist_child(tree, child); })) return true;
  }
  for (int64_t child = 0; child < count; ++child) {
    if (offer([&](auto& tree) { remove_children(tree, {child, child + 1}); })) return true;
  }
  for (path.push_back(0); path.back() < node.children.size(); ++path.back()) {
    if (offer_pruned(shrinker, body, node.children[path.back()], path)) return true;
  }
  return false;
}

bool offer_merged_meshes(Shrinker& shrinker, const TreeReshardCase& body) {
  for (const auto& gone : body.meshes) {
    for (const auto& kept : body.meshes) {
      TreeReshardCase merged = body;
      const auto move = [&](const std::string&, auto& leaf) {
        if (leaf.mesh == gone.first) leaf.mesh = kept.first;
      };
      for_each_leaf(merged.tree, move);
      for_each_leaf(merged.to, move);
      if (offer_edit(shrinker, merged)) return true;
    }
  }
  return false;
}

bool offer_fewer(Shrinker& shrinker, const TreeReshardCase& body) {
  return offer_pruned(shrinker, body, body.tree, {}) || offer_merged_meshes(shrinker, body) ||
         offer_edit(shrinker, TreeReshardCase{body.meshes, body.tree, body.to, false});
}

}  // namespace

bool offer_fewer_parts(Shrinker& shrinker) {
  return std::visit([&](const auto& body) { return offer_fewer(shrinker, body); },
                    shrinker.current().body);
}

}  // namespace shardcheck::gen
