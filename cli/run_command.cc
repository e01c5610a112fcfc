#include <fmt/core.h>

#include "cli/campaign_flags.h"
#include "suites/case_sources.h"
#include "suites/output.h"
#include "suites/run.h"
#include "targets/engine_target.h"

namespace shardcheck {
namespace {

class Run : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("sources", sources_,
              "Case files, folders, or parts of the built-in suite; all of that by default");
    declare_options(flags);
  }

  int run() override {
    if (const std::optional<int> status = serve_if_rank(options_.campaign.target)) return *status;
    const std::vector<Case> cases = load_cases(sources_);
    start_campaign("run", options_.campaign);
    const RunRecord record = run_cases(cases, options_);
    comment_on(record);
    return conclude(record, options_.campaign.out);
  }

 protected:
  void declare_options(Flags& flags) {
    flags.add("--seed", options_.seed, "The seed of values that a case does not give");
    flags.add("--batch", options_.batch, "Let the target compile cases together, as fuzz does");
    declare_campaign(flags, options_.campaign);
  }
  virtual void comment_on(const RunRecord& /*record*/) {}

  std::vector<std::string> sources_;
  RunOptions options_;
};

// `run` shrinks too; this one has the patience for large cases.
class Shrink final : public Run {
 public:
  void declare(Flags& flags) override {
    options_.campaign.shrink_seconds = 600;
    flags.require("files", sources_, "Case files that fail");
    declare_options(flags);
  }

 private:
  void comment_on(const RunRecord& record) override {
    if (record.counts.failed == 0)
      fmt::print("No case fails on {}, so there is nothing to shrink.\n", record.target.name);
  }
};

const AddCommand<Run> kRun("run", "Judge cases; with none named, the built-in conformance suite");
const AddCommand<Shrink> kShrink("shrink", "Make a failing case as small as it can be");

}  // namespace
}  // namespace shardcheck
