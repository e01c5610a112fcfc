#pragma once

#include <compare>
#include <cstdint>

#include "generators/graph.h"

namespace shardcheck::gen {

// How large a case is. Sizes compare field by field, no field is ever negative, and only smaller
// cases are offered; so every chain of steps ends.
struct Size {
  uint64_t nodes = 0;  // ops, their operands and results, tree nodes, or boundary values
  uint64_t devices = 0;
  uint64_t mesh = 0;  // axes, their types and the order of devices
  uint64_t ranks = 0;
  uint64_t extents = 0;
  uint64_t shardings = 0;
  uint64_t dtypes = 0;
  uint64_t params = 0;
  uint64_t values = 0;  // left at 0 by size_of, since it takes a pass over every element
  uint64_t names = 0;

  auto operator<=>(const Size&) const = default;
};

// `graph` is that of `c`.
Size size_of(const Case& c, const Graph& graph);
// How far the values of the inputs are from the plainest.
uint64_t size_of_values(const Graph& graph);

// The values that an input shrinks towards: zeros for positions, and for data 1, 2, 3, ..., going
// on from the inputs before it.
Array plainest_values(const Graph& graph, const Value& input);

bool holds_positions(const Graph& graph, const Value& input);

}  // namespace shardcheck::gen
