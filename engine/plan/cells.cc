#include "engine/plan/cells.h"

#include <tuple>

namespace shardcheck::plan {
namespace {

bool by_rank_and_device(const Site* a, const Site* b) {
  return std::tie(a->rank, a->device, a) < std::tie(b->rank, b->device, b);
}

struct Fragment {
  Region region;
  std::vector<const Site*> sites;
};

// Cuts the fragments along `other`. What lies inside it gains its sites, or is dropped.
std::vector<Fragment> cut(const std::vector<Fragment>& fragments, const Cell& other,
                          bool keep_inside) {
  std::vector<Fragment> result;
  for (const Fragment& fragment : fragments) {
    subtract(fragment.region, other.region,
             [&](const Region& outside) { result.push_back({outside, fragment.sites}); });
    if (keep_inside && overlaps(fragment.region, other.region)) {
      result.push_back({intersection(fragment.region, other.region)});
      std::merge(fragment.sites.begin(), fragment.sites.end(), other.sites.begin(),
                 other.sites.end(), std::back_inserter(result.back().sites), by_rank_and_device);
    }
  }
  return result;
}

}  // namespace

Cells::Cells(std::span<const Site> sites) {
  sites_.reserve(sites.size());
  for (const Site& site : sites) sites_.push_back(&site);
  std::sort(sites_.begin(), sites_.end(), [](const Site* a, const Site* b) {
    const int order = compare(a->region, b->region);
    return order != 0 ? order < 0 : by_rank_and_device(a, b);
  });

  cells_.reserve(sites.size());
  for (auto first = sites_.begin(); first != sites_.end();) {
    const Region& region = (*first)->region;
    const auto last = std::find_if(first + 1, sites_.end(), [&](const Site* site) {
      return compare(site->region, region) != 0;
    });
    cells_.push_back({region, {first, last}});
    first = last;
  }
  index_ = index_regions(cells_);
  if (any_overlap()) cut_overlaps();
}

bool Cells::any_overlap() const {
  for (int cell = 1; cell < cells_.size(); ++cell) {
    if (index_.count_overlapping(cells_[cell].region, cell) > 0) return true;
  }
  return false;
}

// An overlap goes to the first of the cells that share it.
void Cells::cut_overlaps() {
  std::vector<Fragment> disjoint;
  size_t site_count = 0;
  for (int cell = 0; cell < cells_.size(); ++cell) {
    const auto& [region, sites] = cells_[cell];
    std::vector<Fragment> fragments{{region, {sites.begin(), sites.end()}}};
    index_.for_each_overlapping(cells_[cell].region, [&](int other) {
      if (other != cell) fragments = cut(fragments, cells_[other], other > cell);
    });
    for (Fragment& fragment : fragments) {
      site_count += fragment.sites.size();
      disjoint.push_back(std::move(fragment));
    }
  }

  cells_.clear();
  sites_.clear();
  sites_.reserve(site_count);  // so that the cells' views stay valid
  for (const Fragment& fragment : disjoint) {
    const auto first = sites_.insert(sites_.end(), fragment.sites.begin(), fragment.sites.end());
    cells_.push_back({fragment.region, {first, sites_.end()}});
  }
  index_ = index_regions(cells_);
}

}  // namespace shardcheck::plan
