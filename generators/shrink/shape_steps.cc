#include <map>
#include <numeric>

#include "generators/shrink/shrinker.h"

namespace shardcheck::gen {
namespace {

struct Member {
  const Value* value = nullptr;
  int dim = 0;

  int64_t size() const { return value->size(dim); }
};

using Group = std::vector<Member>;

std::map<int, Group> groups_of(const Graph& graph, const Links& links) {
  std::map<int, Group> groups;
  for (const Value& value : graph.values()) {
    for (int dim = 0; dim < value.rank(); ++dim)
      groups[links.group(value, dim)].push_back({&value, dim});
  }
  return groups;
}

bool is_sharded(const Group& group) {
  return std::any_of(group.begin(), group.end(),
                     [](const Member& member) { return member.value->sharded(member.dim); });
}

bool offer_group_of_size(Shrinker& shrinker, const Group& group, int64_t size) {
  Resizing resizing(shrinker.graph());
  bool cuts_positions = false;
  for (const Member& member : group) {
    resizing.at(*member.value, member.dim) = size;
    cuts_positions = cuts_positions || holds_positions(shrinker.graph(), *member.value);
  }
  if (offer_resized(shrinker, shrinker.current(), resizing)) return true;
  // The index that matters may be among the last.
  resizing.keeps_last = true;
  return cuts_positions && offer_resized(shrinker, shrinker.current(), resizing);
}

// The two shortest sizes that the rules allow, then half, then ever less off.
bool offer_shorter_group(Shrinker& shrinker, const Group& group) {
  const int64_t size = group.front().size();
  int64_t step = 1;
  for (const Member& member : group)
    step = std::lcm(step, shard_count(*member.value->type, member.dim));
  const size_t enough = shrinker.offered_count() + 2;
  for (int64_t shorter = step; shorter <= 8 * step && (shorter < size || size == 0);
       shorter += step) {
    if (offer_group_of_size(shrinker, group, shorter)) return true;
    if (shrinker.offered_count() >= enough) break;
  }
  Dims sizes{size / step / 2 * step};
  for (const int64_t steps : amounts_to_remove(size / step)) sizes.push_back(size - steps * step);
  for (const int64_t shorter : sizes) {
    if (shorter > 2 * step && offer_group_of_size(shrinker, group, shorter)) return true;
  }
  return false;
}

// For dimensions that must keep their ratio, such as those of an array and of its update.
bool offer_scaled_groups(Shrinker& shrinker) {
  const Graph& graph = shrinker.graph();
  const Links links = graph.links(false);
  for (const auto& [id, group] : groups_of(graph, links)) {
    int64_t common = 0;
    for (const Member& member : group) common = std::gcd(common, member.size());
    for (const int64_t divisor : {int64_t{2}, int64_t{3}}) {
      const auto differs = [first = group.front().size()](const Member& member) {
        return member.size() != first;
      };
      if (common % divisor != 0 || std::none_of(group.begin(), group.end(), differs)) continue;
      Resizing resizing(graph);
      scale_group(graph, links, id, divisor, 1, resizing);
      if (offer_resized(shrinker, shrinker.current(), resizing)) return true;
    }
  }
  return false;
}

template <class Item>
void reorder(std::vector<Item>& items, const Dims& order) {
  items.resize(order.size());
  const std::vector<Item> before = items;
  for (size_t i = 0; i < order.size(); ++i) items[i] = before[order[i]];
}

}  // namespace

// Only for an op on its own. Its values are drawn anew.
bool offer_usual_layouts(Shrinker& shrinker) {
  const std::vector<Site>& sites = shrinker.graph().sites();
  if (sites.size() != 1 || sites[0].generator->reordered == nullptr) return false;
  Reordering usual = sites[0].generator->reordered(sites[0]);
  Case c = shrinker.current();
  for (const ArrayPart& part : array_parts(c)) {
    const size_t operand =
        std::find(usual.op.in.begin(), usual.op.in.end(), part.name) - usual.op.in.begin();
    if (operand == usual.op.in.size()) continue;
    reorder(*part.shape, usual.operands[operand]);
    for (PartitionSpec* spec : part.specs) reorder(spec->dims, usual.operands[operand]);
  }
  if (const auto* found = usual.op.params.find<PartitionSpec>("out_sharding")) {
    PartitionSpec spec = *found;
    reorder(spec.dims, usual.result);
    usual.op.params.set("out_sharding", std::move(spec));
  }
  program_part(c)->front() = std::move(usual.op);
  c.values.clear();
  return shrinker.offer(std::move(c));
}

bool offer_fewer_dims(Shrinker& shrinker) {
  const std::map<int, Group> groups = groups_of(shrinker.graph(), shrinker.graph().links(false));
  const auto same_value = [](const Member& a, const Member& b) { return a.value == b.value; };
  // A fault is likelier to need a sharded dimension.
  for (const bool sharded : {false, true}) {
    for (const auto& [id, group] : groups) {
      if (is_sharded(group) != sharded ||
          std::adjacent_find(group.begin(), group.end(), same_value) != group.end())
        continue;
      if (offer_group_of_size(shrinker, group, Resizing::kDropped)) return true;
    }
  }
  return false;
}

bool offer_shorter_dims(Shrinker& shrinker) {
  const std::map<int, Group> groups = groups_of(shrinker.graph(), shrinker.graph().links(true));
  for (const auto& [id, group] : groups) {
    if (offer_shorter_group(shrinker, group)) return true;
  }
  if (offer_scaled_groups(shrinker)) return true;
  // Sizes may be equal by chance, as those of a kernel and of what it slides over.
  for (const auto& [id, group] : groups) {
    for (size_t i = 1; i < group.size() && group[i].value->is_input; ++i) {
      if (offer_shorter_group(shrinker, {group[i]})) return true;
    }
  }
  return false;
}

}  // namespace shardcheck::gen
