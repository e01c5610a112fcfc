#pragma once

#include "targets/target.h"

namespace shardcheck {

// Prints which back ends and targets work here, and how to get the rest. `options` gives the
// platform, settings and timeout to try them with.
void survey_targets(const TargetOptions& options);

// Puts a few easy cases to one target in each way that a run would, and prints what is wrong with
// its answers. Gives the exit status. Throws CannotRun if it does not start or breaks the protocol.
int examine_target(const TargetOptions& options);

}  // namespace shardcheck
