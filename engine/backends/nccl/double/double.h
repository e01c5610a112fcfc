#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <string_view>

// A strict stand-in for CUDA and NCCL, for tests on a machine without a GPU. Each rank is a
// process.
//
// Queued work runs only when the stream is polled, and device memory can be touched only by that
// work. A misuse ends the process with a line "misuse: ...", where the real libraries might hang,
// or give wrong values.
//
// Variables:
//   DOUBLE_GPUS            the number of GPUs; 1 by default
//   DOUBLE_PATIENCE_MS     how long a call waits for its peers before it counts as a hang
//   DOUBLE_FAILING_BYTES   on rank 1, a collective with blocks of this size gives an asynchronous
//   error
namespace shardcheck::gpu_double {

[[noreturn]] void misuse(std::string_view what);
inline void require(bool condition, std::string_view otherwise) {
  if (!condition) misuse(otherwise);
}

int setting(const char* name, int otherwise);
int current_device();

void require_device_memory(const void* pointer, size_t bytes);
void require_stream(cudaStream_t stream);
// `step` is called until it returns true.
void enqueue(cudaStream_t stream, std::function<bool()> step);

bool is_group_open();

}  // namespace shardcheck::gpu_double
