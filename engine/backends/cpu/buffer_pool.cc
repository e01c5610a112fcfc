#include "engine/backends/cpu/buffer_pool.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "spec/ceil_div.h"

namespace shardcheck::host {
namespace {

constexpr int64_t kPageBytes = 4096;
constexpr int64_t kHugePageBytes = int64_t{2} << 20;
// The system's allocator is quicker below this.
constexpr int64_t kLeastPooledBytes = int64_t{32} << 10;
// The most that stays idle while the pool grows.
constexpr int64_t kMaxIdleBytes = int64_t{256} << 20;

struct alignas(16) WidestElement {
  std::byte bytes[16];
};

int64_t round_up(int64_t bytes, int64_t unit) { return ceil_div(bytes, unit) * unit; }

std::byte* fresh_block(int64_t bytes) {
  const bool huge = bytes >= kHugePageBytes;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? kHugePageBytes : kPageBytes, bytes) != 0) {
    throw std::bad_alloc();
  }
  if (huge) madvise(block, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(block);
}

}  // namespace

BufferPool::~BufferPool() {
  for (const auto& [bytes, block] : idle_) std::free(block);
}

Buffer BufferPool::allocate(int64_t bytes) {
  if (bytes < kLeastPooledBytes) {
    const int64_t count = bytes == 0 ? 1 : round_up(bytes, 16) / 16;
    auto elements = std::make_shared_for_overwrite<WidestElement[]>(count);
    auto* first = reinterpret_cast<std::byte*>(elements.get());
    return {std::move(elements), first};
  }
  bytes = round_up(bytes, kPageBytes);
  return {take(bytes),
          [pool = shared_from_this(), bytes](std::byte* block) { pool->give_back(block, bytes); }};
}

std::byte* BufferPool::take(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto remove = [&](auto entry) {
    idle_bytes_ -= entry->first;
    return idle_.extract(entry).mapped();
  };
  // The last to be given back is the likeliest to be in cache.
  const auto after = idle_.upper_bound(bytes);
  if (after != idle_.begin() && std::prev(after)->first == bytes) return remove(std::prev(after));

  // Sizes that are no longer asked for go with the rest; those still in use soon return.
  if (idle_bytes_ > kMaxIdleBytes) {
    while (!idle_.empty()) std::free(remove(idle_.begin()));
  }
  return fresh_block(bytes);
}

void BufferPool::give_back(std::byte* block, int64_t bytes) {
  const std::lock_guard lock(mutex_);
  idle_.emplace(bytes, block);
  idle_bytes_ += bytes;
}

}  // namespace shardcheck::host
