#include "engine/plan/router.h"

#include <bit>

#include "spec/errors.h"

namespace shardcheck::plan {
namespace {

using Holders = std::span<const Site* const>;

Holders on_rank(Holders holders, int rank) {
  const auto first = std::partition_point(holders.begin(), holders.end(),
                                          [&](const Site* site) { return site->rank < rank; });
  return {first, std::partition_point(first, holders.end(),
                                      [&](const Site* site) { return site->rank == rank; })};
}

// Chooses among the holders of a cell: the device that needs it, else those on its rank, else all.
// The needs that lack a cell take their turns at its holders in order.
class Senders {
 public:
  Senders(const Cells& has, std::span<const Site> needs, int rank, int64_t first_turn)
      : cells_(has.all()), needs_(needs), rank_(rank), first_turn_(first_turn) {}

  // Of a cell that this rank holds, every need that overlaps it must be asked about, in order.
  const Site& choose(int cell, const Site& need) {
    const Holders holders = cells_[cell].sites;
    if (holders.size() == 1) return *holders[0];
    const Holders near = on_rank(holders, need.rank);
    const auto own = std::partition_point(
        near.begin(), near.end(), [&](const Site* site) { return site->device < need.device; });
    if (own != near.end() && (*own)->device == need.device) return **own;

    const bool held_here = !on_rank(holders, rank_).empty();
    const int64_t turn = held_here ? next_turn(cell) : count_turns_before(cells_[cell], need);
    const Holders choices = near.empty() ? holders : near;
    return *choices[(first_turn_ + turn) % choices.size()];
  }

 private:
  int64_t next_turn(int cell) {
    turns_.resize(cells_.size());
    return turns_[cell]++;
  }

  // What next_turn gives on the ranks that hold the cell, without visiting all its needs.
  int64_t count_turns_before(const Cell& cell, const Site& need) {
    if (!needs_by_device_) {
      needs_by_device_.emplace(needs_);
      needs_index_ = index_regions(needs_);
    }
    int64_t turns = needs_index_.count_overlapping(cell.region, &need - needs_.data());
    const Site* previous = nullptr;
    for (const Site* holder : cell.sites) {
      if (previous != nullptr && previous->device == holder->device) continue;
      previous = holder;
      for (const Site* own_need : needs_by_device_->on(holder->device)) {
        if (own_need < &need && overlaps(own_need->region, cell.region)) --turns;
      }
    }
    return turns;
  }

  const std::vector<Cell>& cells_;
  std::span<const Site> needs_;
  int rank_;
  int64_t first_turn_;
  std::vector<int64_t> turns_;  // by cell
  std::optional<SitesByDevice> needs_by_device_;
  RegionIndex needs_index_;
};

// The cells that one rank holds: all that matters to it of other ranks' needs.
struct HeldCells {
  std::vector<int> numbers;
  RegionIndex index;

  HeldCells(const Cells& has, int rank) {
    std::vector<const Region*> regions;
    for (int cell = 0; cell < has.all().size(); ++cell) {
      if (on_rank(has.all()[cell].sites, rank).empty()) continue;
      numbers.push_back(cell);
      regions.push_back(&has.all()[cell].region);
    }
    index = RegionIndex(std::move(regions));
  }
};

}  // namespace

Router::Router(const Setting& setting, Schedule& schedule, int seed)
    : rank_(setting.rank),
      seed_(seed),
      schedule_(&schedule),
      sends_(setting, kSendStaging),
      receives_(setting, kReceiveStaging) {}

void Router::route(std::span<const Site> has, std::span<const Site> needs) {
  if (SitesByDevice(needs).one_a_device()) {
    route_disjoint(Cells(has), needs);
  } else {
    route_disjoint(Cells(has), without_overlaps(needs));
  }
}

std::vector<Site> Router::without_overlaps(std::span<const Site> needs) {
  // With layers of its own, a device's needs overlap no other's.
  std::vector<Site> apart(needs.begin(), needs.end());
  for (Site& need : apart) {
    const int64_t layer = (int64_t{need.device} << 32) + need.region.layers().begin;
    need.region.layers() = {layer, layer + 1};
  }
  const Cells cells(apart);
  std::vector<Site> disjoint;
  disjoint.reserve(cells.all().size());
  for (const Cell& cell : cells.all()) {
    Site first = needs[cell.sites[0] - apart.data()];
    for (int dim = 1; dim < cell.region.dims(); ++dim) first.region[dim] = cell.region[dim];
    if (first.rank == rank_) {
      for (const Site* other : cell.sites)
        repeats_.add(first.region, first.storage, other->storage);
    }
    disjoint.push_back(first);
  }
  return disjoint;
}

void Router::route_disjoint(const Cells& has, std::span<const Site> needs) {
  if (needs.empty()) return;
  const auto size_class = std::bit_width(static_cast<uint64_t>(needs[0].region.elements()));
  Senders senders(has, needs, rank_, seed_ + routed_by_size_[size_class]++);
  std::optional<HeldCells> held;

  for (const Site& need : needs) {
    int64_t missing = need.region.elements();
    const auto take = [&](int cell) {
      const Region piece = intersection(has.all()[cell].region, need.region);
      missing -= piece.elements();
      deliver(piece, senders.choose(cell, need), need);
    };
    if (need.rank == rank_) {
      has.index().for_each_overlapping(need.region, take);
      SHARDCHECK_ASSERT(missing == 0);
    } else {
      if (!held) held.emplace(has, rank_);
      held->index.for_each_overlapping(need.region, [&](int i) { take(held->numbers[i]); });
    }
  }
}

void Router::deliver(const Region& piece, const Site& from, const Site& to) {
  if (to.rank != rank_) {
    if (from.rank == rank_) sends_.add(piece, from, to);
    return;
  }
  schedule_->count_received(from.device, to.device, piece.elements() * to.storage.element_bytes());
  if (from.rank == rank_) {
    local_.add(piece, from.storage, to.storage);
  } else {
    receives_.add(piece, from, to);
  }
}

void Router::finish() {
  schedule_->add(std::move(local_));
  std::vector<Mailbox::Round> sends = sends_.rounds();
  std::vector<Mailbox::Round> receives = receives_.rounds();
  const size_t round_count = std::max(sends.size(), receives.size());
  sends.resize(round_count);
  receives.resize(round_count);
  for (size_t round = 0; round < round_count; ++round) {
    schedule_->reserve({kSendStaging}, sends[round].staged_bytes);
    schedule_->reserve({kReceiveStaging}, receives[round].staged_bytes);
    schedule_->add(std::move(sends[round].copies));
    schedule_->steps.emplace_back(
        MessageStep{std::move(sends[round].messages), std::move(receives[round].messages)});
    schedule_->add(std::move(receives[round].copies));
  }
  schedule_->add(std::move(repeats_));
}

}  // namespace shardcheck::plan
