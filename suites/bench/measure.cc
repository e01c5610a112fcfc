#include "suites/bench/measure.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "suites/bench/volume.h"
#include "suites/bench/workloads.h"
#include "suites/case_sources.h"
#include "suites/judge.h"

namespace shardcheck::bench {
namespace {

// Cases are timed together until their values take this much memory.
constexpr int64_t kBatchBytes = int64_t{2} << 30;
constexpr double kMaxIterations = 100'000;

// One target's part in one benchmark.
class Side {
 public:
  Side(Target* target, Measurement& measurement) : target_(target), measurement_(&measurement) {}

  Measurement& measurement() const { return *measurement_; }
  int64_t iterations() const { return iterations_; }
  bool qualified() const { return measurement_->status == Status::Timed; }

  // Judges the target's result and, if it is right, chooses the iterations of a repetition.
  void qualify(const Case& c, double repetition_seconds) {
    // The engine counts its bytes unasked, and its detail grows with the square of the mesh.
    const AskOptions ask{.traffic = target_->info().name != "engine"};
    const Answer answer = std::move(target_->answer({&c, 1}, ask).at(0));
    const Typing typing = type_case(c);
    const Judgement judgement = judge(c, typing, answer, target_->info());
    if (const auto& fault = judgement.fault) {
      measurement_->status = Status::Wrong;
      measurement_->reason = fmt::format("{}: {}", to_text(fault->fault), fault->description);
      return;
    }
    const std::optional<Timing> trial = judgement.executed ? target_->time(c, 1) : std::nullopt;
    if (!trial) {
      measurement_->reason =
          judgement.reason.empty() ? "the target cannot time this case" : judgement.reason;
      return;
    }
    measurement_->status = Status::Timed;
    measurement_->reason.clear();
    if (times_planning(c)) return;

    iterations_ = std::llround(
        std::clamp(std::ceil(repetition_seconds / trial->run_seconds), 1.0, kMaxIterations));
    volume_ = volume_of(c, typing, answer);
    exact_counters_["size_bytes"] = volume_.size_bytes;
    if (judgement.received_bytes) exact_counters_["received_bytes"] = *judgement.received_bytes;
    if (judgement.least_bytes) exact_counters_["least_bytes"] = *judgement.least_bytes;
  }

  Sample time(const Case& c) const {
    const std::optional<Timing> timing = target_->time(c, iterations_);
    if (!timing) cannot_run("{} stopped timing '{}'", target_->info().name, c.name);
    if (times_planning(c)) return {iterations_, timing->compile_seconds};

    Sample sample{iterations_, timing->run_seconds, timing->counters};
    sample.counters.insert(exact_counters_.begin(), exact_counters_.end());
    sample.counters["compile_seconds"] = timing->compile_seconds;
    if (timing->bare_seconds) sample.counters["bare_seconds"] = *timing->bare_seconds;
    const double algbw_gbps = volume_.size_bytes / timing->run_seconds / 1e9;
    sample.counters["algbw_gbps"] = algbw_gbps;
    sample.counters["busbw_gbps"] = algbw_gbps * volume_.bus_factor;
    return sample;
  }

 private:
  Target* target_;
  Measurement* measurement_;
  int64_t iterations_ = 1;
  Volume volume_;
  ByName<double> exact_counters_;
};

struct Contest {
  Case c;
  Side target;
  Side baseline;
};

void run_repetition(benchmark::State& state, const Contest& contest) {
  std::vector<Sample>& baseline = contest.baseline.measurement().repetitions;
  const bool paired = contest.baseline.qualified();
  const bool baseline_first = baseline.size() % 2 == 1;
  while (state.KeepRunningBatch(contest.target.iterations())) {
    if (paired && baseline_first) baseline.push_back(contest.baseline.time(contest.c));
    const Sample sample = contest.target.time(contest.c);
    if (paired && !baseline_first) baseline.push_back(contest.baseline.time(contest.c));

    state.SetIterationTime(sample.seconds * sample.iterations);
    state.counters.insert(sample.counters.begin(), sample.counters.end());
    if (paired) state.counters["speedup"] = baseline.back().seconds / sample.seconds;
  }
}

// Google Benchmark's own reporters put the iteration count, which varies between runs, in each
// name. So benchmarks are registered by number, and take their names from the cases.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(std::vector<Contest>& contests) : contests_(contests) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      Measurement& measurement =
          contests_[std::stoul(run.run_name.function_name)].target.measurement();
      const bool is_statistic = run.run_type == Run::RT_Aggregate;
      const bool is_fraction = is_statistic && run.aggregate_unit == benchmark::kPercentage;
      Sample sample{run.iterations, is_fraction ? run.real_accumulated_time
                                                : run.real_accumulated_time / run.iterations};
      sample.counters.insert(run.counters.begin(), run.counters.end());
      if (is_statistic) {
        measurement.statistics[run.aggregate_name] = std::move(sample);
      } else {
        measurement.repetitions.push_back(std::move(sample));
      }
    }
  }

 private:
  std::vector<Contest>& contests_;
};

// Each flag's default comes from a variable, such as BENCHMARK_OUT, that users set for other ends.
// The library would overwrite the file that it names, or exit with status 0 on a value it dislikes.
void initialise_library() {
  std::vector<std::string> words{"shardcheck",
                                 "--benchmark_enable_random_interleaving=true",
                                 "--benchmark_out=",
                                 "--benchmark_out_format=json",
                                 "--benchmark_format=console",
                                 "--benchmark_color=false",
                                 "--benchmark_time_unit=us",
                                 "--benchmark_list_tests=false",
                                 "--benchmark_dry_run=false",
                                 "--benchmark_min_warmup_time=0",
                                 "--benchmark_perf_counters=",
                                 "--v=0"};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data());
}

void time_together(std::vector<Contest> contests, const MeasureOptions& options) {
  if (contests.empty()) return;
  initialise_library();
  benchmark::ClearRegisteredBenchmarks();

  size_t done = 0;
  for (size_t i = 0; i < contests.size(); ++i) {
    const auto repetition = [&, i](benchmark::State& state) {
      options.progress(fmt::format("timing: repetition {} of {}", ++done,
                                   contests.size() * options.repetitions));
      run_repetition(state, contests[i]);
    };
    benchmark::RegisterBenchmark(std::to_string(i).c_str(), repetition)
        ->UseManualTime()
        ->Iterations(contests[i].target.iterations())
        ->Repetitions(options.repetitions)
        ->ReportAggregatesOnly(false)
        ->DisplayAggregatesOnly(false);
  }
  Collector collector(contests);
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace

Measurements measure(std::vector<Case> cases, Target& target, Target* baseline,
                     const MeasureOptions& options) {
  Measurements measurements;
  for (const Case& c : cases) {
    measurements.target.push_back({c.name, Status::Skipped, "the target was not timed"});
  }
  measurements.baseline = measurements.target;

  std::vector<Contest> batch;
  int64_t batch_bytes = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    options.progress(fmt::format("checking: benchmark {} of {}", i + 1, cases.size()));
    Contest contest{std::move(cases[i]),
                    {&target, measurements.target[i]},
                    {baseline, measurements.baseline[i]}};
    complete_values(contest.c, /*seed=*/1);
    contest.target.qualify(contest.c, options.repetition_seconds);
    if (!contest.target.qualified()) continue;
    if (baseline != nullptr) contest.baseline.qualify(contest.c, options.repetition_seconds);

    for (const auto& [name, array] : contest.c.values) batch_bytes += std::ssize(array.bytes());
    batch.push_back(std::move(contest));
    if (batch_bytes < kBatchBytes) continue;
    time_together(std::exchange(batch, {}), options);
    batch_bytes = 0;
  }
  time_together(std::move(batch), options);
  return measurements;
}

}  // namespace shardcheck::bench
