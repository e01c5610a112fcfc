#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/backends/backend.h"
#include "spec/errors.h"

namespace shardcheck {

inline int group_size(const Collective& call) {
  return static_cast<int>(call.groups->at(0).size());
}

// The size of the buffer that a collective reads.
inline int64_t from_bytes(const Collective& call) {
  const bool scatters =
      call.kind == CollectiveKind::ReduceScatter || call.kind == CollectiveKind::AllToAll;
  return call.block_bytes * (scatters ? group_size(call) : 1);
}

// The size of the buffer that it writes.
inline int64_t to_bytes(const Collective& call) {
  const bool gathers =
      call.kind == CollectiveKind::AllGather || call.kind == CollectiveKind::AllToAll;
  return call.block_bytes * (gathers ? group_size(call) : 1);
}

// Where a rank is in a collective's groups.
struct GroupPlace {
  int group = 0;
  int position = 0;
};

inline GroupPlace place_in(const std::vector<std::vector<int>>& groups, int rank) {
  for (int group = 0; group < std::ssize(groups); ++group) {
    const auto found = std::find(groups[group].begin(), groups[group].end(), rank);
    if (found != groups[group].end()) {
      return {group, static_cast<int>(found - groups[group].begin())};
    }
  }
  broken_invariant("the groups hold every rank", __FILE__, __LINE__);
}

// An all-gather or all-to-all as messages, and the copy of the rank's own block.
struct BlockMessages {
  std::vector<Message> sends;
  std::vector<Message> receives;
  StridedCopy own;
};

inline BlockMessages as_messages(const Collective& call, int rank) {
  const std::vector<int>& group = call.groups->at(place_in(*call.groups, rank).group);
  const int64_t from_step = call.kind == CollectiveKind::AllToAll ? call.block_bytes : 0;
  BlockMessages result;
  for (int64_t position = 0; position < std::ssize(group); ++position) {
    const std::byte* from = call.from + position * from_step;
    std::byte* to = call.to + position * call.block_bytes;
    if (group[position] == rank) {
      result.own = {.from = from, .to = to, .run_bytes = call.block_bytes};
    } else {
      result.sends.push_back({group[position], const_cast<std::byte*>(from), call.block_bytes});
      result.receives.push_back({group[position], to, call.block_bytes});
    }
  }
  return result;
}

}  // namespace shardcheck
