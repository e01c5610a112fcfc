#pragma once

#include <string>

#include "reports/collection.h"

namespace shardcheck {

struct CollectionReport {
  std::string for_terminal;
  // 1 for a finding, a failed benchmark or a new step up in the history; otherwise 3 if a run is
  // inconclusive, as when it lacks a shard.
  int exit_status = 0;
};

// Writes junit.xml, summary.md and report.html into `dir`. With runs, also conformance.md; and
// results.json if they merged into one.
CollectionReport write_collection_reports(const Collection& collection, double min_effect,
                                          const std::string& dir, bool colour);

}  // namespace shardcheck
