#pragma once

#include <memory>

#include "targets/ranks/launch.h"
#include "targets/target.h"

namespace shardcheck::ranks {

// The engine on the ranks that `launch` gives. A rank that dies or stalls ends the run with
// CannotRun. An exception in the engine is an answer, and the ranks are then started afresh.
std::unique_ptr<Target> make_ranks_target(const TargetOptions& options, Launch launch);

}  // namespace shardcheck::ranks
