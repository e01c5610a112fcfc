#pragma once

#include <cstdint>
#include <string>

#include "reports/bench_record.h"
#include "reports/page/junit.h"
#include "reports/page/page.h"

namespace shardcheck::report {

int64_t failed_benchmarks(const BenchRecord& bench);
// What was timed, where and when, on one line.
std::string origin_text(const BenchRecord& bench);
// A section with its curves and its table.
void show_benchmarks(Page& page, const BenchRecord& bench, const std::string& title);
JUnitSuite junit_suite(const BenchRecord& bench);

}  // namespace shardcheck::report
