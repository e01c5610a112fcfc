#include "engine/backends/cpu/thread_pool.h"

#include <algorithm>

namespace shardcheck::host {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  loop_posted_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::Loop::drain() {
  for (int64_t index = next++; index < count; index = next++) task(index);
}

void ThreadPool::for_each(int64_t count, const std::function<void(int64_t)>& task) {
  Loop loop{task, count};
  if (threads_ <= 1 || count <= 1) {
    loop.drain();
    return;
  }
  const int64_t wanted = std::min<int64_t>(threads_, count) - 1;
  while (std::ssize(helpers_) < wanted) helpers_.emplace_back([this] { help(); });

  std::unique_lock lock(mutex_);
  open_loop_ = &loop;
  lock.unlock();
  loop_posted_.notify_all();
  loop.drain();
  lock.lock();
  open_loop_ = nullptr;
  helpers_left_.wait(lock, [&] { return helping_ == 0; });
}

void ThreadPool::help() {
  std::unique_lock lock(mutex_);
  while (true) {
    loop_posted_.wait(lock, [&] { return stopping_ || open_loop_ != nullptr; });
    if (stopping_) return;
    Loop& loop = *open_loop_;
    ++helping_;
    lock.unlock();
    loop.drain();
    lock.lock();
    open_loop_ = nullptr;
    if (--helping_ == 0) helpers_left_.notify_one();
  }
}

}  // namespace shardcheck::host
