#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/plan/site.h"

namespace shardcheck::plan {

// The memory of one run, by buffer number.
struct Memory {
  std::vector<std::byte*> buffers;

  std::byte* at(Address address) const { return buffers[address.buffer] + address.offset_bytes; }
};

// Strided copies that write disjoint bytes. A series of equal copies at even steps takes the room
// of one, so an all-to-all among n devices needs n entries and not n * n.
class CopyList {
 public:
  // Leaves out a copy onto itself.
  void add(const Region& region, const Storage& from, const Storage& to);
  // Adds `other`, with its addresses in the buffer of `shift` moved on by that offset.
  void append(const CopyList& other, Address shift);

  bool empty() const { return series_.empty(); }

  struct Ends {
    Address from;
    Address to;
  };
  // If the list is one contiguous copy.
  std::optional<Ends> as_one_run() const;

  void run(Backend& backend, const Memory& memory) const;

 private:
  struct Loop {
    int64_t count;
    int64_t from_stride_bytes;
    int64_t to_stride_bytes;

    bool operator==(const Loop&) const = default;
  };

  struct Series {
    Ends first;
    Ends step;
    int64_t length;
    int64_t run_bytes;
    size_t first_loop;
    size_t loop_count;

    Ends at(int64_t index) const;
  };

  bool extend_last(const Ends& ends, int64_t run_bytes, std::span<const Loop> loops);

  std::vector<Series> series_;
  std::vector<Loop> loops_;  // of each series, innermost first
};

}  // namespace shardcheck::plan
