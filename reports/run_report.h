#pragma once

#include <string>

#include "reports/run_record.h"

namespace shardcheck {

// Writes results.json, junit.xml, summary.md and report.html into `dir`.
void write_run_reports(const RunRecord& run, const std::string& dir);

// Writes results.json alone, as a run does each time that it finds something.
void write_results(const RunRecord& run, const std::string& dir);

// A finding with its case, and expected against got on each device.
std::string finding_for_terminal(const Finding& finding, bool colour);

// What was tested, on what, with which result; findings get a line each.
std::string summary_for_terminal(const RunRecord& run, bool colour);

}  // namespace shardcheck
