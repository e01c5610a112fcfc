#include "engine/plan/neighbourhood.h"

#include <algorithm>

namespace shardcheck::plan {
namespace {

// A reduction whose tiles chain on for longer than this is likely to take in the whole array.
constexpr int kMostWidenings = 3;

bool is_empty(const Tile& tile) {
  return std::any_of(tile.box.begin(), tile.box.end(),
                     [](const Range& range) { return range.size() == 0; });
}

// The least box, and range of parts, around some tiles.
class Bounds {
 public:
  explicit Bounds(const Move& move) : joins_parts_(move.reducer.has_value()) {}

  void add(const Tile& tile) {
    if (is_empty(tile)) return;
    const Region added({tile.part, tile.part + 1}, tile.box);
    region_ = region_ ? hull(*region_, added) : added;
  }

  bool meets(const Tile& tile) const {
    if (!region_) return false;
    for (int dim = 1; dim < region_->dims(); ++dim) {
      if (!overlap((*region_)[dim], tile.box[dim - 1])) return false;
    }
    return joins_parts_ || overlap(region_->layers(), {tile.part, tile.part + 1});
  }

  // Takes in the tiles that it meets, and says whether it grew.
  bool widen(const Layout& layout) {
    const Bounds before = *this;
    for (const Tile& tile : layout) {
      if (before.meets(tile)) add(tile);
    }
    return region_ && compare(*region_, *before.region_) != 0;
  }

 private:
  static bool overlap(Range a, Range b) {
    return std::max(a.begin, b.begin) < std::min(a.end, b.end);
  }

  bool joins_parts_;
  std::optional<Region> region_;
};

bool has_one_need_a_rank(const Move& move, int rank_count) {
  std::vector<bool> taken(rank_count);
  for (const Tile& tile : move.needs) {
    const int rank = rank_of_device(tile.device, rank_count);
    if (taken[rank]) return false;
    taken[rank] = true;
  }
  return true;
}

// Around the rank's own tiles of one of the move's layouts.
std::optional<Bounds> surroundings(const Move& move, const Layout& layout, int rank,
                                   int rank_count) {
  Bounds bounds(move);
  for (const Tile& tile : layout) {
    if (rank_of_device(tile.device, rank_count) == rank) bounds.add(tile);
  }
  // How a source is cut into cells, and whose turn it is to send, depends on what overlaps it.
  if (!move.reducer) {
    bounds.widen(move.has);
    return bounds;
  }
  // How a reduction is shared out depends on all that is linked to it by overlaps.
  for (int round = 0; round < kMostWidenings; ++round) {
    const bool grew = bounds.widen(move.has);
    if (!bounds.widen(move.needs) && !grew) return bounds;
  }
  return std::nullopt;
}

}  // namespace

TileFilter neighbourhood(const Move& move, int rank, int rank_count, bool is_only_move) {
  // Needs that share a rank affect each other, as do reductions that share its staging buffer.
  if (!has_one_need_a_rank(move, rank_count) || (move.reducer && !is_only_move)) return {};
  const std::optional<Bounds> sent = surroundings(move, move.has, rank, rank_count);
  const std::optional<Bounds> received = surroundings(move, move.needs, rank, rank_count);
  if (!sent || !received) return {};

  // The size of the first need decides with which replica the router begins.
  const auto first = std::find_if_not(move.needs.begin(), move.needs.end(), is_empty);
  const Tile* first_need = first == move.needs.end() ? nullptr : &*first;
  return [sent = *sent, received = *received, first_need](const Tile& tile) {
    return &tile == first_need || sent.meets(tile) || received.meets(tile);
  };
}

}  // namespace shardcheck::plan
