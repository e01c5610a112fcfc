#pragma once

#include <cstdint>
#include <optional>

#include "targets/target.h"

namespace shardcheck {

class Backend;

// This rank's share of Target::time; all ranks call it together. Nothing for a case that does not
// run.
//
// `bare_seconds` is the floor for moving the same bytes: the run's messages and collectives without
// packing or, on a rank that has none, one contiguous copy of as many bytes as the run copies.
// `peak_bytes` is the most back-end memory held at once, inputs included.
std::optional<Timing> time_case(Backend& backend, const Case& c, int64_t iterations);

}  // namespace shardcheck
