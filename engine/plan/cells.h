#pragma once

#include <span>
#include <vector>

#include "engine/plan/region_index.h"
#include "engine/plan/site.h"

namespace shardcheck::plan {

struct Cell {
  Region region;
  std::span<const Site* const> sites;  // all that cover it, by rank and then by device
};

// What some sites cover, cut into disjoint cells that each site covers wholly or not at all.
//   sites a=[0,4) b=[0,4) c=[2,6): cells [0,2) of a,b; [2,4) of a,b,c; [4,6) of c
class Cells {
 public:
  // The sites outlive the cells.
  explicit Cells(std::span<const Site> sites);
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;

  const std::vector<Cell>& all() const { return cells_; }
  const RegionIndex& index() const { return index_; }

 private:
  bool any_overlap() const;
  void cut_overlaps();

  std::vector<const Site*> sites_;
  std::vector<Cell> cells_;
  RegionIndex index_;
};

}  // namespace shardcheck::plan
