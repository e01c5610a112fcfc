#pragma once

#include <memory>
#include <optional>

#include "targets/target.h"

namespace shardcheck {

// The reference engine on options.backend. Starts the ranks, or joins those of a launcher.
std::unique_ptr<Target> make_engine_target(const TargetOptions& options);

// Called first by a command. In a process that shardcheck or a launcher started as a serving rank,
// serves until the run ends and gives the exit status; otherwise gives nothing.
std::optional<int> serve_if_rank(const TargetOptions& options);

}  // namespace shardcheck
