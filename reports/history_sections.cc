#include "reports/history_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/page/chart.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr size_t kNightsCharted = 180;
// Each takes two elements and a hundred bytes. Charts past this many are bare lines.
constexpr size_t kMostTips = 20'000;
constexpr size_t kNightsListed = 30;

std::string short_commit(const Night& night) {
  constexpr size_t kDigits = 10;
  const bool is_hash = night.commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? night.commit.substr(0, kDigits) : night.commit;
}

// As git writes a range: after the first commit, up to the second.
std::string commits_text(const Series& series, const Series::Step& step) {
  const Night& before = *series.nights[step.at - 1];
  const Night& after = *series.nights[step.at];
  if (before.commit == after.commit) return short_commit(after) + " (no new commit)";
  return short_commit(before) + ".." + short_commit(after);
}

std::string value_text(const Series& series, double value) {
  return series.is_bytes ? bytes_text(value) : seconds_text(value);
}

std::string step_text(const Series& series, const Series::Step& step) {
  if (step.before == 0) return "from none";
  const double change = step.after / step.before - 1;
  // One more byte is a step too, and would read as +0.0%.
  if (!series.is_bytes || std::abs(change) >= 0.001) return change_text(change);
  return (change > 0 ? "+" : "-") + bytes_text(std::abs(step.after - step.before));
}

std::string title_of(const Series& series) {
  return series.benchmark + (series.is_bytes ? " (bytes)" : "");
}

Table steps_table(std::span<const Series> all_series, bool name_machines) {
  Table table{{{"began"},
               {"benchmark", Column::Code},
               {"before", Column::Number},
               {"after", Column::Number},
               {"step", Column::Status},
               {"commits", Column::Code},
               {""}}};
  std::multimap<std::string, std::vector<Cell>, std::greater<>> newest_first;
  for (const Series& series : all_series) {
    for (const Series::Step& step : series.steps) {
      const bool is_new = &step == &series.steps.back() && series.has_new_regression();
      const Night& night = *series.nights[step.at];
      newest_first.emplace(night.date,
                           std::vector<Cell>{{night.day()},
                                             {title_of(series)},
                                             {value_text(series, step.before)},
                                             {value_text(series, step.after)},
                                             {step_text(series, step) + (is_new ? ", new" : ""),
                                              step.after > step.before ? Tone::Bad : Tone::Good},
                                             {commits_text(series, step)},
                                             {name_machines ? series.machine : "", Tone::Quiet}});
    }
  }
  for (auto& [date, row] : newest_first) table.rows.push_back(std::move(row));
  return table;
}

size_t first_charted(const Series& series) {
  return series.values.size() - std::min(series.values.size(), kNightsCharted);
}

Chart chart_of(const Series& series, bool with_tips) {
  Chart chart{title_of(series), series.machine, series.is_bytes ? bytes_text : seconds_text, {{}}};
  const size_t first = first_charted(series);
  for (size_t i = first; i < series.values.size(); ++i) {
    const Night& night = *series.nights[i];
    const std::string day = night.day();
    const auto x = static_cast<double>(i);
    chart.ticks.push_back({x, day.substr(day.find('-') + 1)});
    chart.lines[0].points.push_back({x, series.values[i]});
    if (!with_tips) continue;
    chart.lines[0].tips.push_back(
        fmt::format("{} {}: {}", day, short_commit(night), value_text(series, series.values[i])));
  }
  for (const Series::Step& step : series.steps) {
    if (step.at <= first) continue;
    chart.marks.push_back({step.at - 0.5, step_text(series, step), commits_text(series, step),
                           step.after > step.before});
  }
  return chart;
}

// The latest step first.
std::vector<const Series*> by_last_step(std::span<const Series> all_series) {
  std::multimap<std::string_view, const Series*, std::greater<>> sorted;
  for (const Series& series : all_series) {
    const bool is_level = series.steps.empty();
    sorted.emplace(is_level ? std::string_view() : series.nights[series.steps.back().at]->date,
                   &series);
  }
  std::vector<const Series*> ordered;
  for (const auto& [date, series] : sorted) ordered.push_back(series);
  return ordered;
}

void show_charts(Page& page, std::span<const Series> all_series) {
  std::vector<Chart> stepped;
  std::vector<Chart> level;
  size_t tips = 0;
  for (const Series* series : by_last_step(all_series)) {
    const bool shows_step =
        !series->steps.empty() && series->steps.back().at > first_charted(*series);
    if (series->is_bytes && !shows_step) continue;
    const size_t points = series->values.size() - first_charted(*series);
    tips += points;
    // A lone point makes no line, so it needs its dot.
    (shows_step ? stepped : level).push_back(chart_of(*series, tips <= kMostTips || points == 1));
  }
  page.drawing(charts_html(stepped));
  if (level.empty()) return;
  page.fold({.title = "Benchmarks without a recent step",
             .aside = count_text(level.size()),
             .open = stepped.empty()},
            [&] {
              page.filter();
              page.drawing(charts_html(level));
            });
}

void show_nightly_runs(Page& page, std::span<const Night> nights) {
  Table table{{{"night"},
               {"commit", Column::Code},
               {"run"},
               {"passed", Column::Number},
               {"failed", Column::Number},
               {"expected", Column::Number},
               {"skipped", Column::Number}}};
  for (size_t back = 1; back <= std::min(nights.size(), kNightsListed); ++back) {
    const Night& night = nights[nights.size() - back];
    for (const auto& [name, counts] : night.runs) {
      table.rows.push_back(
          {{night.day()},
           {short_commit(night)},
           {name},
           {count_text(counts.passed)},
           {count_text(counts.failed), counts.failed > 0 ? Tone::Bad : Tone::Plain},
           {count_text(counts.expected)},
           {count_text(counts.skipped)}});
    }
  }
  if (!table.rows.empty()) page.fold({"Runs of recent nights"}, [&] { page.table(table); });
}

}  // namespace

void show_history(Page& page, std::span<const Night> nights, std::span<const Series> all_series) {
  if (nights.empty()) return;
  std::set<std::string> machines;
  for (const Series& series : all_series) machines.insert(series.machine);
  const Table steps = steps_table(all_series, machines.size() > 1);
  page.section("History");
  page.paragraph({fmt::format(
      "{} from {} to {}, with {}.", counted(nights.size(), "night"), nights.front().day(),
      nights.back().day(), steps.rows.empty() ? "no step" : counted(steps.rows.size(), "step"))});
  page.table(steps);
  if (!page.is_html()) return;
  show_charts(page, all_series);
  show_nightly_runs(page, nights);
}

JUnitSuite junit_suite(std::span<const Series> all_series) {
  JUnitSuite suite{"history"};
  for (const Series& series : all_series) {
    if (!series.is_current) continue;
    JUnitCase test{title_of(series) + ", " + series.machine};
    if (series.has_new_regression()) {
      test.result = JUnitCase::Failure;
      test.message = step_text(series, series.steps.back()) + " in " +
                     commits_text(series, series.steps.back());
    }
    suite.cases.push_back(std::move(test));
  }
  return suite;
}

}  // namespace shardcheck::report
