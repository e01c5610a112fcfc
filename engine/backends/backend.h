#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/kernels/combine.h"
#include "engine/kernels/kernel.h"
#include "spec/limits.h"

namespace shardcheck {

// Back-end memory, uninitialised. It may be released while queued work still uses it.
using Buffer = std::shared_ptr<std::byte[]>;

// `rank` nested loops, outermost first, around a copy of `run_bytes` contiguous bytes.
struct StridedCopy {
  const std::byte* from = nullptr;
  std::byte* to = nullptr;
  int64_t run_bytes = 0;
  int rank = 0;
  std::array<int64_t, kMaxRank> counts{};
  std::array<int64_t, kMaxRank> from_stride_bytes{};
  std::array<int64_t, kMaxRank> to_stride_bytes{};
};

// Never empty, and never to the rank itself. Messages between two ranks match in order.
struct Message {
  int peer = 0;
  std::byte* data = nullptr;
  int64_t bytes = 0;
};

enum class CollectiveKind : uint8_t { AllGather, AllReduce, ReduceScatter, AllToAll };

// All ranks of the back end make the call together. Never in place.
struct Collective {
  CollectiveKind kind = CollectiveKind::AllGather;
  // Equal groups that partition the ranks, each in the order of its blocks. The same on all ranks.
  const std::vector<std::vector<int>>* groups = nullptr;
  const std::byte* from = nullptr;
  std::byte* to = nullptr;
  int64_t block_bytes = 0;  // one rank's block; for AllReduce, the whole buffer
  DType dtype = DType::U8;  // of reductions
  Reducer reducer = Reducer::Sum;
};

// One rank's memory, kernels and transport. All ranks run the same engine code on the same case.
// Work is queued in order; only download, synchronize, gather and time wait for it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual int rank() const = 0;
  virtual int rank_count() const = 0;
  // Whether the host may read and write buffers directly.
  virtual bool is_host_memory() const = 0;

  virtual Buffer allocate(int64_t bytes) = 0;
  virtual void upload(std::byte* to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, const std::byte* from) = 0;

  // The copies write disjoint bytes, and may run at once.
  virtual void copy(std::span<const StridedCopy> copies) = 0;
  virtual void run(const KernelCall& call) = 0;

  virtual void send_and_receive(std::span<const Message> sends,
                                std::span<const Message> receives) = 0;
  // Whether `collective` can reduce this way with our semantics; otherwise plans send and combine.
  virtual bool can_reduce(DType dtype, Reducer reducer) const = 0;
  virtual void collective(const Collective& call) = 0;

  virtual void synchronize() = 0;
  // Rank 0 gets every rank's host bytes, by rank; the others get nothing.
  virtual std::vector<std::string> gather(std::string bytes) = 0;
  // The seconds that this rank takes over the work that `queue_work` queues, after a barrier.
  virtual double time(const std::function<void()>& queue_work) = 0;
};

// Any mesh runs on any number of ranks.
inline int rank_of_device(int device, int rank_count) { return device % rank_count; }

}  // namespace shardcheck
