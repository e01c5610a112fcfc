#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/case.h"

// The content of any file in Google Benchmark's JSON format.
namespace shardcheck {

struct Benchmark {
  // Without the parts that only say how it was timed, such as "/iterations:8/manual_time".
  std::string name;
  // For one iteration, in each repetition. A file of aggregates alone gives one.
  std::vector<double> seconds;
  std::vector<double> cpu_seconds;
  ByName<std::vector<double>> counters;
  std::string error;    // why it failed; empty if it did not
  std::string skipped;  // likewise

  bool was_timed() const { return error.empty() && !seconds.empty(); }
};

struct BenchRecord {
  std::string path;
  // Only the facts that reports use. Beside Google Benchmark's own, `bench` writes target,
  // target_version, backend, ranks, cpu, gpu, commit and ranks_share_gpu ("true" or "false").
  ByName<std::string> context;
  std::vector<Benchmark> benchmarks;

  // Empty if the file does not say.
  std::string fact(std::string_view key) const;
  bool ranks_share_gpu() const { return fact("ranks_share_gpu") == "true"; }
  std::string hardware() const;  // "8 x NVIDIA H100, AMD EPYC 9654, 192 CPUs"
  std::string setup() const;     // "engine, nccl, 8 ranks"
};

// Both throw InputError.
BenchRecord read_bench_file(const std::string& path);
BenchRecord parse_bench(std::string_view text, const std::string& path);

}  // namespace shardcheck
