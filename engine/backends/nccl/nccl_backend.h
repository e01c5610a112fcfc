#pragma once

#include "engine/backends/joined_backend.h"

namespace shardcheck {

// At least one. Throws CannotRun, saying what is missing.
int count_gpus();

// One rank, with one GPU, one thread and one stream; a process can hold only one. All ranks call
// this together, and `channel` outlives the back end.
//
// A peer that never comes makes a call wait for ever: NCCL cannot be aborted safely, so a
// supervisor must keep the time and end the process.
JoinedBackend make_nccl_backend(SideChannel& channel);

}  // namespace shardcheck
