#pragma once

#include <vector>

#include "engine/lower/trace.h"

// vmap and shard_map are one transformation. Each vmap around an op, and each axis that a shard_map
// maps, is a *level*, and a value that differs along a level gets a leading dimension for it.
//   x=4: in a shard_map over x, f32[8@x,3] is seen as f32[2,3], and is held as f32[4@x,2,3]
// The level's axes shard that dimension, so each device works on its own part alone.
namespace shardcheck::lower {

struct Level {
  int64_t size = 1;
  Axes axes;
  bool is_manual = false;   // of a shard_map, with one axis
  bool is_checked = false;  // by check_vma
};

// A value as a body sees it.
struct Mapped {
  Var var = kNoVar;
  Dims levels;  // of its leading dimensions, in increasing order

  int lead() const { return static_cast<int>(levels.size()); }
};

class Levels {
 public:
  explicit Levels(Trace& into) : trace(into) {}

  Trace& trace;
  std::vector<Level> stack;  // outermost first

  // The levels of these manual axes, in this order. An axis of size 1 has none.
  Dims levels_of(const Axes& axes) const;
  Axes axes_of(const Dims& levels) const;
  Dims sizes_of(const Dims& levels) const;
  // Without the leading dimensions.
  Dims inner_shape(const Mapped& x) const;

  // Gives `x` the type that the rules give one example or shard of it.
  Mapped pin(Mapped x, const ArrayType& inner);
  // Repeats `x` along those of the levels that it lacks.
  Mapped expand(const Mapped& x, const Dims& levels);
  Mapped reshape(Mapped x, const Dims& inner_shape);
  // Lays the parts along the levels end to end in dimension `dim`, the first level most
  // significant.
  Mapped join(const Mapped& x, const Dims& levels, int64_t dim);
  // The inverse of `join`. `x` has none of the levels.
  Mapped split(const Mapped& x, const Dims& levels, int64_t dim);

 private:
  PartitionSpec leading_spec(const Dims& levels) const;
  Mapped shard_dim(Mapped x, const Dims& levels, int64_t dim);
};

Dims level_union(const Dims& a, const Dims& b);
// Where each of `some` stands in `levels`.
Dims level_places(const Dims& levels, const Dims& some);

}  // namespace shardcheck::lower
