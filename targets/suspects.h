#pragma once

#include <span>
#include <string>
#include <vector>

#include "spec/case.h"

namespace shardcheck {

// Learns what the cases that bring a target down have in common, to find the next one in a batch
// with few further crashes. It only orders the search, so a wrong guess costs time and nothing
// else.
class Suspects {
 public:
  // `message` is that of the crash.
  void convict(const Case& c, const std::string& message);

  // Cuts `batch`, two or more places in `cases`, into parts of about equal suspicion, the most
  // suspect cases first. A likely culprit gets a part to itself.
  std::vector<std::vector<size_t>> split(std::span<const Case> cases, std::vector<size_t> batch,
                                         const std::string& message);

 private:
  double suspicion(const Case& c, const std::string& message);

  // Counts of cases by trait: those in any batch that was lost, and the culprits of each cause.
  ByName<int> present_;
  ByName<ByName<int>> guilty_;
};

}  // namespace shardcheck
