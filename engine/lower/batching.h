#pragma once

#include <span>

#include "engine/lower/levels.h"
#include "spec/registry.h"

namespace shardcheck::lower {

// One op of a body, to be done for every index of its operands' levels at once.
struct Batch {
  Levels& levels;
  Trace& trace;
  const Op& op;
  std::span<const Mapped> in;
  Dims all;           // the levels of any operand: those of the results
  Dims result_shape;  // of the first result, as the body sees it

  int lead() const { return static_cast<int>(all.size()); }
  Dims sizes() const { return levels.sizes_of(all); }
  // With all the levels.
  Var operand(size_t index = 0) const { return levels.expand(in[index], all).var; }
  Vars operands() const;
  // Emits the op itself on `operands()`.
  Vars emit(Params params) const { return trace.emit_all(op.name, operands(), std::move(params)); }
};

// How a plain op runs over leading dimensions.
struct OpBatcher {
  Vars (*batch)(const Batch& batch) = nullptr;
};
using OpBatchers = Registry<OpBatcher>;

// A collective, as ops that move data between levels and dimensions.
Mapped lower_collective(Levels& levels, const Op& op, const Mapped& x);

}  // namespace shardcheck::lower
