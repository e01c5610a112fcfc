#pragma once

#include <span>

#include "engine/backends/backend.h"

namespace shardcheck::host {

class ThreadPool;

// Makes the copies, in the order that suits the caches, and on several threads if that pays.
void copy(std::span<const StridedCopy> copies, ThreadPool& threads);

}  // namespace shardcheck::host
