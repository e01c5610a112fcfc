#include <fmt/core.h>

#include "cli/command.h"
#include "cli/min_effect_flag.h"
#include "reports/compare_report.h"
#include "suites/campaign/console.h"
#include "suites/output.h"

namespace shardcheck {
namespace {

class Compare final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.require("old", old_path_, "Google Benchmark JSON from before the change");
    flags.require("new", new_path_, "The same from after it");
    min_effect_.declare(flags);
    flags.add("--alpha", options_.alpha,
              "The chance of a false verdict, for all benchmarks together");
    flags.add("--cpu-time", options_.cpu_time, "Compare CPU time in place of real time");
    flags.add_list("--exact", options_.exact_counters,
                   "Counters that may not grow, beside those of bytes");
    flags.add("--allow-few-samples", options_.allow_few_samples,
              "Accept too few repetitions to show a regression");
    flags.add("--allow-missing", options_.allow_missing, "Accept benchmarks that have vanished");
    flags.add("--allow-different-hardware", options_.allow_different_hardware,
              "Compare times from unlike machines");
    flags.add("--allow-shared-gpu", options_.allow_shared_gpu,
              "Compare times from ranks that shared a GPU");
    flags.add("--out", out_, "The folder for reports; a new one by default");
  }

  int run() override {
    options_.min_effect = min_effect_.fraction();
    BenchRecord old_side = read_bench_file(old_path_);
    const Comparison comparison =
        compare_benchmarks(std::move(old_side), read_bench_file(new_path_), options_);
    fmt::print("{}", comparison_for_terminal(comparison, campaign::use_colour()));
    const std::string out = make_out_dir(out_, "compare");
    write_comparison_reports(comparison, out);
    fmt::print("Reports are in {}\n", out);
    return comparison.exit_status();
  }

 private:
  std::string old_path_;
  std::string new_path_;
  std::string out_;
  MinEffectFlag min_effect_;
  CompareOptions options_;
};

const AddCommand<Compare> kCompare("compare",
                                   "Tell which benchmarks of two Google Benchmark files changed");

}  // namespace
}  // namespace shardcheck
