#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <typeinfo>

// A kernel is a trivially copyable struct with `SHARDCHECK_HD void operator()(int64_t index)
// const`, written once for host and GPU in a header named *_kernel.h and followed by
// SHARDCHECK_KERNEL(Name). Calls for different indices may run in any order, or at once.
#ifdef __CUDACC__
#include "engine/backends/nccl/launch.cuh"
#define SHARDCHECK_HD __host__ __device__
#else
#define SHARDCHECK_HD
#define SHARDCHECK_KERNEL(...) static_assert(std::is_trivially_copyable_v<__VA_ARGS__>)
#endif

namespace shardcheck {

// A kernel with its type erased. `kernel` need only live until Backend::run returns.
struct KernelCall {
  const std::type_info* type = nullptr;
  const void* kernel = nullptr;
  size_t kernel_bytes = 0;
  int64_t count = 0;
  int64_t work_per_index = 1;  // roughly, in elements read; decides whether threads pay
  void (*run_on_host)(const void* kernel, int64_t begin, int64_t end) = nullptr;
};

template <class Kernel>
KernelCall kernel_call(const Kernel& kernel, int64_t count, int64_t work_per_index = 1) {
  return {&typeid(Kernel),
          &kernel,
          sizeof kernel,
          count,
          work_per_index,
          [](const void* erased, int64_t begin, int64_t end) {
            const Kernel& typed = *static_cast<const Kernel*>(erased);
            for (int64_t index = begin; index < end; ++index) typed(index);
          }};
}

}  // namespace shardcheck
