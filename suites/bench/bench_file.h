#pragma once

#include <string>
#include <vector>

#include "suites/bench/measure.h"

namespace shardcheck::bench {

// Google Benchmark's JSON, with an entry for each repetition and each statistic. Its context holds
// named facts about this machine and the target, and `commit` unless that is empty.
std::string bench_json(const std::vector<Measurement>& measurements, const TargetInfo& target,
                       const std::string& commit);

}  // namespace shardcheck::bench
