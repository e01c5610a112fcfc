#pragma once

#include <array>
#include <variant>
#include <vector>

#include "engine/plan/copy_list.h"

namespace shardcheck::plan {

// All that a plan depends on besides its moves.
struct Setting {
  int rank = 0;
  int rank_count = 1;
  int64_t staging_bytes = 0;     // the bound on each staging buffer
  bool backend_reduces = false;  // the move's dtype, with its reducer

  bool operator==(const Setting&) const = default;
};

// One group of sends and receives.
struct MessageStep {
  struct Planned {
    int peer;
    Address data;
    int64_t bytes;
  };
  std::vector<Planned> sends;
  std::vector<Planned> receives;

  void run(Backend& backend, const Memory& memory) const;
};

struct CollectiveStep {
  Collective call;  // without its pointers
  std::shared_ptr<const std::vector<std::vector<int>>> groups;
  Address from;
  Address to;

  void run(Backend& backend, const Memory& memory) const;
};

// Reduces a dense stack of layers into its first.
struct FoldStep {
  Reducer reducer;
  DType dtype;
  Address stack;
  int64_t layer_count;
  int64_t layer_elements;

  void run(Backend& backend, const Memory& memory) const;
};

// What one rank does in an exchange, in order.
struct Schedule {
  std::vector<std::variant<CopyList, MessageStep, CollectiveStep, FoldStep>> steps;
  std::array<int64_t, kFirstTileBuffer> staging_bytes{};
  int64_t received_bytes = 0;
  std::vector<Traffic::Link>* links = nullptr;  // if set, gains each piece as it is planned

  void add(CopyList copies) {
    if (!copies.empty()) steps.emplace_back(std::move(copies));
  }

  // Makes a staging buffer reach `bytes` past `start`.
  void reserve(Address start, int64_t bytes) {
    staging_bytes[start.buffer] = std::max(staging_bytes[start.buffer], start.offset_bytes + bytes);
  }

  // Of a device that this rank hosts.
  void count_received(int from_device, int to_device, int64_t bytes) {
    if (from_device == to_device) return;
    received_bytes += bytes;
    if (links != nullptr) links->push_back({from_device, to_device, bytes});
  }
};

// Staged data starts at offsets that suit any dtype and the widest loads.
inline int64_t aligned(int64_t offset_bytes) { return (offset_bytes + 15) / 16 * 16; }

}  // namespace shardcheck::plan
