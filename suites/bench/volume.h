#pragma once

#include <cstdint>

#include "engine/rules/typing.h"
#include "spec/answer.h"

namespace shardcheck::bench {

// What bandwidths are worked out from, as in nccl-tests: algorithm bandwidth is size_bytes over
// time, and bus bandwidth is bus_factor times that.
struct Volume {
  int64_t size_bytes = 0;
  double bus_factor = 1;
};

// A reshard that is a collective among n devices counts one device's whole buffer, with a factor of
// 2(n-1)/n for all-reduce and (n-1)/n for the others. Any other case counts as a send and receive
// of the most that one device holds of its results.
Volume volume_of(const Case& c, const Typing& typing, const Answer& answer);

}  // namespace shardcheck::bench
