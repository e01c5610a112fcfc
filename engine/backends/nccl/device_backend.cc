#include "engine/backends/nccl/device_backend.h"

#include <algorithm>
#include <limits>
#include <thread>

#include "engine/backends/nccl/kernel_table.h"
#include "engine/backends/nccl/launch.h"
#include "engine/backends/nccl/status.h"
#include "engine/backends/nccl/strided_copy.h"

namespace shardcheck::gpu {
namespace {

constexpr size_t kMostStagedBytes = size_t{1} << 20;

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  CALL_GPU(cudaEventCreate, &event);
  return {event, cudaEventDestroy};
}

// By default, the pool gives its memory back at every synchronization.
void keep_freed_memory() {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  uint64_t threshold = std::numeric_limits<uint64_t>::max();
  CALL_GPU(cudaGetDevice, &device);
  CALL_GPU(cudaDeviceGetDefaultMemPool, &pool, device);
  CALL_GPU(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &threshold);
}

}  // namespace

DeviceBackend::DeviceBackend() {
  keep_freed_memory();
  cudaStream_t made = nullptr;
  CALL_GPU(cudaStreamCreateWithFlags, &made, cudaStreamNonBlocking);
  stream_.reset(made, cudaStreamDestroy);
}

Buffer DeviceBackend::allocate(int64_t bytes) {
  void* memory = nullptr;
  // Even an empty tile's buffer is not null.
  CALL_GPU(cudaMallocAsync, &memory, std::max<int64_t>(bytes, 1), stream());
  return {static_cast<std::byte*>(memory),
          [stream = stream_](std::byte* freed) { cudaFreeAsync(freed, stream.get()); }};
}

void DeviceBackend::upload(std::byte* to, std::span<const std::byte> from) {
  if (from.empty()) return;
  // CUDA may read the source later, so we either keep a copy or wait.
  const bool is_staged = staged_bytes_ + from.size() <= kMostStagedBytes;
  if (is_staged) {
    from = staged_.emplace_back(from.begin(), from.end());
    staged_bytes_ += from.size();
  }
  CALL_GPU(cudaMemcpyAsync, to, from.data(), from.size(), cudaMemcpyHostToDevice, stream());
  if (!is_staged) synchronize();
}

void DeviceBackend::download(std::span<std::byte> to, const std::byte* from) {
  // A copy to pageable memory blocks, and would not notice that the transport has failed.
  synchronize();
  if (to.empty()) return;
  CALL_GPU(cudaMemcpyAsync, to.data(), from, to.size(), cudaMemcpyDeviceToHost, stream());
  synchronize();
}

void DeviceBackend::copy(std::span<const StridedCopy> copies) {
  if (copies.size() != 1 || copies[0].rank != 0) return copy_by_kernels(*this, copies);
  const StridedCopy& plain = copies[0];
  if (plain.run_bytes == 0) return;
  CALL_GPU(cudaMemcpyAsync, plain.to, plain.from, plain.run_bytes, cudaMemcpyDeviceToDevice,
           stream());
}

void DeviceBackend::run(const KernelCall& call) {
  if (call.count > 0) CALL_GPU(launch, kernel_entry(*call.type), call, stream());
}

void DeviceBackend::synchronize() {
  cudaError_t status = cudaStreamQuery(stream());
  while (status == cudaErrorNotReady) {
    check_transport();
    std::this_thread::yield();
    status = cudaStreamQuery(stream());
  }
  check(status, "work on the GPU");
  staged_.clear();
  staged_bytes_ = 0;
}

double DeviceBackend::time(const std::function<void()>& queue_work) {
  const Event start = make_event();
  const Event stop = make_event();
  CALL_GPU(cudaEventRecord, start.get(), stream());
  queue_work();
  CALL_GPU(cudaEventRecord, stop.get(), stream());
  synchronize();
  float milliseconds = 0;
  CALL_GPU(cudaEventElapsedTime, &milliseconds, start.get(), stop.get());
  return milliseconds / 1e3;
}

}  // namespace shardcheck::gpu
