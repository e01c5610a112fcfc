#pragma once

#include <cstdint>
#include <optional>

#include "suites/judge.h"

namespace shardcheck::judging {

struct LeastCost {
  int64_t received_bytes = 0;
  int64_t largest_shard_bytes = 0;
};

// Known for an accepted case that only moves data between even placements, without partial sums.
std::optional<LeastCost> least_cost(const Case& c, const Typing& typing);

std::optional<Fault> check_waste(const Traffic& traffic, const LeastCost& least, double max_waste);

}  // namespace shardcheck::judging
