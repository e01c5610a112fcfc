#pragma once

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <utility>

namespace shardcheck {

// Owns a file descriptor; -1 is none.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { reset(); }

  int get() const { return fd_; }
  void reset(int fd = -1) {
    if (fd_ >= 0) close(fd_);
    fd_ = fd;
  }

 private:
  int fd_;
};

// Looks at least once, even if the deadline has passed.
inline bool any_becomes_ready(std::span<pollfd> entries,
                              std::chrono::steady_clock::time_point deadline) {
  using Clock = std::chrono::steady_clock;
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto wait = static_cast<int>(std::clamp<int64_t>(left.count(), 0, 60'000));
    if (poll(entries.data(), entries.size(), wait) > 0) return true;
  } while (Clock::now() < deadline);
  return false;
}

inline bool becomes_ready(int fd, short events, std::chrono::steady_clock::time_point deadline) {
  pollfd entry{.fd = fd, .events = events};
  return any_becomes_ready({&entry, 1}, deadline);
}

}  // namespace shardcheck
