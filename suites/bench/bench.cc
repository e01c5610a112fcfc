#include "suites/bench/bench.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "reports/bench_report.h"
#include "reports/compare_report.h"
#include "spec/errors.h"
#include "spec/files.h"
#include "suites/bench/bench_file.h"
#include "suites/bench/workloads.h"
#include "suites/campaign/console.h"
#include "suites/output.h"

namespace shardcheck::bench {
namespace {

// Empty outside a checkout.
std::string checked_out_commit() {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
  FILE* git = popen("git rev-parse --verify --quiet HEAD 2>/dev/null", "r");
  if (git == nullptr) return "";
  std::array<char, 80> line{};
  const std::string commit(line.data(), std::fread(line.data(), 1, line.size(), git));
  pclose(git);
  return commit.substr(0, commit.find('\n'));
}

Measurements measure_with_status(std::vector<Case> cases, Target& target, Target* baseline,
                                 MeasureOptions options) {
  std::mutex mutex;
  std::string status;
  options.progress = [&](const std::string& text) {
    const std::lock_guard lock(mutex);
    status = text;
  };
  const campaign::Console console([&] {
    const std::lock_guard lock(mutex);
    return status;
  });
  return measure(std::move(cases), target, baseline, options);
}

BenchRecord write_baseline(const std::vector<Measurement>& measurements, Target& baseline,
                           const std::string& folder) {
  const std::string path = folder + "/baseline.json";
  const std::string json = bench_json(measurements, baseline.info(), /*commit=*/"");
  write_file(path, json);
  return parse_bench(json, path);
}

bool any_is(Status status, const std::vector<Measurement>& measurements) {
  return std::any_of(measurements.begin(), measurements.end(),
                     [&](const Measurement& each) { return each.status == status; });
}

void print_mean_speedup(const Comparison& comparison) {
  double log_sum = 0;
  int count = 0;
  for (const BenchmarkChange& change : comparison.changes) {
    if (!change.old_seconds || !change.new_seconds) continue;
    log_sum += std::log(*change.old_seconds / *change.new_seconds);
    ++count;
  }
  if (count == 0) return;
  fmt::print("The target is {:.2f} times as fast as the baseline, by the geometric mean of {}.\n",
             std::exp(log_sum / count), count);
}

int report_comparison(BenchRecord baseline, BenchRecord target, BenchOptions options) {
  // The user chose to hold the two against each other, on whatever each runs on.
  options.compare.allow_different_hardware = true;
  const Comparison comparison =
      compare_benchmarks(std::move(baseline), std::move(target), options.compare);
  write_comparison_reports(comparison, options.out);
  fmt::print("\n{}", comparison_for_terminal(comparison, campaign::use_colour()));
  print_mean_speedup(comparison);
  return comparison.exit_status();
}

}  // namespace

int run_bench(std::vector<Case> cases, Target& target, Target* baseline, BenchOptions options) {
  const Measurements measured =
      measure_with_status(std::move(cases), target, baseline, options.measure);
  const std::string path = options.out + "/bench.json";
  const std::string json = bench_json(measured.target, target.info(), options.commit);
  const BenchRecord record = parse_bench(json, path);
  // Printed first, so that a full disk does not lose the figures.
  fmt::print("{}", bench_for_terminal(record, campaign::use_colour()));
  write_file(path, json);

  int status = 0;
  if (baseline == nullptr) {
    write_bench_reports(record, options.out);
  } else {
    status = report_comparison(write_baseline(measured.baseline, *baseline, options.out), record,
                               options);
  }
  fmt::print("Wrote bench.json and report.html to {}\n", options.out);

  if (any_is(Status::Wrong, measured.target) || any_is(Status::Wrong, measured.baseline)) return 1;
  if (!any_is(Status::Timed, measured.target)) cannot_run("{} timed no case", target.info().name);
  return status;
}

int run_bench(BenchOptions options) {
  const bool has_baseline = !options.baseline.target.empty();
  const bool engine_only =
      options.target.target == "engine" && (!has_baseline || options.baseline.target == "engine");
  std::vector<Case> cases = load_workloads(options.sources, options.filter, engine_only);
  if (options.commit.empty()) options.commit = checked_out_commit();

  options.baseline.threads = options.target.threads;
  const std::unique_ptr<Target> target = make_target(options.target);
  const std::unique_ptr<Target> baseline = has_baseline ? make_target(options.baseline) : nullptr;
  options.out = make_out_dir(options.out, "bench");
  return run_bench(std::move(cases), *target, baseline.get(), std::move(options));
}

}  // namespace shardcheck::bench
