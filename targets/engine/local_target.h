#pragma once

#include <memory>

#include "targets/target.h"

namespace shardcheck {

// The engine on the CPU back end, in this process.
std::unique_ptr<Target> make_local_target(int threads);

}  // namespace shardcheck
