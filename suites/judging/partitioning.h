#pragma once

#include <optional>

#include "suites/judge.h"

namespace shardcheck::judging {

// Every sharding is valid, closed ones are kept, and the boundaries are even. If there is no fault,
// the collectives are also fit for run_collectives.
std::optional<Fault> check_partitioning(const Case& c, const Partitioning& partitioning);

}  // namespace shardcheck::judging
