#pragma once

#include <string>

#include "reports/bench_record.h"

namespace shardcheck {

// Writes junit.xml, summary.md and report.html into `dir`. Benchmarks that have size_bytes and
// algbw_gbps, and whose names differ only after the last '/', make one bandwidth curve.
void write_bench_reports(const BenchRecord& bench, const std::string& dir);

std::string bench_for_terminal(const BenchRecord& bench, bool colour);

}  // namespace shardcheck
