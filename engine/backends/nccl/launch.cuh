#pragma once

#include <cstdint>
#include <type_traits>

#include "engine/backends/nccl/kernel_table.h"

namespace shardcheck::gpu {

// __grid_constant__ lets threads index the kernel's arrays without each taking a copy.
template <class Kernel>
__global__ void __launch_bounds__(kThreadsPerBlock)
    run_kernel(const __grid_constant__ Kernel kernel, int64_t count) {
  const int64_t index = int64_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x;
  if (index < count) kernel(index);
}

template <class Kernel>
bool add_kernel() {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  static_assert(sizeof(Kernel) + sizeof(int64_t) <= 4096, "too large for a kernel's parameters");
  return add_kernel(typeid(Kernel), reinterpret_cast<const void*>(&run_kernel<Kernel>));
}

}  // namespace shardcheck::gpu

#define SHARDCHECK_PASTE(a, b) a##b
#define SHARDCHECK_KERNEL_FLAG(number) SHARDCHECK_PASTE(kernel_is_added_, number)
#define SHARDCHECK_KERNEL(...)                                             \
  [[maybe_unused]] static const bool SHARDCHECK_KERNEL_FLAG(__COUNTER__) = \
      ::shardcheck::gpu::add_kernel<__VA_ARGS__>()
