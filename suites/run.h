#pragma once

#include <cstdint>
#include <vector>

#include "reports/run_record.h"
#include "suites/campaign/options.h"

namespace shardcheck {

struct RunOptions {
  CampaignOptions campaign;
  uint64_t seed = 0;  // of the values that the cases lack
  // Lets the target compile cases together, as `fuzz` does. Otherwise each runs as a user's would.
  bool batch = false;
};

// Judges the cases, and shrinks those that fail.
RunRecord run_cases(const std::vector<Case>& cases, const RunOptions& options);

}  // namespace shardcheck
