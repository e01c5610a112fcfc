#pragma once

#include <cstdint>

#include "engine/backends/backend.h"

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

}  // namespace shardcheck
