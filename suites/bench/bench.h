#pragma once

#include <string>
#include <vector>

#include "reports/compare.h"
#include "suites/bench/measure.h"

namespace shardcheck::bench {

struct BenchOptions {
  std::vector<std::string> sources;
  std::string filter;
  TargetOptions target;
  TargetOptions baseline;  // its `target` is empty if there is none
  MeasureOptions measure;
  CompareOptions compare;
  std::string commit;  // empty for that of the Git checkout in the current folder, if any
  std::string out;
};

// Times the cases, writes bench.json and the reports, prints the summary and gives the exit status.
int run_bench(BenchOptions options);

// The same for cases and targets that are at hand, with `options.out` a folder that exists.
int run_bench(std::vector<Case> cases, Target& target, Target* baseline, BenchOptions options);

}  // namespace shardcheck::bench
