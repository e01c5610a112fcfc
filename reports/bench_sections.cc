#include "reports/bench_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/page/chart.h"
#include "reports/page/text.h"
#include "reports/statistics.h"

namespace shardcheck::report {
namespace {

constexpr size_t kRowsInMarkdown = 40;

std::optional<double> counter(const Benchmark& benchmark, std::string_view name) {
  const auto found = benchmark.counters.find(name);
  return found == benchmark.counters.end() ? std::nullopt : std::optional(median(found->second));
}

std::string counter_text(const Benchmark& benchmark, std::string_view name,
                         std::string (*text)(double)) {
  const std::optional<double> value = counter(benchmark, name);
  return value ? text(*value) : "";
}

std::string ratio_text(std::optional<double> value, std::optional<double> base) {
  return value && base && *base > 0 ? fmt::format("{:.2f}×", *value / *base) : "";
}

// The median distance from the median.
std::string spread_text(const std::vector<double>& seconds) {
  const double middle = median(seconds);
  if (seconds.size() < 2 || middle == 0) return "";
  std::vector<double> distances;
  for (const double each : seconds) distances.push_back(std::abs(each - middle));
  return fmt::format("{:.1f}%", 100 * median(distances) / middle);
}

std::vector<Cell> timed_row(const Benchmark& benchmark) {
  const double seconds = median(benchmark.seconds);
  return {{benchmark.name},
          {seconds_text(seconds)},
          {spread_text(benchmark.seconds), Tone::Quiet},
          {counter_text(benchmark, "algbw_gbps", number_text)},
          {counter_text(benchmark, "busbw_gbps", number_text)},
          {ratio_text(seconds, counter(benchmark, "bare_seconds"))},
          {counter_text(benchmark, "received_bytes", bytes_text)},
          {ratio_text(counter(benchmark, "received_bytes"), counter(benchmark, "least_bytes"))},
          {counter_text(benchmark, "peak_bytes", bytes_text)},
          {counter_text(benchmark, "compile_seconds", seconds_text)}};
}

void drop_empty_columns(Table& table) {
  for (size_t column = table.columns.size(); column-- > 0;) {
    const auto is_empty = [&](const std::vector<Cell>& row) { return row[column].text.empty(); };
    if (!std::all_of(table.rows.begin(), table.rows.end(), is_empty)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
}

Table times_table(const BenchRecord& bench) {
  Table table{{{"benchmark", Column::Code}}};
  for (const char* title : {"time", "±", "algbw GB/s", "busbw GB/s", "to bare", "received",
                            "to least", "peak", "compile"}) {
    table.columns.push_back({title, Column::Number});
  }
  for (const Benchmark& benchmark : bench.benchmarks) {
    if (benchmark.was_timed()) table.rows.push_back(timed_row(benchmark));
  }
  drop_empty_columns(table);
  return table;
}

Table untimed_table(const BenchRecord& bench) {
  Table table{{{"not timed", Column::Code}, {"", Column::Status}, {"why"}}};
  for (const Benchmark& benchmark : bench.benchmarks) {
    if (!benchmark.error.empty()) {
      table.rows.insert(table.rows.begin(),
                        {{benchmark.name}, {"failed", Tone::Bad}, {benchmark.error}});
    } else if (benchmark.seconds.empty()) {
      table.rows.push_back({{benchmark.name}, {"skipped", Tone::Quiet}, {benchmark.skipped}});
    }
  }
  return table;
}

using Sweep = std::map<double, const Benchmark*>;  // by size in bytes

Chart bandwidth_chart(const std::string& family, const Sweep& sweep) {
  Chart chart{family, "GB/s", number_text};
  chart.lines = {{"algorithm", 0}, {"bus", 2}, {"bare", 7, true}};
  for (const auto& [size, benchmark] : sweep) {
    const double algorithm = *counter(*benchmark, "algbw_gbps");
    const double bare_seconds = counter(*benchmark, "bare_seconds").value_or(0);
    const std::array rates = {
        algorithm, counter(*benchmark, "busbw_gbps").value_or(0),
        bare_seconds > 0 ? algorithm * median(benchmark->seconds) / bare_seconds : 0};
    chart.ticks.push_back({std::log2(size), bytes_text(size)});
    for (size_t i = 0; i < rates.size(); ++i) {
      if (rates[i] <= 0) continue;
      chart.lines[i].points.push_back({std::log2(size), rates[i]});
      chart.lines[i].tips.push_back(
          fmt::format("{}: {} GB/s", bytes_text(size), number_text(rates[i])));
    }
  }
  std::erase_if(chart.lines, [](const Chart::Line& line) { return line.points.empty(); });
  return chart;
}

std::vector<Chart> bandwidth_charts(const BenchRecord& bench) {
  ByName<Sweep> sweeps;
  for (const Benchmark& benchmark : bench.benchmarks) {
    const double size = counter(benchmark, "size_bytes").value_or(0);
    if (size > 0 && counter(benchmark, "algbw_gbps")) {
      sweeps[benchmark.name.substr(0, benchmark.name.rfind('/'))][size] = &benchmark;
    }
  }
  std::vector<Chart> charts;
  for (const auto& [family, sweep] : sweeps) {
    // Benchmarks that only share a prefix are not a sweep.
    const auto names_size = [](const Sweep::value_type& entry) {
      const std::string& name = entry.second->name;
      return name.find_first_of("0123456789", name.rfind('/')) != std::string::npos;
    };
    if (sweep.size() > 1 && std::all_of(sweep.begin(), sweep.end(), names_size)) {
      charts.push_back(bandwidth_chart(family, sweep));
    }
  }
  return charts;
}

}  // namespace

int64_t failed_benchmarks(const BenchRecord& bench) {
  return std::count_if(bench.benchmarks.begin(), bench.benchmarks.end(),
                       [](const Benchmark& benchmark) { return !benchmark.error.empty(); });
}

std::string origin_text(const BenchRecord& bench) {
  const std::string version = bench.fact("target_version");
  const std::string commit = bench.fact("commit");
  std::vector<std::string> parts = {bench.setup(), version.empty() ? "" : "version " + version,
                                    commit.empty() ? "" : "commit " + commit.substr(0, 12),
                                    bench.hardware(), bench.fact("date")};
  return joined_unless_empty(std::move(parts), " · ");
}

void show_benchmarks(Page& page, const BenchRecord& bench, const std::string& title) {
  page.section(title);
  const std::string origin = origin_text(bench);
  if (!origin.empty()) page.paragraph({origin, Tone::Quiet});
  if (bench.ranks_share_gpu()) {
    page.paragraph({"Ranks shared a GPU, so these times say nothing of bandwidth.", Tone::Warning});
  } else if (page.is_html()) {
    page.drawing(charts_html(bandwidth_charts(bench)));
  }
  Table times = times_table(bench);
  times.brief_rows = page.medium() == Medium::Terminal ? times.rows.size() : kRowsInMarkdown;
  if (times.rows.size() > kRowsInMarkdown / 2) page.filter();
  page.table(times);
  page.table(untimed_table(bench));
}

JUnitSuite junit_suite(const BenchRecord& bench) {
  JUnitSuite suite{bench.setup().empty() ? "bench" : "bench on " + bench.setup()};
  for (const Benchmark& benchmark : bench.benchmarks) {
    if (!benchmark.error.empty()) {
      suite.cases.push_back({benchmark.name, JUnitCase::Failure, benchmark.error});
    } else if (benchmark.seconds.empty()) {
      suite.cases.push_back({benchmark.name, JUnitCase::Skipped, benchmark.skipped});
    } else {
      suite.cases.push_back({.name = benchmark.name, .seconds = median(benchmark.seconds)});
    }
  }
  return suite;
}

}  // namespace shardcheck::report
