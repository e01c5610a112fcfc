#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

#include "engine/backends/backend.h"

namespace shardcheck::gpu {

// Memory, copies and kernels on the current GPU, queued on one stream. A derived class adds the
// transport.
class DeviceBackend : public Backend {
 public:
  DeviceBackend();

  bool is_host_memory() const override { return false; }

  Buffer allocate(int64_t bytes) override;
  void upload(std::byte* to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, const std::byte* from) override;

  void copy(std::span<const StridedCopy> copies) override;
  void run(const KernelCall& call) override;

  void synchronize() override;
  // By the GPU's clock, with no barrier: a transport adds its own first.
  double time(const std::function<void()>& queue_work) override;

 protected:
  cudaStream_t stream() const { return stream_.get(); }
  // Called while waiting. Throws if the queued work can no longer finish.
  virtual void check_transport() const = 0;

 private:
  // Buffers share it, since they are freed on it.
  std::shared_ptr<CUstream_st> stream_;
  // The sources of uploads that may not have happened yet.
  std::vector<std::vector<std::byte>> staged_;
  size_t staged_bytes_ = 0;
};

}  // namespace shardcheck::gpu
