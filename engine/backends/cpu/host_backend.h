#pragma once

#include <memory>

#include "engine/backends/backend.h"

namespace shardcheck {

namespace host {
class BufferPool;
class ThreadPool;
}  // namespace host

// Memory, copies and kernels on the host, each finished when its call returns. A derived class adds
// the transport.
class HostBackend : public Backend {
 public:
  // Large copies and kernels use up to `threads` threads, which start when first needed.
  explicit HostBackend(int threads);
  ~HostBackend() override;

  bool is_host_memory() const override { return true; }

  Buffer allocate(int64_t bytes) override;
  void upload(std::byte* to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, const std::byte* from) override;

  void copy(std::span<const StridedCopy> copies) override;
  void run(const KernelCall& call) override;

  void synchronize() override {}
  // By the clock, with no barrier: a transport adds its own first.
  double time(const std::function<void()>& queue_work) override;

 private:
  std::shared_ptr<host::BufferPool> buffers_;
  std::unique_ptr<host::ThreadPool> threads_;
};

}  // namespace shardcheck
