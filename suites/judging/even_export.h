#pragma once

#include <optional>

#include "suites/judge.h"

namespace shardcheck::judging {

// The exported shardings, against `expect` and the oracle's search.
std::optional<Fault> check_even_shardings(const Case& c, const Answer& answer);

// The pass's promise, for a target that ran the case: an input needs only a local slice of what
// its device was given, and an output only an all-gather.
std::optional<Fault> check_even_boundaries(const Case& c, const Answer& answer);

}  // namespace shardcheck::judging
