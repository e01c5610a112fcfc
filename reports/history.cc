#include "reports/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cmath>
#include <ctime>

#include "reports/json_input.h"
#include "reports/json_output.h"
#include "reports/page/text.h"
#include "reports/run_sections.h"
#include "reports/statistics.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

constexpr std::string_view kNightSuffix = ".night.json";
// A step needs two nights to show, so it fails a nightly run twice.
constexpr size_t kRecentNights = 3;
// The chance of a false step anywhere in a history.
constexpr double kAlpha = 0.01;

// In UTC, which sorts as text.
std::string date_text(std::time_t seconds) {
  std::tm time{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &time));
  return text.data();
}

// strptime alone takes 31-01-27 for the year 31, and 2027-02-31 for a day in March.
bool is_real_day(const std::tm& time) {
  const std::chrono::year_month_day day{std::chrono::year(1900 + time.tm_year),
                                        std::chrono::month(time.tm_mon + 1),
                                        std::chrono::day(time.tm_mday)};
  return day.ok() && day.year() >= std::chrono::year(1970);
}

std::string normal_date(const std::string& date) {
  for (const char* format : {"%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%d %H:%M:%S %z", "%Y-%m-%d"}) {
    std::tm time{};
    const char* end = strptime(date.c_str(), format, &time);
    const int64_t offset_seconds = time.tm_gmtoff;
    if (end != nullptr && *end == '\0' && is_real_day(time))
      return date_text(timegm(&time) - offset_seconds);
  }
  bad_input("a date is written 2027-01-31 or 2027-01-31T02:00:00+01:00, not '{}'", date);
}

Night::Bench summary_of(const BenchRecord& record) {
  Night::Bench bench{record.setup(), record.hardware()};
  for (const Benchmark& benchmark : record.benchmarks) {
    if (!benchmark.was_timed()) continue;
    if (!record.ranks_share_gpu()) bench.seconds[benchmark.name] = median(benchmark.seconds);
    const auto bytes = benchmark.counters.find("received_bytes");
    if (bytes != benchmark.counters.end())
      bench.received_bytes[benchmark.name] = median(bytes->second);
  }
  return bench;
}

// A series goes on from one version of its target to the next, so it cannot hold two at once.
void check_one_version_each(std::span<const BenchRecord> benches) {
  std::map<std::pair<std::string, std::string>, const BenchRecord*> first_on_machine;
  for (const BenchRecord& record : benches) {
    const BenchRecord& first =
        *first_on_machine.try_emplace({record.setup(), record.hardware()}, &record).first->second;
    if (first.fact("target_version") != record.fact("target_version")) {
      bad_input("{} and {} time different versions of {}; give each version its own history",
                first.path, record.path, record.setup());
    }
  }
}

ByName<double> read_figures(const Node& node, std::string_view field) {
  ByName<double> figures;
  for (const Node& figure : map_or_empty(node, field)) figures[figure.key] = read_figure(figure);
  return figures;
}

// FNV-1a, since std::hash may differ from one build to the next.
uint32_t fingerprint(std::string_view text) {
  uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619U;
  return hash;
}

// A night that timed a benchmark twice gives its better figure. As two points, one busy night
// would pass for a step that lasted.
void add_point(Series& series, const Night& night, double value) {
  if (!series.nights.empty() && series.nights.back() == &night) {
    series.values.back() = std::min(series.values.back(), value);
    return;
  }
  series.nights.push_back(&night);
  series.values.push_back(value);
}

std::vector<size_t> step_positions(const Series& series, double min_effect, double alpha) {
  if (series.is_bytes) {
    std::vector<size_t> positions;
    for (size_t i = 1; i < series.values.size(); ++i) {
      if (series.values[i] != series.values[i - 1]) positions.push_back(i);
    }
    return positions;
  }
  std::vector<double> logarithms;
  for (const double seconds : series.values) logarithms.push_back(std::log(seconds));
  return change_points(logarithms, std::log1p(min_effect), alpha);
}

void find_steps(Series& series, double min_effect, double alpha) {
  const std::vector<size_t> positions = step_positions(series, min_effect, alpha);
  const auto first = series.values.begin();
  for (size_t i = 0; i < positions.size(); ++i) {
    const size_t begin = i == 0 ? 0 : positions[i - 1];
    const size_t end = i + 1 == positions.size() ? series.values.size() : positions[i + 1];
    series.steps.push_back({positions[i], median({first + begin, first + positions[i]}),
                            median({first + positions[i], first + end})});
  }
}

}  // namespace

Night make_night(const std::string& commit, const std::string& date,
                 std::span<const BenchRecord> benches, std::span<const RunRecord> runs) {
  check_one_version_each(benches);
  Night night{date.empty() ? date_text(std::time(nullptr)) : normal_date(date), commit};
  for (const BenchRecord& record : benches) {
    const std::string own_commit = record.fact("commit");
    if (night.commit.empty()) night.commit = own_commit;
    if (commit.empty() && !own_commit.empty() && own_commit != night.commit) {
      bad_input("{} is of commit {}, not {}; add one commit at a time", record.path, own_commit,
                night.commit);
    }
    night.benches.push_back(summary_of(record));
  }
  if (night.commit.empty()) bad_input("a night needs its commit; pass --commit");
  const std::vector<std::string> names = run_names(runs);
  for (size_t i = 0; i < runs.size(); ++i) {
    night.runs.push_back({runs[i].command + " on " + names[i], runs[i].counts});
  }
  return night;
}

void add_to_history(const Night& night, const std::string& dir) {
  Night by_day = night;
  by_day.date = night.day();
  std::string commit = night.commit.substr(0, 12);
  std::replace_if(
      commit.begin(), commit.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  write_file(fmt::format("{}/{}-{}-{:08x}{}", dir, by_day.date, commit,
                         fingerprint(json_text(by_day)), kNightSuffix),
             json_text(night));
}

bool is_night_file(const std::string& path) { return path.ends_with(kNightSuffix); }

Night read_night(const std::string& path) {
  const Node root = only_document(read_file(path), path);
  check_format(root, kNightFormat);
  const Node& date = root.at("date");
  Night night{date.located([&] { return normal_date(date.text()); }), root.at("commit").text()};
  for (const Node& bench : list_or_empty(root, "benches")) {
    night.benches.push_back({text_or_empty(bench, "setup"), text_or_empty(bench, "hardware"),
                             read_figures(bench, "seconds"),
                             read_figures(bench, "received_bytes")});
  }
  for (const Node& run : list_or_empty(root, "runs")) {
    night.runs.push_back({run.at("name").text(), read_counts(run.at("counts"))});
  }
  return night;
}

bool Series::has_new_regression() const {
  return is_current && !steps.empty() && steps.back().after > steps.back().before &&
         steps.back().at + kRecentNights >= values.size();
}

std::vector<Series> history_series(std::span<const Night> nights, double min_effect) {
  std::map<std::pair<bool, std::string>, ByName<Series>> by_unit_and_machine;
  for (const Night& night : nights) {
    for (const Night::Bench& bench : night.benches) {
      const std::string machine = joined_unless_empty({bench.setup, bench.hardware}, " on ");
      for (const bool is_bytes : {false, true}) {
        ByName<Series>& by_name = by_unit_and_machine[{is_bytes, machine}];
        for (const auto& [name, value] : is_bytes ? bench.received_bytes : bench.seconds) {
          if (is_bytes || value > 0) add_point(by_name[name], night, value);
        }
      }
    }
  }
  std::vector<Series> all;
  for (auto& [key, by_name] : by_unit_and_machine) {
    for (auto& [name, series] : by_name) {
      series.benchmark = name;
      std::tie(series.is_bytes, series.machine) = key;
      // Other machines may have added their own files since, on the same day.
      series.is_current = series.nights.back()->day() == nights.back().day();
      all.push_back(std::move(series));
    }
  }
  for (Series& series : all) find_steps(series, min_effect, kAlpha / all.size());
  return all;
}

}  // namespace shardcheck::report
