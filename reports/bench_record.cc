#include "reports/bench_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "reports/json_input.h"
#include "reports/page/text.h"
#include "spec/files.h"
#include "spec/lists.h"
#include "spec/numbers.h"

namespace shardcheck {
namespace {

using report::text_or_empty;

constexpr std::array kFacts = {"date",        "num_cpus",
                               "mhz_per_cpu", "cpu_scaling_enabled",
                               "target",      "target_version",
                               "backend",     "ranks",
                               "cpu",         "gpu",
                               "commit",      "ranks_share_gpu"};

// The numbers of an entry that are not counters.
constexpr std::array<std::string_view, 11> kOwnFields = {
    "name",    "run_name",   "family_index", "per_family_instance_index", "repetitions", "label",
    "threads", "iterations", "real_time",    "repetition_index",          "cpu_time"};

ByName<std::string> read_context(const Node& node) {
  ByName<std::string> context;
  for (const char* key : kFacts) {
    if (const Node* fact = node.find(key)) context[key] = fact->text();
  }
  for (const char* key : {"num_cpus", "ranks"}) {
    // 2 and 2.0 are the same machine.
    const auto count = context.find(key);
    if (count == context.end()) continue;
    if (const auto number = parse_real(count->second)) count->second = fmt::format("{}", *number);
  }
  if (const Node* caches = node.find("caches")) {
    std::vector<std::string> sizes;
    for (const Node& cache : caches->list())
      sizes.push_back(report::bytes_text(cache.at("size").number()));
    context["caches"] = report::joined(sizes);
  }
  return context;
}

double read_seconds(const Node& entry, std::string_view field) {
  static const ByName<double> kUnits = {
      {"", 1e-9}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const auto unit = kUnits.find(text_or_empty(entry, "time_unit"));
  if (unit == kUnits.end()) entry.at("time_unit").fail("time_unit must be ns, us, ms or s");
  return report::read_figure(entry.at(field)) * unit->second;
}

bool is_set(const Node& entry, std::string_view field) {
  const Node* flag = entry.find(field);
  return flag != nullptr && flag->boolean();
}

void add_repetition(Benchmark& benchmark, const Node& entry) {
  if (is_set(entry, "error_occurred") || is_set(entry, "skipped")) {
    std::string why = text_or_empty(entry, "error_message") + text_or_empty(entry, "skip_message");
    if (why.empty()) why = "no reason given";
    // Before version 1.8, a benchmark could only be skipped with an error.
    const bool skipped = is_set(entry, "skipped") || why.starts_with("skipped");
    (skipped ? benchmark.skipped : benchmark.error) = why;
    return;
  }
  benchmark.seconds.push_back(read_seconds(entry, "real_time"));
  benchmark.cpu_seconds.push_back(
      read_seconds(entry, entry.find("cpu_time") ? "cpu_time" : "real_time"));
  for (const Node& field : entry.map()) {
    if (contains(kOwnFields, field.key)) continue;
    const std::optional<double> value = parse_real(field.scalar);
    if (value && std::isfinite(*value)) benchmark.counters[field.key].push_back(*value);
  }
}

std::string without_timing_parts(const std::string& name) {
  std::vector<std::string> parts = report::split(name, '/');
  std::erase_if(parts, [](const std::string& part) {
    return part.starts_with("iterations:") || part.starts_with("repeats:") ||
           part.starts_with("min_time:") || part.starts_with("min_warmup_time:") ||
           part == "manual_time";
  });
  return report::joined(parts, "/");
}

void shorten_names(std::vector<Benchmark>& benchmarks) {
  std::multiset<std::string> short_names;
  for (const Benchmark& each : benchmarks) short_names.insert(without_timing_parts(each.name));
  for (Benchmark& each : benchmarks) {
    const std::string name = without_timing_parts(each.name);
    if (short_names.count(name) == 1) each.name = name;
  }
}

std::vector<Benchmark> read_benchmarks(const Node& entries) {
  std::vector<Benchmark> benchmarks;
  ByName<size_t> positions;
  ByName<const Node*> averages;
  for (const Node& entry : entries.list()) {
    const std::string& name = entry.at(entry.find("run_name") ? "run_name" : "name").text();
    const std::string aggregate = text_or_empty(entry, "aggregate_name");
    const bool is_average = aggregate == "median" || aggregate == "mean";
    if (text_or_empty(entry, "run_type") == "aggregate" && !is_average) continue;
    const auto [position, is_new] = positions.try_emplace(name, benchmarks.size());
    if (is_new) benchmarks.push_back({name});
    if (!is_average) {
      add_repetition(benchmarks[position->second], entry);
    } else if (aggregate == "median" || !averages.contains(name)) {
      averages[name] = &entry;
    }
  }
  for (const auto& [name, entry] : averages) {
    Benchmark& benchmark = benchmarks[positions[name]];
    if (benchmark.seconds.empty()) add_repetition(benchmark, *entry);
  }
  shorten_names(benchmarks);
  return benchmarks;
}

}  // namespace

std::string BenchRecord::fact(std::string_view key) const {
  const auto found = context.find(key);
  return found == context.end() ? "" : found->second;
}

std::string BenchRecord::hardware() const {
  const std::string cpus = fact("num_cpus");
  return report::joined_unless_empty(
      {fact("gpu"), fact("cpu"), cpus.empty() ? "" : cpus + " CPUs"});
}

std::string BenchRecord::setup() const {
  const std::string ranks = fact("ranks");
  return report::joined_unless_empty(
      {fact("target"), fact("backend"), ranks.empty() || ranks == "1" ? "" : ranks + " ranks"});
}

BenchRecord parse_bench(std::string_view text, const std::string& path) {
  const Node root = report::only_document(text, path);
  if (root.find("benchmarks") == nullptr) {
    root.fail("this is not Google Benchmark's JSON: it has no 'benchmarks'");
  }
  BenchRecord record{path};
  if (const Node* context = root.find("context")) record.context = read_context(*context);
  record.benchmarks = read_benchmarks(root.at("benchmarks"));
  return record;
}

BenchRecord read_bench_file(const std::string& path) { return parse_bench(read_file(path), path); }

}  // namespace shardcheck
