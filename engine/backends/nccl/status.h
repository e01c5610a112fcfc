#pragma once

#include <cuda_runtime_api.h>
#include <nccl.h>

#include <stdexcept>

#include "spec/errors.h"

namespace shardcheck::gpu {

inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) cannot_run("the GPU ran out of memory");
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    cannot_run("this build has no code for this GPU; set CMAKE_CUDA_ARCHITECTURES and build again");
  }
  throw std::runtime_error(fmt::format("{} failed: {}", call, cudaGetErrorString(status)));
}

inline void check(ncclResult_t status, const char* call) {
  if (status == ncclSuccess) return;
  throw std::runtime_error(fmt::format("{} failed: {}. {}", call, ncclGetErrorString(status),
                                       ncclGetLastError(nullptr)));
}

}  // namespace shardcheck::gpu

// Calls a function of CUDA or NCCL, and throws if it fails.
#define CALL_GPU(function, ...) ::shardcheck::gpu::check(function(__VA_ARGS__), #function)
