#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "targets/child_process.h"
#include "targets/descriptor.h"
#include "targets/ranks/packet.h"

namespace shardcheck::ranks {

// The other end has gone, or has let the deadline pass.
class ConnectionLost : public std::runtime_error {
 public:
  explicit ConnectionLost(bool timed_out)
      : std::runtime_error(timed_out ? "the connection timed out" : "the connection closed"),
        timed_out_(timed_out) {}

  bool timed_out() const { return timed_out_; }

 private:
  bool timed_out_;
};

// A stream socket between the harness and one rank. One thread at a time sends, and one receives;
// both throw ConnectionLost.
class Connection {
 public:
  explicit Connection(Descriptor socket) : socket_(std::move(socket)) {}

  int fd() const { return socket_.get(); }

  void send(const Packet& packet, Deadline deadline);
  Packet receive(Deadline deadline);

  // Unframed, for the first words of a stranger.
  void send_bytes(std::span<const std::byte> bytes, Deadline deadline);
  void receive_bytes(std::span<std::byte> bytes, Deadline deadline);

  // Discards what comes until the other end closes. False if the deadline comes first.
  bool await_close(Deadline deadline);

 private:
  Descriptor socket_;
};

}  // namespace shardcheck::ranks
