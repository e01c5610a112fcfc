#include "reports/run_report.h"

#include "reports/json_output.h"
#include "reports/run_sections.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

void show_run(report::Page& page, const RunRecord& run) {
  const report::Runs runs(&run, 1);
  std::string subject = run.command + " on " + report::target_text(run.target);
  if (run.baseline) subject += " against " + report::target_text(*run.baseline);
  page.headline(subject, report::runs_verdict(runs));
  report::show_totals(page, runs);
  report::show_setup(page, runs);
  report::show_findings(page, runs);
  report::show_coverage(page, runs);
  report::show_conformance(page, runs);
}

}  // namespace

void write_run_reports(const RunRecord& run, const std::string& dir) {
  write_results(run, dir);
  report::write_junit({report::junit_suite(run, report::target_text(run.target))}, dir);
  report::write_pages([&](report::Page& page) { show_run(page, run); }, dir);
}

void write_results(const RunRecord& run, const std::string& dir) {
  write_file(dir + "/results.json", report::json_text(run));
}

std::string finding_for_terminal(const Finding& finding, bool colour) {
  return report::for_terminal(
      [&](report::Page& page) { report::show_finding(page, finding, "", true); }, colour);
}

std::string summary_for_terminal(const RunRecord& run, bool colour) {
  return report::for_terminal([&](report::Page& page) { show_run(page, run); }, colour);
}

}  // namespace shardcheck
