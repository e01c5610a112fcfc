#include "reports/compare_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/bench_sections.h"
#include "reports/json_output.h"
#include "reports/page/svg.h"
#include "reports/page/text.h"
#include "spec/files.h"

namespace shardcheck {
namespace report {
namespace {

Tone tone_of(Change change) {
  constexpr std::array kTones = {Tone::Bad, Tone::Good, Tone::Warning, Tone::Quiet};
  return kTones[static_cast<size_t>(change)];
}

Cell verdict_of(const Comparison& comparison) {
  const Tone tone = tone_of_status(comparison.exit_status());
  const int64_t regressed = comparison.count(Change::Regressed);
  if (regressed > 0) return {counted(regressed, "regression"), tone};
  if (!comparison.obstacles.empty()) return {"this comparison could not have failed", tone};
  const int64_t unsure = comparison.count(Change::Inconclusive);
  if (unsure == 0) return {"no regression", tone};
  return {fmt::format("no regression shown, {} inconclusive", count_text(unsure)), tone};
}

std::string interval_text(const BenchmarkChange& change) {
  if (!change.interval) return "";
  return change_text(change.interval->low) + " to " + change_text(change.interval->high);
}

// The interval against the band of changes too small to matter, on a logarithmic scale.
std::string interval_drawing(const BenchmarkChange& change, double min_effect) {
  if (!change.change) return "";
  constexpr Point kSize{200, 18};
  const double reach = std::max(std::log(1.5), 2 * std::log1p(min_effect));
  const auto x = [&](double relative) {
    return kSize.x / 2 + (kSize.x / 2 - 4) * std::clamp(std::log1p(relative) / reach, -1.0, 1.0);
  };
  const std::string classes = fmt::format("mark {}", css_class(tone_of(change.verdict)));
  Svg svg;
  svg.rectangle({kSize.x - x(min_effect), 0}, {2 * x(min_effect) - kSize.x, kSize.y}, "band");
  if (change.interval) {
    svg.line({{x(change.interval->low), kSize.y / 2}, {x(change.interval->high), kSize.y / 2}},
             classes);
  }
  svg.dot({x(*change.change), kSize.y / 2}, 2, classes);
  return svg.element(kSize);
}

Table changes_table(const Comparison& comparison, Medium medium) {
  Table table{
      {{"benchmark", Column::Code},
       {"old", Column::Number},
       {"new", Column::Number},
       {"change", Column::Number},
       {fmt::format("{:g}% interval", 100 * (1 - comparison.options.alpha)), Column::Number},
       {"verdict", Column::Status},
       {""}}};
  constexpr size_t kDrawingColumn = 5;
  if (medium == Medium::Html)
    table.columns.insert(table.columns.begin() + kDrawingColumn, {"", Column::Drawing});
  for (const BenchmarkChange& change : comparison.changes) {
    if (medium == Medium::Markdown && change.verdict == Change::Unchanged) continue;
    std::vector<Cell> row = {{change.name},
                             {change.old_seconds ? seconds_text(*change.old_seconds) : ""},
                             {change.new_seconds ? seconds_text(*change.new_seconds) : ""},
                             {change.change ? change_text(*change.change) : ""},
                             {interval_text(change), Tone::Quiet},
                             {std::string(to_text(change.verdict)), tone_of(change.verdict)},
                             {change.reason}};
    if (medium == Medium::Html) {
      row.insert(row.begin() + kDrawingColumn,
                 {interval_drawing(change, comparison.options.min_effect)});
    }
    table.rows.push_back(std::move(row));
  }
  if (medium == Medium::Terminal) table.brief_rows = table.rows.size();
  return table;
}

std::string side_text(const BenchRecord& side) {
  return joined_unless_empty({side.path, origin_text(side)}, " · ");
}

void show_comparison(Page& page, const Comparison& comparison) {
  page.headline("compare", verdict_of(comparison));
  std::vector<Fact> totals;
  for (const Change change :
       {Change::Regressed, Change::Improved, Change::Inconclusive, Change::Unchanged}) {
    totals.push_back(total(std::string(to_text(change)), comparison.count(change),
                           change == Change::Unchanged ? Tone::Plain : tone_of(change)));
  }
  page.totals(totals);
  page.facts(
      {{"old", side_text(comparison.old_side)},
       {"new", side_text(comparison.new_side)},
       {"minimum effect", fmt::format("{:g}% of {} time", 100 * comparison.options.min_effect,
                                      comparison.options.cpu_time ? "CPU" : "real")}});
  const Table changes = changes_table(comparison, page.medium());
  if (!changes.rows.empty()) page.section("Changes");
  for (const std::string& obstacle : comparison.obstacles)
    page.paragraph({obstacle, Tone::Warning});
  for (const std::string& note : comparison.notes) page.paragraph({note, Tone::Quiet});
  if (changes.rows.size() > Table().brief_rows) page.filter();
  page.table(changes);
  if (page.is_html()) show_benchmarks(page, comparison.new_side, "New benchmarks");
}

JUnitSuite comparison_suite(const Comparison& comparison) {
  constexpr std::array kResults = {JUnitCase::Failure, JUnitCase::Passed, JUnitCase::Skipped,
                                   JUnitCase::Passed};
  JUnitSuite suite{"compare"};
  for (const BenchmarkChange& change : comparison.changes) {
    std::vector<std::string> parts = {std::string(to_text(change.verdict)),
                                      change.change ? change_text(*change.change) : "",
                                      interval_text(change), change.reason};

    suite.cases.push_back({change.name, kResults[static_cast<size_t>(change.verdict)],
                           joined_unless_empty(std::move(parts))});
  }
  if (!comparison.obstacles.empty()) {
    suite.cases.push_back(
        {"the comparison could fail", JUnitCase::Error, joined(comparison.obstacles, " ")});
  }
  return suite;
}

}  // namespace
}  // namespace report

void write_comparison_reports(const Comparison& comparison, const std::string& dir) {
  write_file(dir + "/comparison.json", report::json_text(comparison));
  report::write_junit({report::comparison_suite(comparison)}, dir);
  report::write_pages([&](report::Page& page) { report::show_comparison(page, comparison); }, dir);
}

std::string comparison_for_terminal(const Comparison& comparison, bool colour) {
  return report::for_terminal(
      [&](report::Page& page) { report::show_comparison(page, comparison); }, colour);
}

}  // namespace shardcheck
