#include "engine/backends/cpu/host_backend.h"

#include <algorithm>
#include <chrono>

#include "engine/backends/cpu/buffer_pool.h"
#include "engine/backends/cpu/host_copy.h"
#include "engine/backends/cpu/thread_pool.h"
#include "spec/ceil_div.h"

namespace shardcheck {
namespace {

// In elements read: about as long as it takes to wake a thread.
constexpr int64_t kWorkPerTask = int64_t{1} << 16;

}  // namespace

HostBackend::HostBackend(int threads)
    : buffers_(std::make_shared<host::BufferPool>()),
      threads_(std::make_unique<host::ThreadPool>(threads)) {}

HostBackend::~HostBackend() = default;

Buffer HostBackend::allocate(int64_t bytes) { return buffers_->allocate(bytes); }

void HostBackend::upload(std::byte* to, std::span<const std::byte> from) {
  std::copy_n(from.data(), from.size(), to);
}

void HostBackend::download(std::span<std::byte> to, const std::byte* from) {
  std::copy_n(from, to.size(), to.data());
}

void HostBackend::copy(std::span<const StridedCopy> copies) { host::copy(copies, *threads_); }

void HostBackend::run(const KernelCall& call) {
  const int64_t per_task = kWorkPerTask / std::clamp<int64_t>(call.work_per_index, 1, kWorkPerTask);
  if (call.count < 2 * per_task) {
    call.run_on_host(call.kernel, 0, call.count);
    return;
  }
  threads_->for_each(ceil_div(call.count, per_task), [&](int64_t task) {
    call.run_on_host(call.kernel, task * per_task, std::min((task + 1) * per_task, call.count));
  });
}

double HostBackend::time(const std::function<void()>& queue_work) {
  const auto start = std::chrono::steady_clock::now();
  queue_work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace shardcheck
