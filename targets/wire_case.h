#pragma once

#include "targets/wire.h"

namespace shardcheck::wire {

// A case as an adapter gets it: parsed, with its shapes and the names of its results.
Json case_for_adapter(const Case& c, bool with_values);

// The right answer, which only reproducers are told.
Json expectation_to_json(const Expectation& expect);

// One more than the highest device id that an adapter needs for the case.
int devices_needed(const Case& c);

}  // namespace shardcheck::wire
