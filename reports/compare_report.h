#pragma once

#include <string>

#include "reports/compare.h"

namespace shardcheck {

// Writes comparison.json, junit.xml, summary.md and report.html into `dir`. The page also shows
// the new side as write_bench_reports does.
void write_comparison_reports(const Comparison& comparison, const std::string& dir);

std::string comparison_for_terminal(const Comparison& comparison, bool colour);

}  // namespace shardcheck
