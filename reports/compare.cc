#include "reports/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "reports/page/text.h"
#include "reports/statistics.h"
#include "spec/errors.h"
#include "spec/lists.h"

namespace shardcheck {
namespace {

using report::counted;
using report::first_few;

constexpr size_t kNamesInMessages = 3;

// A benchmark that both files have times for.
struct Pair {
  const Benchmark* before;
  const Benchmark* after;
  BenchmarkChange change;
  double least_p = 1;
  double p_value = 1;
};

std::vector<double> logarithms(std::vector<double> seconds) {
  // An empty loop can measure zero.
  constexpr double kLeastSeconds = 1e-15;
  for (double& each : seconds) each = std::log(std::max(each, kLeastSeconds));
  return seconds;
}

// The test is against the minimum effect and not against zero, since runs drift: with enough
// repetitions, any drift is significant.
Pair measure(const Benchmark& before, const Benchmark& after, const CompareOptions& options) {
  const auto times = options.cpu_time ? &Benchmark::cpu_seconds : &Benchmark::seconds;
  const report::Shift shift(logarithms(before.*times), logarithms(after.*times));
  const double effect = std::log1p(options.min_effect);
  Pair pair{&before, &after, {.name = after.name}};
  pair.change.old_seconds = report::median(before.*times);
  pair.change.new_seconds = report::median(after.*times);
  pair.change.change = std::expm1(shift.estimate());
  if (const auto interval = shift.interval(options.alpha)) {
    pair.change.interval = {std::expm1(interval->first), std::expm1(interval->second)};
  }
  pair.least_p = 2 * shift.least_p();
  pair.p_value = std::min(1.0, 2 * std::min(shift.p_above(effect), shift.p_below(-effect)));
  return pair;
}

void judge_times(BenchmarkChange& change, const CompareOptions& options) {
  const double slowest = options.min_effect;
  const double fastest = 1 / (1 + options.min_effect) - 1;
  if (*change.p_value <= options.alpha) {
    change.verdict = *change.change > 0 ? Change::Regressed : Change::Improved;
  } else if (change.interval->low >= fastest && change.interval->high <= slowest) {
    change.verdict = Change::Unchanged;
  }
}

std::optional<double> constant_counter(const Benchmark& benchmark, const std::string& name) {
  const auto found = benchmark.counters.find(name);
  if (found == benchmark.counters.end()) return std::nullopt;
  const auto [low, high] = std::minmax_element(found->second.begin(), found->second.end());
  return *low == *high && *low == std::floor(*low) ? std::optional(*low) : std::nullopt;
}

// Sizes and lower bounds describe the benchmark, not how well it went.
bool is_cost_in_bytes(const std::string& name) {
  return name.contains("bytes") && !name.contains("second") && name != "size_bytes" &&
         name != "least_bytes";
}

void judge_counters(Pair& pair, const CompareOptions& options) {
  std::vector<std::string> reasons;
  bool grew = false;
  bool shrank = false;
  for (const auto& [name, values] : pair.after->counters) {
    const auto& named = options.exact_counters;
    const bool is_named = contains(named, name);
    std::optional<double> before = constant_counter(*pair.before, name);
    std::optional<double> after = constant_counter(*pair.after, name);
    if (is_named && pair.before->counters.contains(name)) {
      before = report::median(pair.before->counters.at(name));
      after = report::median(values);
    }
    if (!before || !after || *before == *after) continue;
    if (!is_named && name.ends_with("second")) continue;
    reasons.push_back(fmt::format("{} went from {} to {}", name, *before, *after));
    if (is_named || is_cost_in_bytes(name)) (*after > *before ? grew : shrank) = true;
  }
  if (reasons.empty()) return;
  BenchmarkChange& change = pair.change;
  change.reason = report::joined(reasons, "; ");
  if (grew) change.verdict = Change::Regressed;
  if (shrank && change.verdict != Change::Regressed) change.verdict = Change::Improved;
}

// Host names are left out, since a pool of like machines has many.
std::vector<std::string> hardware_differences(const BenchRecord& before, const BenchRecord& after) {
  std::vector<std::string> differences;
  const auto note = [&](const char* key) {
    differences.push_back(
        fmt::format("{} '{}' against '{}'", key, before.fact(key), after.fact(key)));
  };
  const auto both_state = [&](const char* key) {
    return !before.fact(key).empty() && !after.fact(key).empty();
  };
  if (before.fact("gpu") != after.fact("gpu")) note("gpu");
  for (const char* key : {"cpu", "num_cpus", "caches"}) {
    if (both_state(key) && before.fact(key) != after.fact(key)) note(key);
  }
  // The clock is a last resort: one machine reports many as it scales.
  const bool scales =
      before.fact("cpu_scaling_enabled") == "true" || after.fact("cpu_scaling_enabled") == "true";
  if (!both_state("cpu") && both_state("mhz_per_cpu") && !scales) {
    const double ratio = std::strtod(before.fact("mhz_per_cpu").c_str(), nullptr) /
                         std::strtod(after.fact("mhz_per_cpu").c_str(), nullptr);
    if (ratio < 1 / 1.1 || ratio > 1.1) note("mhz_per_cpu");
  }
  return differences;
}

// Returns whether it stands.
bool add_obstacle(Comparison& comparison, const std::string& what, bool allowed, const char* flag) {
  if (allowed) {
    comparison.notes.push_back(what + ".");
  } else {
    comparison.obstacles.push_back(fmt::format("{}. To accept that, pass {}.", what, flag));
  }
  return !allowed;
}

// Why no time can be judged; empty if they can.
std::string check_machines(Comparison& comparison) {
  const BenchRecord& before = comparison.old_side;
  const BenchRecord& after = comparison.new_side;
  const CompareOptions& options = comparison.options;
  std::string reason;
  const std::vector<std::string> differences = hardware_differences(before, after);
  if (!differences.empty() &&
      add_obstacle(comparison, "The hardware differs: " + report::joined(differences),
                   options.allow_different_hardware, "--allow-different-hardware")) {
    reason = "different hardware";
  }
  if ((before.ranks_share_gpu() || after.ranks_share_gpu()) &&
      add_obstacle(comparison, "Ranks shared a GPU, so the times are those of its scheduler",
                   options.allow_shared_gpu, "--allow-shared-gpu")) {
    reason = "ranks shared a GPU";
  }
  return reason;
}

void add_missing(Comparison& comparison, const std::vector<std::string>& names, const char* how) {
  if (names.empty()) return;
  add_obstacle(comparison,
               fmt::format("{} {}: {}", counted(names.size(), "benchmark"), how,
                           first_few(names, kNamesInMessages)),
               comparison.options.allow_missing, "--allow-missing");
}

// Lists the benchmarks that have no times on one side, and gives the others.
std::vector<Pair> pair_benchmarks(Comparison& comparison) {
  ByName<const Benchmark*> unpaired;
  for (const Benchmark& before : comparison.old_side.benchmarks) unpaired[before.name] = &before;
  std::vector<Pair> pairs;
  std::vector<std::string> vanished;
  std::vector<std::string> still_failing;
  const auto list_unjudged = [&](const std::string& name, const std::string& reason) {
    comparison.changes.push_back({name, Change::Inconclusive, reason});
  };
  for (const Benchmark& after : comparison.new_side.benchmarks) {
    const auto entry = unpaired.extract(after.name);
    const Benchmark* before = entry ? entry.mapped() : nullptr;
    const bool was_timed = before != nullptr && before->was_timed();
    if (!after.error.empty() && before != nullptr && !before->error.empty()) {
      still_failing.push_back(after.name);
      list_unjudged(after.name, "failed in both files: " + after.error);
    } else if (!after.error.empty()) {
      comparison.changes.push_back({after.name, Change::Regressed, "failed: " + after.error});
    } else if (after.was_timed() && was_timed) {
      pairs.push_back(measure(*before, after, comparison.options));
    } else if (after.was_timed()) {
      list_unjudged(after.name,
                    before == nullptr ? "only in the new file" : "not timed in the old file");
    } else if (was_timed) {
      vanished.push_back(after.name);
      list_unjudged(after.name, "skipped in the new file: " + after.skipped);
    }
  }
  for (const auto& [name, before] : unpaired) {
    if (!before->was_timed()) continue;
    vanished.push_back(name);
    list_unjudged(name, "only in the old file");
  }
  add_missing(comparison, vanished, "vanished");
  add_missing(comparison, still_failing, "failed in both files");
  return pairs;
}

// The least n for which n repetitions a side can be significant among `benchmarks`.
int repetitions_needed(size_t benchmarks, double alpha) {
  int n = 1;
  for (double orders = 2; 2 * benchmarks / orders > alpha; ++n) orders *= (4.0 * n + 2) / (n + 1);
  return n;
}

void check_named_counters(const Comparison& comparison) {
  for (const std::string& name : comparison.options.exact_counters) {
    for (const BenchRecord* side : {&comparison.old_side, &comparison.new_side}) {
      const auto has_it = [&](const Benchmark& each) { return each.counters.contains(name); };
      if (std::none_of(side->benchmarks.begin(), side->benchmarks.end(), has_it)) {
        bad_input("{}: no benchmark has the counter '{}'", side->path, name);
      }
    }
  }
}

void judge_pairs(std::vector<Pair>& pairs, const std::string& unsound, Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  std::vector<double> p_values;
  for (const Pair& pair : pairs) p_values.push_back(pair.p_value);
  p_values = report::holm_adjusted(p_values);
  std::vector<std::string> too_few;
  for (size_t i = 0; i < pairs.size(); ++i) {
    BenchmarkChange& change = pairs[i].change;
    change.p_value = p_values[i];
    if (pairs[i].least_p * pairs.size() > options.alpha) {
      too_few.push_back(change.name);
      change.reason = "too few repetitions";
    } else if (!unsound.empty()) {
      change.reason = unsound;
    } else {
      judge_times(change, options);
    }
    judge_counters(pairs[i], options);
    comparison.changes.push_back(change);
  }
  if (too_few.empty()) return;
  add_obstacle(comparison,
               fmt::format("Too few repetitions to show a regression in {}; run at least {} a side",
                           first_few(too_few, kNamesInMessages),
                           repetitions_needed(pairs.size(), options.alpha)),
               options.allow_few_samples, "--allow-few-samples");
}

}  // namespace

std::string_view to_text(Change change) {
  constexpr std::array kNames = {"regressed", "improved", "inconclusive", "unchanged"};
  return kNames[static_cast<size_t>(change)];
}

int64_t Comparison::count(Change verdict) const {
  return std::count_if(changes.begin(), changes.end(),
                       [&](const BenchmarkChange& change) { return change.verdict == verdict; });
}

int Comparison::exit_status() const {
  if (count(Change::Regressed) > 0) return 1;
  return obstacles.empty() ? 0 : 3;
}

Comparison compare_benchmarks(BenchRecord old_side, BenchRecord new_side,
                              const CompareOptions& options) {
  if (!(options.alpha > 0 && options.alpha <= 0.5)) {
    bad_input("--alpha must be above 0 and at most 0.5, not {}", options.alpha);
  }
  Comparison comparison{options, std::move(old_side), std::move(new_side)};
  check_named_counters(comparison);
  const std::string unsound = check_machines(comparison);
  std::vector<Pair> pairs = pair_benchmarks(comparison);
  if (pairs.empty()) comparison.obstacles.emplace_back("No benchmark was timed in both files.");
  judge_pairs(pairs, unsound, comparison);
  std::stable_sort(comparison.changes.begin(), comparison.changes.end(),
                   [](const auto& a, const auto& b) { return a.verdict < b.verdict; });
  return comparison;
}

}  // namespace shardcheck
