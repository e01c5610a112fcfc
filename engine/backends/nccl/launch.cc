#include "engine/backends/nccl/launch.h"

#include <array>
#include <climits>

#include "engine/backends/nccl/kernel_table.h"
#include "spec/ceil_div.h"

namespace shardcheck::gpu {

cudaError_t launch(const void* entry, const KernelCall& call, cudaStream_t stream) {
  int64_t count = call.count;
  const int64_t blocks = ceil_div(count, kThreadsPerBlock);
  if (blocks > INT_MAX) return cudaErrorInvalidConfiguration;
  std::array<void*, 2> arguments{const_cast<void*>(call.kernel), &count};
  return cudaLaunchKernel(entry, dim3(blocks), dim3(kThreadsPerBlock), arguments.data(), 0, stream);
}

}  // namespace shardcheck::gpu
