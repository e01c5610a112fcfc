#pragma once

#include <cstdint>

namespace shardcheck {

// Input past these limits is refused as bad input. docs/cases.md lists them for users.
inline constexpr int kMaxRank = 12;
inline constexpr int kMaxMeshAxes = 16;
inline constexpr int64_t kMaxDevices = 65536;
inline constexpr int kMaxNesting = 64;
inline constexpr int64_t kMaxFileBytes = int64_t{256} << 20;
// Nodes that YAML aliases may add to one document.
inline constexpr int64_t kMaxAliasedNodes = 1'000'000;
// Of sizes, strides, padding and element counts, so that sums of a few cannot overflow.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;

}  // namespace shardcheck
