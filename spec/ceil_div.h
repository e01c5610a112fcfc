#pragma once

#include <cstdint>

namespace shardcheck {

// Rounds up. The divisor must be positive.
//   7 / 2 gives 4, and -7 / 2 gives -3
constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
  return dividend > 0 ? (dividend - 1) / divisor + 1 : dividend / divisor;
}

}  // namespace shardcheck
