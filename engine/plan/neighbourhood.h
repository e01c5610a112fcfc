#pragma once

#include "engine/plan/site.h"

namespace shardcheck::plan {

// Finds, in a few scans of the layouts, the tiles that bear on what one rank sends and receives.
// Planning with only those gives the rank the same messages, at a cost that grows with its peers.
// The filter refers to `move`, and is empty where all tiles must be planned.
TileFilter neighbourhood(const Move& move, int rank, int rank_count, bool is_only_move);

}  // namespace shardcheck::plan
