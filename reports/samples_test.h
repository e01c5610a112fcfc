#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "reports/bench_record.h"
#include "reports/history.h"
#include "reports/run_record.h"
#include "spec/case_file.h"

// Made-up records for the tests of this folder.
namespace shardcheck::report {

// Text that would act in HTML, XML, Markdown or a terminal, and that is not valid UTF-8.
inline constexpr const char* kAwkward =
    "<b onclick=\"x()\">a|b</b> ]]> ``` [x](y) @all \033[2J \xff\xc3";

// Empty, and named for the running test. It stays afterwards, to be looked at.
inline std::string scratch_dir() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const auto dir = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "test-output" /
                   test.test_suite_name() / test.name();
  std::filesystem::remove_all(dir);
  return dir;
}

inline Array counting(const Dims& shape) {
  Array array(DType::F32, shape);
  for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, i + 1);
  return array;
}

// f32[4@x,6] on x=2, y=2. Device 3 alone has doubled two elements.
inline Evidence sample_evidence() {
  Evidence evidence{"b", counting({4, 6})};
  for (int device = 0; device < 4; ++device) {
    const Box box = {{device / 2 * 2, device / 2 * 2 + 2}, {0, 6}};
    evidence.devices.push_back({{device, box, evidence.expected.slice(box)}});
  }
  Evidence::OnDevice& faulty = evidence.devices[3];
  faulty.wrong = {1, 2};
  for (const int64_t i : faulty.wrong)
    faulty.shard.data->set_real(i, 2 * faulty.shard.data->real(i));
  return evidence;
}

inline Finding sample_finding(int number) {
  static const Case kCase = parse_cases(R"(
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x,6]"}
program: [{op: neg, in: [a], out: b}])")[0];
  Finding finding{
      .signature = fmt::format("fault-{}", number), .count = 1 + number % 7, .shrunk = kCase};
  finding.replay_command = fmt::format("shardcheck run findings/{}.yaml --target jax", number);
  if (number % 3 == 1) {
    finding.fault = FaultClass::Crash;
    finding.description = "the compiler aborts";
    finding.detail = "Check failed: shape.IsArray()\n    @ 0x7f3a xla::Partition()";
  } else {
    finding.description = "2 of 24 values are twice the expected";
    finding.evidence = sample_evidence();
  }
  if (number % 10 == 9) finding.expected_because = "known.yaml:4";
  return finding;
}

inline RunRecord sample_run(int findings) {
  RunRecord run{.command = "fuzz",
                .seed = UINT64_MAX,
                .seconds = 60,
                .target = {"jax", "0.10.2", "/opt/jax"}};
  run.counts = {.passed = 12000, .skipped = 40, .executed = 9000};
  for (int i = 0; i < findings; ++i) {
    const Finding& finding = run.findings.emplace_back(sample_finding(i));
    (finding.expected_because.empty() ? run.counts.failed : run.counts.expected) += finding.count;
  }
  run.kinds = {{"program", run.counts}, {"layout", {.passed = 50}}};
  run.ops = {{"neg", run.counts}, {"add", {.passed = 700}}, {"sort", {}}};
  run.rules = {
      {"conv.C1", {.passed = 9}}, {"conv.C2", {.passed = 3, .failed = findings}}, {"sort.C1", {}}};
  run.features = {{"op:neg", 900}, {"mesh:unused-axis", 0}};
  run.skip_reasons = {{"no complex numbers", 40}};
  return run;
}

// A sweep of `count` sizes. Each repetition has 3% noise, and each benchmark drifts by 1% a run.
inline BenchRecord sample_bench(std::mt19937_64& random, int count = 30, int repetitions = 15) {
  std::normal_distribution<double> normal;
  BenchRecord bench{"bench.json", {{"target", "engine"}, {"backend", "cpu"}, {"num_cpus", "8"}}};
  for (int i = 0; i < count; ++i) {
    const double bytes = std::pow(4, 5 + i % 10);
    const int sweep = i / 10;
    const double typical = (5e-6 + bytes / (1 + sweep) / 2e10) * (1 + 0.01 * normal(random));
    Benchmark benchmark{fmt::format("sweep{}/{}", sweep, bytes)};
    for (int k = 0; k < repetitions; ++k)
      benchmark.seconds.push_back(typical * (1 + 0.03 * normal(random)));
    benchmark.counters = {{"size_bytes", {bytes}},
                          {"received_bytes", {3 * bytes}},
                          {"algbw_gbps", {bytes / typical / 1e9}},
                          {"busbw_gbps", {0.75 * bytes / typical / 1e9}},
                          {"bare_seconds", {0.9 * typical}}};
    bench.benchmarks.push_back(std::move(benchmark));
  }
  return bench;
}

inline void slow_down(Benchmark& benchmark, double factor) {
  for (double& seconds : benchmark.seconds) seconds *= factor;
}

// The first benchmark is 10% slower from night `step_at` on. Night n has the commit "c<n>".
inline std::vector<Night> sample_nights(std::mt19937_64& random, int count, int step_at,
                                        int benchmarks) {
  std::vector<Night> nights;
  for (int n = 0; n < count; ++n) {
    BenchRecord bench = sample_bench(random, benchmarks);
    if (n >= step_at) slow_down(bench.benchmarks[0], 1.1);
    const std::string date = fmt::format("2026-{:02}-{:02}", 3 + n / 30, 1 + n % 30);
    nights.push_back(make_night(fmt::format("c{}", n), date, {&bench, 1}, {}));
  }
  return nights;
}

}  // namespace shardcheck::report
