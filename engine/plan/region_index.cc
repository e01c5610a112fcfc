#include "engine/plan/region_index.h"

namespace shardcheck::plan {

RegionIndex::RegionIndex(std::vector<const Region*> regions) : regions_(std::move(regions)) {
  if (!root().is_leaf()) build(root());
}

RegionIndex::Bounds RegionIndex::build(Node node) {
  if (node.is_leaf()) {
    Bounds bounds{*regions_[node.begin], *regions_[node.begin]};
    for (int position = node.begin + 1; position < node.end; ++position) {
      bounds.any = hull(bounds.any, *regions_[position]);
      bounds.all = intersection(bounds.all, *regions_[position]);
    }
    return bounds;
  }
  const Bounds right = build(node.right());
  const Bounds left = build(node.left());
  if (node.id >= bounds_.size()) bounds_.resize(node.id + 1);
  return bounds_[node.id] = {hull(left.any, right.any), intersection(left.all, right.all)};
}

int64_t RegionIndex::count(Node node, const Region& query, int limit) const {
  const int end = std::min(node.end, limit);
  if (node.begin >= end) return 0;
  if (node.is_leaf()) {
    return std::count_if(regions_.begin() + node.begin, regions_.begin() + end,
                         [&](const Region* region) { return overlaps(*region, query); });
  }
  if (!overlaps(bounds_[node.id].any, query)) return 0;
  if (overlaps(bounds_[node.id].all, query)) return end - node.begin;
  return count(node.left(), query, limit) + count(node.right(), query, limit);
}

}  // namespace shardcheck::plan
