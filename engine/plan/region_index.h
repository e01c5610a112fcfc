#pragma once

#include <cstdint>
#include <vector>

#include "engine/plan/region.h"

namespace shardcheck::plan {

// Finds the regions that overlap another without looking at them all. It is a tree of bounds over
// the regions in their given order, so it prunes well if that order is sorted or a mesh's.
class RegionIndex {
 public:
  RegionIndex() = default;
  // The regions outlive the index.
  explicit RegionIndex(std::vector<const Region*> regions);

  // Calls visit(position), in ascending order.
  template <class Visit>
  void for_each_overlapping(const Region& query, const Visit& visit) const {
    search(root(), query, visit);
  }

  // Among the first `limit` regions. Whole subtrees are counted at once.
  int64_t count_overlapping(const Region& query, int limit) const {
    return count(root(), query, limit);
  }

 private:
  struct Node {
    int id;
    int begin;
    int end;

    bool is_leaf() const { return end - begin <= 8; }
    Node left() const { return {(2 * id) + 1, begin, (begin + end) / 2}; }
    Node right() const { return {(2 * id) + 2, (begin + end) / 2, end}; }
  };

  struct Bounds {
    Region any;  // a query that misses this overlaps none of a node's regions
    Region all;  // one that overlaps this overlaps them all; its ranges may run backwards
  };

  Node root() const { return {0, 0, static_cast<int>(regions_.size())}; }
  Bounds build(Node node);
  int64_t count(Node node, const Region& query, int limit) const;

  template <class Visit>
  void search(Node node, const Region& query, const Visit& visit) const {
    if (node.is_leaf()) {
      for (int position = node.begin; position < node.end; ++position) {
        if (overlaps(*regions_[position], query)) visit(position);
      }
    } else if (overlaps(bounds_[node.id].any, query)) {
      search(node.left(), query, visit);
      search(node.right(), query, visit);
    }
  }

  std::vector<const Region*> regions_;
  std::vector<Bounds> bounds_;  // of the nodes that are not leaves, by id
};

// Indexes the member `region` of each item.
template <class Items>
RegionIndex index_regions(const Items& items) {
  std::vector<const Region*> regions;
  regions.reserve(items.size());
  for (const auto& item : items) regions.push_back(&item.region);
  return RegionIndex(std::move(regions));
}

}  // namespace shardcheck::plan
