#include "engine/plan/site.h"

#include <numeric>

#include "spec/errors.h"

namespace shardcheck::plan {
namespace {

// Stacks the parts so that those which fold together are neighbours.
//   folds_into [0,1,0,1]: parts 0 and 2 are layers 0 and 1, and parts 1 and 3 are layers 2 and 3
class Layers {
 public:
  explicit Layers(const Move& move) {
    if (!move.reducer) return;
    std::vector<int> parts(move.folds_into.size());
    std::iota(parts.begin(), parts.end(), 0);
    std::sort(parts.begin(), parts.end(), [&](int a, int b) {
      return std::pair(move.folds_into[a], a) < std::pair(move.folds_into[b], b);
    });
    layer_of_part_.resize(parts.size());
    result_of_layer_.resize(parts.size());
    for (int layer = 0; layer < parts.size(); ++layer) {
      layer_of_part_[parts[layer]] = layer;
      result_of_layer_[layer] = move.folds_into[parts[layer]];
    }
  }

  Range of_source(int part) const {
    const int layer = layer_of_part_.empty() ? part : layer_of_part_.at(part);
    return {layer, layer + 1};
  }

  Range of_result(int part) const {
    if (result_of_layer_.empty()) return {part, part + 1};
    const auto layer_0 = result_of_layer_.begin();
    const auto [first, last] = std::equal_range(layer_0, result_of_layer_.end(), part);
    SHARDCHECK_ASSERT(first != last);
    return {first - layer_0, last - layer_0};
  }

  bool any_fold() const {
    return std::adjacent_find(result_of_layer_.begin(), result_of_layer_.end()) !=
           result_of_layer_.end();
  }

 private:
  std::vector<int> layer_of_part_;
  std::vector<int> result_of_layer_;
};

}  // namespace

Storage::Storage(const Region& frame, int64_t element_bytes, Address start)
    : origin_(start), element_bytes_(element_bytes) {
  int64_t stride = element_bytes;
  for (int dim = frame.dims() - 1; dim >= 0; --dim) {
    stride_bytes_[dim] = frame[dim].size() == 1 ? 0 : stride;
    origin_.offset_bytes -= frame[dim].begin * stride_bytes_[dim];
    stride *= frame[dim].size();
  }
}

bool Storage::is_contiguous(const Region& region) const {
  int64_t run_bytes = element_bytes_;
  for (int dim = region.dims() - 1; dim >= 0; --dim) {
    if (region[dim].size() > 1 && stride_bytes_[dim] != run_bytes) return false;
    run_bytes *= region[dim].size();
  }
  return true;
}

SitedMove sites_of(const Move& move, int first_buffer, int rank_count, const TileFilter& wanted) {
  int next_buffer = first_buffer;
  const Layers layers(move);
  const auto add = [&](std::vector<Site>& sites, const Tile& tile, bool is_source) {
    const Address start{next_buffer++};
    if (wanted && !wanted(tile)) return;
    const Region region(is_source ? layers.of_source(tile.part) : layers.of_result(tile.part),
                        tile.box);
    if (region.elements() == 0) return;
    sites.push_back({tile.device, rank_of_device(tile.device, rank_count), region,
                     Storage(region.first_layer(), byte_width(move.dtype), start)});
  };

  SitedMove sited{move.dtype, layers.any_fold() ? move.reducer : std::nullopt};
  const auto wanted_count = [&](const Layout& layout) {
    return wanted ? std::count_if(layout.begin(), layout.end(), wanted) : std::ssize(layout);
  };
  sited.has.reserve(wanted_count(move.has));
  sited.needs.reserve(wanted_count(move.needs));
  for (const Tile& tile : move.has) add(sited.has, tile, /*is_source=*/true);
  for (const Tile& tile : move.needs) add(sited.needs, tile, /*is_source=*/false);
  return sited;
}

SitesByDevice::SitesByDevice(std::span<const Site> sites) {
  sorted_.reserve(sites.size());
  for (const Site& site : sites) sorted_.push_back(&site);
  std::sort(sorted_.begin(), sorted_.end(), [](const Site* a, const Site* b) {
    return std::pair(a->device, a) < std::pair(b->device, b);
  });
}

std::span<const Site* const> SitesByDevice::on(int device) const {
  const auto first = std::partition_point(sorted_.begin(), sorted_.end(),
                                          [&](const Site* site) { return site->device < device; });
  return {first, std::find_if(first, sorted_.end(),
                              [&](const Site* site) { return site->device != device; })};
}

bool SitesByDevice::one_a_device() const {
  const auto same_device = [](const Site* a, const Site* b) { return a->device == b->device; };
  return std::adjacent_find(sorted_.begin(), sorted_.end(), same_device) == sorted_.end();
}

}  // namespace shardcheck::plan
