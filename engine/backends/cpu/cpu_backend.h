#pragma once

#include <memory>

#include "engine/backends/backend.h"

namespace shardcheck {

// One rank that hosts every device. Large copies and kernels use up to `threads` threads.
std::unique_ptr<Backend> make_cpu_backend(int threads = 1);

}  // namespace shardcheck
