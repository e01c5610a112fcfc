#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/backends/joined_backend.h"

namespace shardcheck::ranks {

using MakeBackend = std::function<JoinedBackend(SideChannel& channel, int threads)>;

// Connects to the harness that the environment's invitation names, and runs its cases until it says
// to stop. If the harness goes away instead, the process exits at once.
void serve(int rank, const MakeBackend& make_backend);

// A rank program's main. `run` takes the arguments; what it throws is printed, with exit status 3.
int run_rank_program(int argc, char** argv,
                     const std::function<void(std::span<const std::string>)>& run);

}  // namespace shardcheck::ranks
