#pragma once

#include <string>
#include <vector>

#include "reports/bench_record.h"
#include "reports/history.h"
#include "reports/run_record.h"

namespace shardcheck {

struct CollectOptions {
  // Files, and folders that hold results.json, bench.json or a history at any depth.
  std::vector<std::string> sources;
  std::string history;  // a folder to add these results to, as one night; empty for none
  std::string commit;
  std::string date;
  std::string out;  // where the report will go
};

// What `shardcheck report` reports on.
struct Collection {
  std::vector<RunRecord> runs;  // merged
  std::vector<BenchRecord> benches;
  std::vector<report::Night> nights;  // oldest first
};

// Throws InputError, before it adds to any history, if a source is unreadable or holds no results.
Collection collect(const CollectOptions& options);

}  // namespace shardcheck
