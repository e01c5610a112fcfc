#include "cli/command.h"
#include "suites/bench/bench.h"
#include "suites/campaign/options.h"
#include "targets/engine_target.h"

namespace shardcheck {
namespace {

class Bench final : public Command {
 public:
  void declare(Flags& flags) override {
    options_.target.threads = core_count();
    flags.add("sources", options_.sources,
              "Case files, folders, or built-in suites; all of those by default");
    flags.add("--filter", options_.filter, "Only cases whose names match this regular expression");
    flags.add_at_least("--repetitions", options_.measure.repetitions, 1, "Timings of each case");
    flags.add_duration("--min-time", options_.measure.repetition_seconds,
                       "A repetition runs its case for about this long, and at least once");
    flags.add_target(options_.target, &options_.baseline);
    flags.add_at_least(
        "--threads", options_.target.threads, 1,
        "Threads of the engine's cpu back end, or of all mpi ranks; one a core by default");
    flags.add("--allow-few-samples", options_.compare.allow_few_samples,
              "With --baseline: accept too few repetitions to show a regression");
    flags.add("--allow-missing", options_.compare.allow_missing,
              "With --baseline: accept cases that only one side can time");
    flags.add("--allow-shared-gpu", options_.compare.allow_shared_gpu,
              "With --baseline: accept timings of ranks that share a GPU");
    flags.add("--commit", options_.commit,
              "The commit to record; by default that of the Git checkout in the current folder");
    flags.add("--out", options_.out, "The folder for bench.json and reports; a new one by default");
  }

  int run() override {
    if (const std::optional<int> status = serve_if_rank(options_.target)) return *status;
    return bench::run_bench(options_);
  }

 private:
  bench::BenchOptions options_;
};

const AddCommand<Bench> kBench("bench", "Check and time cases; with none named, the built-in ones");

}  // namespace
}  // namespace shardcheck
