#pragma once

#include <optional>
#include <vector>

#include "oracles/oracles.h"
#include "suites/judge.h"

// Checks of one value's shards. Each gives the first fault that it sees.
namespace shardcheck::judging {

// Each device holds the box that it owns, and no other device holds anything. Partial sums may be
// numbered in any way that groups the devices alike.
std::optional<Fault> check_ownership(const AnsweredValue& value,
                                     const std::vector<Ownership>& owners);

// For a layout that the spec leaves to the target: each device of `mesh`, if it is not empty, has a
// shard, and the shards of each part cover the array.
std::optional<Fault> check_coverage(const AnsweredValue& value, const Dims& shape,
                                    const Mesh& mesh);

// Each buffer has the shape of its box and the right elements, on every replica. The boxes must
// have passed one of the checks above.
std::optional<Fault> check_elements(const AnsweredValue& value, const Reference& reference);

// A fault described as, say, "every value is twice the expected".
Fault wrong_values(Evidence evidence);

}  // namespace shardcheck::judging
