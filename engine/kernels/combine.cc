#include "engine/kernels/combine.h"

#include "engine/backends/backend.h"
#include "engine/kernels/combine_kernel.h"

namespace shardcheck {

void combine(Backend& backend, Reducer reducer, DType dtype, std::byte* into, const std::byte* from,
             int64_t count) {
  if (count == 0) return;
  if (reducer == Reducer::Sum && dtype == DType::F32) {
    const kernels::AddF32Kernel kernel{reinterpret_cast<float*>(into),
                                       reinterpret_cast<const float*>(from)};
    backend.run(kernel_call(kernel, count));
    return;
  }
  kernels::with_compute_type(dtype, [&]<class T>(T) {
    const kernels::CombineKernel<T> kernel{
        reducer, {into, dtype}, {const_cast<std::byte*>(from), dtype}};
    backend.run(kernel_call(kernel, count));
  });
}

}  // namespace shardcheck
