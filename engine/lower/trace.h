#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "spec/op_schema.h"

namespace shardcheck::lower {

// A value of a trace.
using Var = int;
using Vars = std::vector<Var>;
inline constexpr Var kNoVar = -1;

// An op without a body. Its own `in` and `out` are empty.
struct Step {
  Op op;
  Vars in;
  Vars out;
};

// A program being written. No rule applies to it, since the partitioner can give any op any type:
// a value is *pinned* to the type that it should have, or else is on an all-auto mesh and so lies
// wherever its operands leave it.
class Trace {
 public:
  explicit Trace(const Mesh& mesh);

  const std::deque<Step>& steps() const { return steps_; }
  int var_count() const { return static_cast<int>(types_.size()); }
  const ArrayType& type(Var x) const { return types_[x]; }
  DType dtype(Var x) const { return types_[x].dtype; }
  const Dims& shape(Var x) const { return types_[x].shape; }
  int rank(Var x) const { return types_[x].rank(); }

  Var input(const ArrayType& type);
  // Throws CannotRun past the limits on rank and steps.
  Vars emit_all(std::string_view name, Vars in, Params params = {});
  Var emit(std::string_view name, Vars in, Params params = {});

  // `x`, sharded as `spec` over the axes that it names or that are not auto in `mesh`. If the
  // last op made `x`, that op delivers it there, so a sum that ends up sharded is never replicated.
  Var pin(Var x, PartitionSpec spec, const Mesh& mesh = {});
  // A new value, equal to `x` and lying where it does.
  Var alias(Var x);

  // Shorthands. Those that would change nothing give back their operand.
  Var full(DType dtype, Dims shape, double value);
  Var zeros_like(Var x);
  Var indices(Dims shape, int64_t dimension);  // an i64 iota
  Var convert(Var x, DType dtype);
  Var select(Var which, Var if_false, Var if_true);
  Var reshape(Var x, Dims shape);
  Var transpose(Var x, Dims permutation);
  Var move_dim(Var x, int64_t from, int64_t to);
  Var broadcast(Var x, Dims shape, Dims dimensions);
  Var slice(Var x, Dims starts, Dims limits, Dims strides);
  Var slice_dim(Var x, int64_t dim, Range range);
  // A slice for each index of `dim`. One op cuts them all, so that their cotangents are joined
  // once, and not each padded to the size of `x`.
  Vars rows(Var x, int64_t dim);
  Var pad(Var x, double value, DimsList config);
  Var concatenate(Vars pieces, int64_t dim);
  Var sum(Var x, Dims axes);

 private:
  void check_room(int64_t more_steps) const;
  void retype(Var x, PartitionSpec spec, const Mesh& mesh);
  bool is_pinned(Var x) const { return types_[x].mesh != free_mesh_; }

  Mesh free_mesh_;
  std::map<uint32_t, Mesh> meshes_;  // by a bit for each explicit axis
  std::deque<ArrayType> types_;
  std::deque<Step> steps_;
};

// begin, begin + 1, ..., end - 1
Dims dim_range(int64_t begin, int64_t end);
Dims joined(Dims first, const Dims& second);
Dims shifted(Dims dims, int64_t by);
Dims inserted(Dims dims, int64_t place, int64_t value);
Dims erased(Dims dims, int64_t place);
// The places of distinct values in increasing order: of a permutation, its inverse.
Dims sorting_order(const Dims& values);

}  // namespace shardcheck::lower
