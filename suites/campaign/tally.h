#pragma once

#include <cstdint>

#include "suites/campaign/examiner.h"

namespace shardcheck::campaign {

// Counts a case under its kind, ops, rules and features.
void add_to_record(const Case& c, const Trial& trial, RunRecord& record);

// What the verdicts alone do not say about whether a run proves anything.
class Proof {
 public:
  void add(const Trial& trial);
  // Why the run proves nothing, or an empty text.
  std::string flaw(const RunRecord& record, const CampaignOptions& options) const;

 private:
  int64_t baseline_judged_ = 0;
  int64_t baseline_failed_ = 0;
  int64_t waste_measured_ = 0;
};

}  // namespace shardcheck::campaign
