#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace shardcheck::host {

// Shares loops between the calling thread and helpers. One thread uses a pool at a time.
class ThreadPool {
 public:
  // `threads` counts the caller.
  explicit ThreadPool(int threads) : threads_(threads) {}
  ~ThreadPool();

  // Calls `task`, which must not throw, for 0 to count - 1. The caller never waits for a helper to
  // wake, so a busy machine costs no more than one thread would.
  void for_each(int64_t count, const std::function<void(int64_t)>& task);

 private:
  struct Loop {
    const std::function<void(int64_t)>& task;
    int64_t count;
    std::atomic<int64_t> next = 0;

    void drain();
  };

  void help();

  int threads_;
  std::vector<std::thread> helpers_;

  std::mutex mutex_;
  std::condition_variable loop_posted_;
  std::condition_variable helpers_left_;
  Loop* open_loop_ = nullptr;  // null once all its tasks are taken
  int helping_ = 0;
  bool stopping_ = false;
};

}  // namespace shardcheck::host
