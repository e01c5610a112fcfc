#pragma once

#include <span>

#include "engine/backends/backend.h"

namespace shardcheck::gpu {

// Makes the copies with as few calls of backend.run as their shapes allow.
void copy_by_kernels(Backend& backend, std::span<const StridedCopy> copies);

}  // namespace shardcheck::gpu
