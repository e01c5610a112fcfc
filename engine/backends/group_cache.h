#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include "engine/backends/collective_shape.h"

namespace shardcheck {

// The communicators of the groupings that were used last. Making one takes all ranks, and up to
// seconds. All ranks make the same calls, so they miss and evict together.
template <class Communicator>
class GroupCache {
 public:
  static constexpr size_t kCapacity = 16;

  // Null if the call is over all ranks in their own order. `split` takes a GroupPlace and gives a
  // Communicator; it is called before the oldest is destroyed.
  template <class Split>
  Communicator* find(const Collective& call, int rank, const Split& split) {
    std::vector<std::vector<int>> groups = *call.groups;
    if (call.kind == CollectiveKind::AllReduce) {
      for (std::vector<int>& group : groups) std::sort(group.begin(), group.end());
    }
    std::sort(groups.begin(), groups.end());
    if (groups.size() == 1 && std::is_sorted(groups[0].begin(), groups[0].end())) return nullptr;

    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const auto& entry) { return entry.first == groups; });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      Communicator made = split(place_in(groups, rank));
      entries_.emplace_front(std::move(groups), std::move(made));
      if (entries_.size() > kCapacity) entries_.pop_back();
    }
    return &entries_.front().second;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& entry : entries_) visit(entry.second);
  }

 private:
  std::list<std::pair<std::vector<std::vector<int>>, Communicator>> entries_;  // newest first
};

}  // namespace shardcheck
