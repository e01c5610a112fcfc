#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "oracles/tape.h"
#include "spec/case.h"

// Runs programs. The body of a shard_map runs at all its positions in step, op by op.
namespace shardcheck::oracle {

using AxisSet = uint32_t;  // a bit for each axis of the mesh
using Position = Dims;     // a coordinate for each axis of the mesh

// Leaves out names that the mesh lacks.
AxisSet axis_set(const Mesh& mesh, const Axes& axes);
// The positions that differ from `base` only along the axes, the first axis most significant.
std::vector<Position> positions_along(const Mesh& mesh, const Axes& axes, const Position& base);
// In mesh order.
Axes axes_in(const Mesh& mesh, AxisSet set);

// A value, with one copy for each position along the axes that it varies over, in mesh order.
struct Spread {
  AxisSet varies = 0;
  std::vector<Held> copies;

  const Held& at(const Mesh& mesh, const Position& position) const;
};

Spread spread_over(const Mesh& mesh, AxisSet varies,
                   const std::function<Held(const Position&)>& copy_at);

// What the ops of one program or body see.
struct Scope {
  const Mesh& mesh;
  const Shapes& shapes;  // of all that the ops read or define
  int64_t gradient_parts = 1;
  const Scope* outer = nullptr;
  Tape* tape = nullptr;   // of the innermost grad
  AxisSet mapped = 0;     // by all the shard_maps around
  AxisSet unchecked = 0;  // those of them at or outside one without check_vma
  ByName<Spread> values;

  const Spread& value(const std::string& name) const;
};

// Adds the op's results to the scope.
void run(const Op& op, Scope& scope);

// How many partial sums make up a value. Unknown axes are for the rules to refuse.
int64_t part_count(const PartitionSpec& spec, const Mesh& mesh);

// How the oracle computes an op that has a body, or that reads other positions.
struct ScopedOracle {
  std::vector<Spread> (*results)(const Op& op, const Scope& scope) = nullptr;
};

using ScopedOracles = Registry<ScopedOracle>;

}  // namespace shardcheck::oracle
