#include "reports/collection_report.h"

#include <algorithm>
#include <cstdio>

#include "reports/bench_sections.h"
#include "reports/history_sections.h"
#include "reports/json_output.h"
#include "reports/page/text.h"
#include "reports/run_sections.h"
#include "spec/files.h"

namespace shardcheck {
namespace report {
namespace {

// The worst news first.
Cell verdict_of(const Collection& collection, std::span<const Series> all_series) {
  std::vector<Cell> parts;
  if (!collection.runs.empty()) parts.push_back(runs_verdict(collection.runs));
  int64_t failed = 0;
  for (const BenchRecord& bench : collection.benches) failed += failed_benchmarks(bench);
  if (failed > 0) parts.push_back({counted(failed, "benchmark") + " failed", Tone::Bad});
  const int64_t regressions =
      std::count_if(all_series.begin(), all_series.end(),
                    [](const Series& series) { return series.has_new_regression(); });
  if (regressions > 0) parts.push_back({counted(regressions, "new regression"), Tone::Bad});
  if (regressions == 0 && !all_series.empty()) parts.push_back({"no new regression", Tone::Good});
  if (parts.empty()) return {"nothing failed", Tone::Good};

  std::vector<std::string> texts;
  Tone worst = Tone::Plain;
  for (const Tone tone : {Tone::Bad, Tone::Warning, Tone::Good}) {
    for (const Cell& part : parts) {
      if (part.tone != tone) continue;
      if (texts.empty()) worst = tone;
      texts.push_back(part.text);
    }
  }
  return {joined(texts, "; "), worst};
}

std::string subject_of(const Collection& collection) {
  std::vector<std::string> parts = run_names(collection.runs);
  if (!collection.benches.empty()) parts.emplace_back("benchmarks");
  if (!collection.nights.empty()) parts.push_back(counted(collection.nights.size(), "night"));
  return "report on " + first_few(parts, 5);
}

void show_collection(Page& page, const Collection& collection, std::span<const Series> all_series) {
  page.headline(subject_of(collection), verdict_of(collection, all_series));
  if (!collection.runs.empty()) show_totals(page, collection.runs);
  show_setup(page, collection.runs);
  show_findings(page, collection.runs);
  show_history(page, collection.nights, all_series);
  show_coverage(page, collection.runs);
  show_conformance(page, collection.runs);
  for (const BenchRecord& bench : collection.benches) {
    const bool needs_name = collection.benches.size() > 1 && !bench.setup().empty();
    show_benchmarks(page, bench, needs_name ? "Benchmarks: " + bench.setup() : "Benchmarks");
  }
}

std::vector<JUnitSuite> junit_suites(const Collection& collection,
                                     std::span<const Series> all_series) {
  std::vector<JUnitSuite> suites;
  const std::vector<std::string> names = run_names(collection.runs);
  for (size_t i = 0; i < names.size(); ++i)
    suites.push_back(junit_suite(collection.runs[i], names[i]));
  for (const BenchRecord& bench : collection.benches) suites.push_back(junit_suite(bench));
  if (!all_series.empty()) suites.push_back(junit_suite(all_series));
  return suites;
}

void write_merged_runs(Runs runs, const std::string& dir) {
  write_file(dir + "/conformance.md",
             as_markdown([&](Page& page) { page.table(conformance_by_family(runs)); }));
  if (runs.size() == 1) {
    write_file(dir + "/results.json", json_text(runs[0], /*is_merged=*/true));
  } else {
    // An earlier report's file would pass for this one's.
    std::remove((dir + "/results.json").c_str());
  }
}

}  // namespace
}  // namespace report

CollectionReport write_collection_reports(const Collection& collection, double min_effect,
                                          const std::string& dir, bool colour) {
  const std::vector<report::Series> all_series =
      report::history_series(collection.nights, min_effect);
  const auto show = [&](report::Page& page) {
    report::show_collection(page, collection, all_series);
  };
  if (!collection.runs.empty()) report::write_merged_runs(collection.runs, dir);
  report::write_junit(report::junit_suites(collection, all_series), dir);
  report::write_pages(show, dir);
  const report::Tone tone = report::verdict_of(collection, all_series).tone;
  const int status = tone == report::Tone::Bad ? 1 : tone == report::Tone::Warning ? 3 : 0;
  return {report::for_terminal(show, colour), status};
}

}  // namespace shardcheck
