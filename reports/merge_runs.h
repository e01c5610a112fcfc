#pragma once

#include <vector>

#include "reports/run_record.h"

namespace shardcheck::report {

// Joins the runs of one command on one target and baseline into one, and their findings by
// signature. A shard given twice counts once; a missing one makes the result inconclusive.
std::vector<RunRecord> merge_runs(const std::vector<RunRecord>& runs);

}  // namespace shardcheck::report
