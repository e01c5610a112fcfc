#pragma once

#include <sched.h>

#include <functional>
#include <memory>
#include <string>

#include "suites/judge.h"
#include "targets/target.h"

namespace shardcheck {

// The cores that this process may run on.
inline int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// What `run`, `fuzz` and `shrink` have in common.
struct CampaignOptions {
  TargetOptions target;
  TargetOptions baseline{.target = ""};  // none unless named
  // Called once for each job and side.
  std::function<std::unique_ptr<Target>(const TargetOptions&)> make = make_target;
  JudgeOptions judge;
  int jobs = 0;     // 0 for one a core
  std::string out;  // empty to write no files
  std::string expectations;
  bool update_expectations = false;
  std::string corpus;
  double shrink_seconds = 60;  // for one finding
  bool quiet = true;           // no status line, and findings are not printed

  bool has_baseline() const { return !baseline.target.empty(); }
};

}  // namespace shardcheck
