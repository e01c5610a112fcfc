#pragma once

#include <string>
#include <vector>

#include "generators/generate.h"

namespace shardcheck {

struct Typing;

// What a case exercises, sorted and without repeats: op x sharding x parameter. Coverage is counted
// in these, and known faults are described by them. A feature marks something that is not the
// default, so a larger case with the same fault mostly has all the features of a shrunk one.
//   "kind:program"  "mesh:unused-axis"  "op:pad"  "pad:sharded+negative-low" "pad:sharded+interior"
std::vector<std::string> case_features(const Case& c, const Typing& typing);

// The features that a long run with these options is meant to reach, sorted.
std::vector<std::string> reachable_features(const GeneratorOptions& options);

}  // namespace shardcheck
