#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/bench_record.h"

namespace shardcheck {

struct CompareOptions {
  double min_effect = 0.05;
  double alpha = 0.05;  // two-sided, for all benchmarks together
  bool cpu_time = false;
  // Counters that may not grow, beside the constant ones with "bytes" in their names.
  std::vector<std::string> exact_counters;
  bool allow_few_samples = false;
  bool allow_missing = false;
  bool allow_different_hardware = false;
  bool allow_shared_gpu = false;
};

// In the order that reports list them.
enum class Change : uint8_t { Regressed, Improved, Inconclusive, Unchanged };

std::string_view to_text(Change change);

// Relative: 0.15 is 15% slower.
struct Interval {
  double low = 0;
  double high = 0;
};

struct BenchmarkChange {
  std::string name;
  Change verdict = Change::Inconclusive;
  std::string reason;                 // where the times alone do not give the verdict
  std::optional<double> old_seconds;  // medians
  std::optional<double> new_seconds;
  std::optional<double> change;      // relative
  std::optional<Interval> interval;  // of confidence 1 - alpha, for this benchmark alone
  std::optional<double> p_value;     // that the change is within the minimum effect; corrected
};

struct Comparison {
  CompareOptions options;
  BenchRecord old_side;
  BenchRecord new_side;
  std::vector<BenchmarkChange> changes;  // regressions first
  std::vector<std::string> notes;
  // Why the comparison could not have failed, each with the flag that allows it.
  std::vector<std::string> obstacles;

  int64_t count(Change verdict) const;
  // 1 for a regression, otherwise 3 for an obstacle.
  int exit_status() const;
};

Comparison compare_benchmarks(BenchRecord old_side, BenchRecord new_side,
                              const CompareOptions& options = {});

}  // namespace shardcheck
