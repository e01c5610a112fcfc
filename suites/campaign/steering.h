#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/campaign/examiner.h"

namespace shardcheck::campaign {

// Learns which features lead to the faults that are slow to meet again: a crash costs a restart
// and its whole batch. Not thread-safe.
class Steering {
 public:
  // `is_shrunk` says that the case's features are, together, what sets the fault off.
  void observe(const Trial& trial, bool is_shrunk);
  bool leads_to_known_fault(const std::vector<std::string>& features) const;

 private:
  struct Odds {
    int64_t cases = 0;
    int64_t faults = 0;

    void add(bool is_fault);
    bool are_high() const;
  };
  struct Trigger {
    std::vector<std::string> features;
    Odds odds;
  };

  ByName<Odds> single_features_;
  std::vector<Trigger> triggers_;
};

}  // namespace shardcheck::campaign
