#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "engine/backends/backend.h"

namespace shardcheck::host {

// Host memory. Large blocks are kept for reuse, because faulting in fresh pages takes several times
// as long as filling them. A buffer may outlive its back end, and be released on any thread.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  ~BufferPool();

  // Aligned for any dtype, and never null. Throws std::bad_alloc.
  Buffer allocate(int64_t bytes);

 private:
  std::byte* take(int64_t bytes);
  void give_back(std::byte* block, int64_t bytes);

  std::mutex mutex_;
  std::multimap<int64_t, std::byte*> idle_;  // by size
  int64_t idle_bytes_ = 0;
};

}  // namespace shardcheck::host
