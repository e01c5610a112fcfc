#pragma once

#include <vector>

#include "engine/plan/router.h"

namespace shardcheck::plan {

// The reduce-scatter half of reductions. Each needed element is reduced once, by one of the devices
// that need it, so replicas that copy it from there get equal bits. That device stacks the partial
// results in its rank's staging buffer, in as many waves as it takes, and folds them.
class Reductions {
 public:
  Reductions(const Setting& setting, Schedule& schedule)
      : setting_(setting), schedule_(&schedule) {}

  // Gives where the reduced values will be: within the needed tiles, in each need's first layer.
  std::vector<Site> add(const SitedMove& move);

  // Adds the steps of all reductions to the schedule.
  void finish();

 private:
  struct Wave {
    Router stacking;
    std::vector<FoldStep> folds;
    CopyList results;
  };

  // How far a rank has filled its staging buffer.
  struct Fill {
    size_t wave = 0;
    int64_t bytes = 0;
  };

  Address place_stack(int rank, int64_t bytes);

  Setting setting_;
  Schedule* schedule_;
  std::vector<Wave> waves_;
  std::vector<Fill> fills_;  // by rank
};

}  // namespace shardcheck::plan
