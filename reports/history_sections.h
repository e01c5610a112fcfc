#pragma once

#include <span>

#include "reports/history.h"
#include "reports/page/junit.h"
#include "reports/page/page.h"

namespace shardcheck::report {

void show_history(Page& page, std::span<const Night> nights, std::span<const Series> all_series);
JUnitSuite junit_suite(std::span<const Series> all_series);

}  // namespace shardcheck::report
