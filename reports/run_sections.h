#pragma once

#include <span>
#include <string>
#include <vector>

#include "reports/page/junit.h"
#include "reports/page/page.h"
#include "reports/run_record.h"

// The parts of a report on one run, or on several side by side.
namespace shardcheck::report {

using Runs = std::span<const RunRecord>;

std::string target_text(const TargetRecord& target);  // "jax 0.10.2"
// A name for each run that tells it from the others.
std::vector<std::string> run_names(Runs runs);

// "3 findings", "no findings", "proves nothing"
Cell runs_verdict(Runs runs);
void show_totals(Page& page, Runs runs);
// What was tested, and any warnings.
void show_setup(Page& page, Runs runs);
void show_finding(Page& page, const Finding& finding, const std::string& run_name, bool open);
void show_findings(Page& page, Runs runs);

// By rule family, such as "conv", with a column for each run.
Table conformance_by_family(Runs runs);
void show_conformance(Page& page, Runs runs);
void show_coverage(Page& page, Runs runs);

JUnitSuite junit_suite(const RunRecord& run, const std::string& run_name);

}  // namespace shardcheck::report
