#pragma once

// What a user's program includes, as <shardcheck/shardcheck.h>.

#include <cstdlib>

#include "engine/export.h"
#include "engine/rules/typing.h"
#include "oracles/oracles.h"
#include "reports/run_report.h"
#include "spec/case_file.h"
#include "spec/notation.h"
#include "suites/case_sources.h"
#include "suites/fuzz.h"
#include "suites/run.h"
#include "targets/target.h"

// The built-in suite is not beside a user's program, so the CMake target says where it is.
#ifdef SHARDCHECK_DATA_DIR
namespace shardcheck::library {
inline const bool kKnowsDataDir =
    setenv("SHARDCHECK_DATA_DIR", SHARDCHECK_DATA_DIR, /*overwrite=*/0) == 0;
}
#endif
