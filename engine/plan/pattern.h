#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/plan/schedule.h"

namespace shardcheck::plan {

// A move that is a named collective. It points into the move's sites.
struct Pattern {
  struct Member {
    const Site* has;
    const Site* need;
  };

  CollectiveKind kind = CollectiveKind::AllGather;
  std::vector<std::vector<Member>> groups;  // each in the order of its blocks
  bool has_replica_groups = false;          // whether two groups compute the same values
  bool blocks_in_order = true;              // whether tiles hold their blocks in the group's order
};

// Looks only at the move, so all ranks find the same.
std::optional<Pattern> match_pattern(const SitedMove& move);

// A quick test on the sites of any one rank, which a move must pass to run as a collective.
bool may_match_pattern(const SitedMove& of_one_rank);

std::string_view to_text(CollectiveKind kind);  // "all-gather"

// Whether each rank hosts one member, and the back end's own collective gives our results.
bool runs_as_collective(const Pattern& pattern, const SitedMove& move, const Setting& setting);

void schedule_collective(const Pattern& pattern, const SitedMove& move, const Setting& setting,
                         Schedule& schedule);

}  // namespace shardcheck::plan
