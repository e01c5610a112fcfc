#pragma once

#include <functional>
#include <string>

#include "engine/backends/joined_backend.h"

namespace shardcheck::test {

struct RanksOutcome {
  bool succeeded = true;
  std::string errors;  // what the ranks wrote to standard error
};

// Runs `body` in a process for each rank, with a TMPDIR of their own. The first that returns false,
// or dies, ends the others.
RanksOutcome fork_ranks(int rank_count, const std::function<bool(SideChannel&)>& body);

}  // namespace shardcheck::test
