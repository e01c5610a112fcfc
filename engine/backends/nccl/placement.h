#pragma once

#include <string>

#include "engine/backends/joined_backend.h"

namespace shardcheck::gpu {

struct Placement {
  int rank_count = 0;
  int gpu_count = 0;  // that the ranks use, over all machines
  std::string gpu_name;
};

// Selects this rank's GPU, taking a machine's GPUs in turn, and sets NCCL's variables to suit.
// All ranks call it together, before any call to NCCL.
Placement place_rank(SideChannel& channel);

}  // namespace shardcheck::gpu
