#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "engine/backends/cpu/host_backend.h"
#include "spec/errors.h"

// Ranks as threads, for tests. Nothing is buffered, so a plan that could deadlock does, and calls
// that do not match fail the test.
namespace shardcheck::plan {

struct Network {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::pair<int, int>, std::deque<Message>> offered;  // by sender and receiver
  std::map<int, Collective> calls;                             // by rank
  int64_t arrivals = 0;
};

struct RankUsage {
  int messages = 0;  // sent
  int64_t sent_bytes = 0;
  int64_t copied_bytes = 0;
  int64_t allocated_bytes = 0;
  std::vector<CollectiveKind> collectives;
};

class ThreadRank final : public HostBackend {
 public:
  ThreadRank(Network& network, int rank, int rank_count)
      : HostBackend(1), network_(network), rank_(rank), rank_count_(rank_count) {}

  RankUsage usage;

  int rank() const override { return rank_; }
  int rank_count() const override { return rank_count_; }
  bool can_reduce(DType /*dtype*/, Reducer reducer) const override {
    return reducer == Reducer::Sum;
  }
  std::vector<std::string> gather(std::string /*bytes*/) override {
    throw std::logic_error("an exchange has no use for gather");
  }

  // Poisoned, so that bytes left unwritten are not right by luck.
  Buffer allocate(int64_t bytes) override {
    usage.allocated_bytes += bytes;
    Buffer buffer = HostBackend::allocate(bytes);
    std::memset(buffer.get(), 0xA5, bytes);
    return buffer;
  }

  void copy(std::span<const StridedCopy> copies) override {
    for (const StridedCopy& copy : copies) {
      int64_t bytes = copy.run_bytes;
      for (int loop = 0; loop < copy.rank; ++loop) bytes *= copy.counts[loop];
      usage.copied_bytes += bytes;
    }
    HostBackend::copy(copies);
  }

  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    std::unique_lock lock(network_.mutex);
    for (const Message& send : sends) {
      SHARDCHECK_ASSERT(send.bytes > 0 && send.peer != rank_);
      network_.offered[{rank_, send.peer}].push_back(send);
      ++usage.messages;
      usage.sent_bytes += send.bytes;
    }
    for (const Message& receive : receives) {
      auto& queue = network_.offered[{receive.peer, rank_}];
      await(lock, [&] { return !queue.empty(); });
      SHARDCHECK_ASSERT(queue.front().bytes == receive.bytes);
      std::memcpy(receive.data, queue.front().data, receive.bytes);
      queue.pop_front();
    }
    for (const Message& send : sends) {
      await(lock, [&] { return network_.offered[{rank_, send.peer}].empty(); });
    }
    network_.changed.notify_all();
  }

  void collective(const Collective& call) override {
    usage.collectives.push_back(call.kind);
    std::unique_lock lock(network_.mutex);
    network_.calls[rank_] = call;
    barrier(lock);
    const Collective& first = network_.calls[0];
    SHARDCHECK_ASSERT(call.kind == first.kind && call.block_bytes == first.block_bytes &&
                      *call.groups == *first.groups && call.from != call.to);
    SHARDCHECK_ASSERT(call.groups->size() * call.groups->front().size() == rank_count_);
    for (const std::vector<int>& group : *call.groups) {
      const auto me = std::find(group.begin(), group.end(), rank_);
      if (me != group.end()) take_blocks(call, group, me - group.begin());
    }
    barrier(lock);
  }

 private:
  void take_blocks(const Collective& call, const std::vector<int>& group, int64_t me) {
    using enum CollectiveKind;
    const bool scatters = call.kind == AllToAll || call.kind == ReduceScatter;
    const bool reduces = call.kind == AllReduce || call.kind == ReduceScatter;
    for (size_t peer = 0; peer < group.size(); ++peer) {
      const std::byte* from =
          network_.calls[group[peer]].from + (scatters ? me * call.block_bytes : 0);
      if (reduces && peer > 0) {
        combine(*this, call.reducer, call.dtype, call.to, from,
                call.block_bytes / byte_width(call.dtype));
      } else {
        std::memcpy(call.to + (peer * call.block_bytes), from, call.block_bytes);
      }
    }
  }

  void barrier(std::unique_lock<std::mutex>& lock) {
    const int64_t goal = (network_.arrivals++ / rank_count_ + 1) * rank_count_;
    await(lock, [&] { return network_.arrivals >= goal; });
  }

  void await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready) {
    network_.changed.notify_all();
    if (!network_.changed.wait_for(lock, std::chrono::seconds(60), ready)) {
      throw std::logic_error("a rank waits for a call that no other makes");
    }
  }

  Network& network_;
  int rank_;
  int rank_count_;
};

inline void on_ranks(int rank_count, const std::function<void(ThreadRank&)>& work) {
  Network network;
  const auto run = [&](int rank) {
    ThreadRank backend(network, rank, rank_count);
    try {
      work(backend);
    } catch (const std::exception& error) {
      ADD_FAILURE() << "rank " << rank << ": " << error.what();
    }
  };
  std::vector<std::jthread> others;
  for (int rank = 1; rank < rank_count; ++rank) others.emplace_back(run, rank);
  run(0);
}

}  // namespace shardcheck::plan
