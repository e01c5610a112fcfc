#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/plan/exchange.h"
#include "engine/plan/region.h"

namespace shardcheck::plan {

// A run numbers its buffers: these three, then each move's sources and results.
inline constexpr int kSendStaging = 0;
inline constexpr int kReceiveStaging = 1;
inline constexpr int kReduceStaging = 2;
inline constexpr int kFirstTileBuffer = 3;

struct Address {
  int buffer = 0;
  int64_t offset_bytes = 0;

  bool operator==(const Address&) const = default;
};

// Where the elements of an array lie in a buffer.
class Storage {
 public:
  // `frame`, dense and row-major from `start`. A frame of one layer stands for any layer.
  Storage(const Region& frame, int64_t element_bytes, Address start);

  int64_t element_bytes() const { return element_bytes_; }
  int64_t stride_bytes(int dim) const { return stride_bytes_[dim]; }

  Address first_of(const Region& region) const {
    Address address = origin_;
    for (int dim = 0; dim < region.dims(); ++dim) {
      address.offset_bytes += region[dim].begin * stride_bytes_[dim];
    }
    return address;
  }

  bool is_contiguous(const Region& region) const;

 private:
  Address origin_;  // of index 0, which may lie outside the buffer
  int64_t element_bytes_;
  std::array<int64_t, Region::kMaxDims> stride_bytes_;
};

// A region, never empty, that a device has or needs.
struct Site {
  int device;
  int rank;
  Region region;
  Storage storage;
};

// A move in the planner's terms. A site that is had is one layer, and the parts that fold together
// are neighbouring layers. A site that is needed spans the layers that it is made from.
struct SitedMove {
  DType dtype;
  std::optional<Reducer> reducer;  // absent if no two parts fold together
  std::vector<Site> has;
  std::vector<Site> needs;
};

using TileFilter = std::function<bool(const Tile&)>;

// Of the tiles that `wanted` accepts, or of all if it is empty.
SitedMove sites_of(const Move& move, int first_buffer, int rank_count,
                   const TileFilter& wanted = {});

// Finds the sites of one device. They outlive it.
class SitesByDevice {
 public:
  explicit SitesByDevice(std::span<const Site> sites);

  // In their given order.
  std::span<const Site* const> on(int device) const;
  bool one_a_device() const;

 private:
  std::vector<const Site*> sorted_;
};

}  // namespace shardcheck::plan
