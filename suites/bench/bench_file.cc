#include "suites/bench/bench_file.h"

#include <benchmark/benchmark.h>
#include <fmt/chrono.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

namespace shardcheck::bench {
namespace {

using Json = nlohmann::ordered_json;

// Empty on a system that does not say.
std::string cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

Json context_json(const TargetInfo& target, const std::string& commit) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json context;
  context["format"] = 1;
  context["date"] = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)));
  context["cpu"] = cpu_model();
  context["num_cpus"] = cpu.num_cpus;
  context["cpu_scaling_enabled"] = cpu.scaling == benchmark::CPUInfo::ENABLED;
  context["load_avg"] = cpu.load_avg;
  context["caches"] = Json::array();
  for (const auto& cache : cpu.caches) {
    Json& entry = context["caches"].emplace_back();
    entry["type"] = cache.type;
    entry["level"] = cache.level;
    entry["size"] = cache.size;
    entry["num_sharing"] = cache.num_sharing;
  }
  if (!commit.empty()) context["commit"] = commit;
  context["target"] = target.name;
  context["target_version"] = target.version;
  context["ranks_share_gpu"] = target.ranks_share_gpu ? "true" : "false";
  for (const auto& [key, value] : target.settings) context.emplace(key, value);
  return context;
}

Json entry_json(const Measurement& measurement, size_t family, const Sample& sample,
                const std::string& statistic) {
  const bool is_fraction = statistic == "cv";
  Json entry;
  entry["name"] = statistic.empty() ? measurement.name : measurement.name + "_" + statistic;
  entry["family_index"] = family;
  entry["per_family_instance_index"] = 0;
  entry["run_name"] = measurement.name;
  entry["run_type"] = statistic.empty() ? "iteration" : "aggregate";
  entry["repetitions"] = measurement.repetitions.size();
  entry["threads"] = 1;
  if (!statistic.empty()) {
    entry["aggregate_name"] = statistic;
    entry["aggregate_unit"] = is_fraction ? "percentage" : "time";
  }
  entry["iterations"] = sample.iterations;
  entry["real_time"] = is_fraction ? sample.seconds : sample.seconds * 1e6;
  // Readers require it, and the work is done by other threads, processes and devices.
  entry["cpu_time"] = entry["real_time"].get<double>();
  entry["time_unit"] = "us";
  for (const auto& [counter, value] : sample.counters) {
    if (std::isfinite(value)) entry.emplace(counter, value);
  }
  return entry;
}

void add_entries(Json& entries, const Measurement& measurement, size_t family) {
  if (measurement.status != Status::Timed) {
    const bool wrong = measurement.status == Status::Wrong;
    Json& entry = entries.emplace_back(entry_json(measurement, family, {}, ""));
    entry[wrong ? "error_occurred" : "skipped"] = true;
    entry[wrong ? "error_message" : "skip_message"] = measurement.reason;
  }
  for (size_t i = 0; i < measurement.repetitions.size(); ++i) {
    entries.push_back(entry_json(measurement, family, measurement.repetitions[i], ""));
    entries.back()["repetition_index"] = i;
  }
  for (const auto& [statistic, sample] : measurement.statistics) {
    entries.push_back(entry_json(measurement, family, sample, statistic));
  }
}

}  // namespace

std::string bench_json(const std::vector<Measurement>& measurements, const TargetInfo& target,
                       const std::string& commit) {
  Json file;
  file["context"] = context_json(target, commit);
  Json& entries = file["benchmarks"] = Json::array();
  for (size_t i = 0; i < measurements.size(); ++i) add_entries(entries, measurements[i], i);
  return file.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace shardcheck::bench
