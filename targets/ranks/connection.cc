#include "targets/ranks/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <vector>

namespace shardcheck::ranks {
namespace {

// Parts up to this size are gathered, so that a small packet costs one system call.
constexpr size_t kSmallBytes = size_t{64} << 10;

template <class T>
void append_bytes(std::vector<std::byte>& to, std::span<T> items) {
  const std::span<const std::byte> bytes = std::as_bytes(items);
  to.append_range(bytes);
}

// A packet is: the length of this outline; the outline; the small parts; the large parts.
//   outline: kind, text count, each text's size, then each array's dtype, rank and sizes
std::vector<int64_t> outline_of(const Packet& packet) {
  std::vector<int64_t> outline{0, static_cast<int64_t>(packet.kind), std::ssize(packet.texts)};
  for (const std::string& text : packet.texts) outline.push_back(std::ssize(text));
  for (const Array& array : packet.arrays) {
    outline.push_back(static_cast<int64_t>(array.dtype()));
    outline.push_back(std::ssize(array.shape()));
    outline.insert(outline.end(), array.shape().begin(), array.shape().end());
  }
  outline[0] = std::ssize(outline) - 1;
  return outline;
}

// Sized, but not yet filled.
Packet packet_like(const std::vector<int64_t>& outline) {
  auto next = outline.begin();
  Packet packet{static_cast<Say>(*next++)};
  packet.texts.resize(*next++);
  for (std::string& text : packet.texts) text.resize(*next++);
  while (next != outline.end()) {
    const auto dtype = static_cast<DType>(*next++);
    const int64_t rank = *next++;
    const Dims shape(next, next + rank);
    const int64_t bytes = element_count(shape) * byte_width(dtype);
    packet.arrays.emplace_back(dtype, shape, std::shared_ptr<std::byte[]>(new std::byte[bytes]));
    next += rank;
  }
  return packet;
}

}  // namespace

void Connection::send(const Packet& packet, Deadline deadline) {
  std::vector<std::span<const std::byte>> parts;
  for (const std::string& text : packet.texts) parts.push_back(std::as_bytes(std::span(text)));
  for (const Array& array : packet.arrays) parts.push_back(array.bytes());

  const std::vector<int64_t> outline = outline_of(packet);
  std::vector<std::byte> head;
  append_bytes(head, std::span(outline));
  for (const auto part : parts) {
    if (part.size() <= kSmallBytes) append_bytes(head, part);
  }
  send_bytes(head, deadline);
  for (const auto part : parts) {
    if (part.size() > kSmallBytes) send_bytes(part, deadline);
  }
}

Packet Connection::receive(Deadline deadline) {
  int64_t length = 0;
  receive_bytes(std::as_writable_bytes(std::span(&length, 1)), deadline);
  std::vector<int64_t> outline(length);
  receive_bytes(std::as_writable_bytes(std::span(outline)), deadline);

  Packet packet = packet_like(outline);
  std::vector<std::span<std::byte>> parts;
  for (std::string& text : packet.texts) parts.push_back(std::as_writable_bytes(std::span(text)));
  for (Array& array : packet.arrays) parts.push_back(array.mutable_bytes());

  size_t small_bytes = 0;
  for (const auto part : parts) small_bytes += part.size() <= kSmallBytes ? part.size() : 0;
  std::vector<std::byte> small(small_bytes);
  receive_bytes(small, deadline);
  auto next = small.begin();
  for (const auto part : parts) {
    if (part.size() > kSmallBytes) {
      receive_bytes(part, deadline);
    } else {
      std::copy_n(next, part.size(), part.begin());
      next += std::ssize(part);
    }
  }
  return packet;
}

void Connection::send_bytes(std::span<const std::byte> bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EAGAIN && errno != EINTR) {
      throw ConnectionLost(false);
    } else if (!becomes_ready(fd(), POLLOUT, deadline)) {
      throw ConnectionLost(true);
    }
  }
}

void Connection::receive_bytes(std::span<std::byte> bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t count = recv(fd(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0) {
      bytes = bytes.subspan(count);
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      throw ConnectionLost(false);
    } else if (!becomes_ready(fd(), POLLIN, deadline)) {
      throw ConnectionLost(true);
    }
  }
}

bool Connection::await_close(Deadline deadline) {
  std::array<std::byte, 4096> discarded;
  try {
    while (true) receive_bytes(discarded, deadline);
  } catch (const ConnectionLost& lost) {
    return !lost.timed_out();
  }
}

}  // namespace shardcheck::ranks
