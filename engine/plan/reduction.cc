#include "engine/plan/reduction.h"

#include "spec/ceil_div.h"

namespace shardcheck::plan {
namespace {

// Sharing out less than this costs more in pieces than it saves in balance.
constexpr int64_t kLeastSliceBytes = int64_t{16} << 10;

// The parts of needs for which the same device has one of the partial results.
std::vector<Site> partly_held(const SitedMove& move) {
  const SitesByDevice has(move.has);
  std::vector<Site> held;
  held.reserve(move.needs.size());
  for (const Site& need : move.needs) {
    for (const Site* own : has.on(need.device)) {
      if (!overlaps(own->region, need.region)) continue;
      held.push_back(need);
      held.back().region = intersection(own->region, need.region);
      held.back().region.layers() = need.region.layers();
    }
  }
  return held;
}

std::vector<Region> not_covered(const Region& region, const Cells& cover) {
  int64_t missing = region.elements();
  cover.index().for_each_overlapping(region, [&](int cell) {
    missing -= intersection(region, cover.all()[cell].region).elements();
  });
  if (missing == 0) return {};

  std::vector<Region> rest{region};
  cover.index().for_each_overlapping(region, [&](int cell) {
    std::vector<Region> smaller;
    for (const Region& part : rest) {
      subtract(part, cover.all()[cell].region, [&](const Region& r) { smaller.push_back(r); });
    }
    rest = std::move(smaller);
  });
  return rest;
}

// Cuts all that is needed into slices, and gives each to a device that needs it: if possible to one
// that has a partial result of it, which then need not travel.
std::vector<Site> share_out(const SitedMove& move, int64_t staging_bytes) {
  const int64_t element_bytes = byte_width(move.dtype);
  std::vector<Site> slices;
  const auto share = [&](const Region& region, std::span<const Site* const> owners) {
    const Region layer = region.first_layer();
    const int64_t even_share = ceil_div(layer.elements(), std::ssize(owners));
    const int64_t limit = std::min(std::max(even_share, kLeastSliceBytes / element_bytes),
                                   staging_bytes / element_bytes / region.layers().size());
    size_t turn = 0;
    split(layer, limit, [&](const Region& slice) {
      slices.push_back(*owners[turn++ % owners.size()]);
      slices.back().region = slice;
      slices.back().region.layers() = region.layers();
    });
  };

  const std::vector<Site> held_sites = partly_held(move);
  const Cells held(held_sites);
  const Cells needed(move.needs);
  slices.reserve(held.all().size());
  for (const Cell& cell : held.all()) share(cell.region, cell.sites);
  for (const Cell& cell : needed.all()) {
    for (const Region& rest : not_covered(cell.region, held)) share(rest, cell.sites);
  }
  return slices;
}

}  // namespace

Address Reductions::place_stack(int rank, int64_t bytes) {
  Fill& fill = fills_[rank];
  if (fill.bytes > 0 && fill.bytes + bytes > setting_.staging_bytes) fill = {fill.wave + 1, 0};
  if (fill.wave == waves_.size()) {
    waves_.push_back({Router(setting_, *schedule_, static_cast<int>(fill.wave))});
  }
  const Address start{kReduceStaging, fill.bytes};
  fill.bytes = aligned(fill.bytes + bytes);
  return start;
}

std::vector<Site> Reductions::add(const SitedMove& move) {
  fills_.resize(setting_.rank_count);
  const int64_t element_bytes = byte_width(move.dtype);
  std::vector<Site> slices = share_out(move, setting_.staging_bytes);
  std::map<size_t, std::vector<Site>> stacks_by_wave;
  for (Site& slice : slices) {
    const int64_t bytes = slice.region.elements() * element_bytes;
    const Address start = place_stack(slice.rank, bytes);
    const size_t wave = fills_[slice.rank].wave;
    const Site stack{slice.device, slice.rank, slice.region,
                     Storage(slice.region, element_bytes, start)};
    stacks_by_wave[wave].push_back(stack);
    slice.region = slice.region.first_layer();
    if (slice.rank != setting_.rank) continue;

    schedule_->reserve(start, bytes);
    waves_[wave].folds.push_back(
        {*move.reducer, move.dtype, start, stack.region.layers().size(), slice.region.elements()});
    waves_[wave].results.add(slice.region, stack.storage, slice.storage);
  }

  const Cells has(move.has);
  for (const auto& [wave, stacks] : stacks_by_wave)
    waves_[wave].stacking.route_disjoint(has, stacks);
  return slices;
}

void Reductions::finish() {
  for (Wave& wave : waves_) {
    wave.stacking.finish();
    schedule_->steps.append_range(wave.folds);
    schedule_->add(std::move(wave.results));
  }
}

}  // namespace shardcheck::plan
