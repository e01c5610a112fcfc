#pragma once

#include <cuda_runtime_api.h>

#include "engine/kernels/kernel.h"

namespace shardcheck::gpu {

// Queues `entry`, from kernel_entry, for each index of a call that has at least one.
// It has a file to itself, so that tests can link a version that runs on the host.
cudaError_t launch(const void* entry, const KernelCall& call, cudaStream_t stream);

}  // namespace shardcheck::gpu
