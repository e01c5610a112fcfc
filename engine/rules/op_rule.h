#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/rules/axes.h"
#include "engine/rules/checker.h"
#include "spec/registry.h"

namespace shardcheck::rules {

// One op being typed. Its shapes are valid, and its `out_sharding` fits.
struct OpSite {
  const Op& op;
  Checker& check;
  std::vector<const ArrayType*> operands;
  // The mesh of the placed operands, or else of the case.
  Mesh mesh;
  // With one entry a dimension.
  std::optional<PartitionSpec> out_sharding;
  // Replicated until the op's rule says otherwise.
  std::vector<ArrayType> results;
  // What `operands` points to for a scalar under reduced.R2.
  std::optional<ArrayType> reduced_scalar;
  // Of an op with a body. It is typed before the op's own rule runs.
  BodyTypes* body = nullptr;

  const ArrayType& operand(size_t index = 0) const { return *operands[index]; }
  ArrayType& result() { return results.front(); }

  // Makes `out_sharding` the result's sharding. False if the op has none.
  bool take_out_sharding();

  void leave_unplaced(ArrayType& type);

  // Gives every result the sharding of `source`, position by position. Here and below, an unplaced
  // source leaves the results unplaced.
  void forward(const Rule& rule, const ArrayType& source);
  // As `forward`, without the dimensions in `dropped`.
  void forward_without(const Rule& rule, const ArrayType& source, const Dims& dropped);
  // Gives every result the unreduced and reduced axes of `source`, but not its dimensions'.
  void forward_sum_axes(const Rule& rule, const ArrayType& source);
  // As `forward`, for an op that changes sizes: they must still split evenly, by `even`.
  void forward_resized(const Rule& rule, const Rule& even, const ArrayType& source);

  // The first placed operand from `first` on, whose sharding the other placed ones must have by
  // `rule`. Null if none is placed.
  const ArrayType* common_sharding(const Rule& rule, size_t first = 0);
};

// Which operands an op takes besides those with neither unreduced nor reduced axes.
enum class Takes : uint8_t { Plain, Reduced, ReducedAndUnreduced };

// What this folder knows of an op. The results' fit is checked after `type` has run.
struct OpRule {
  void (*type)(OpSite& site) = nullptr;
  Takes takes = Takes::Plain;
  // Refuses operands on two meshes in place of program.C1, for an op that JAX does not hold to it.
  const Rule* one_mesh = nullptr;
  // For an op with a body: turns the outer types in `site.body` into those that the body sees.
  void (*enter)(OpSite& site) = nullptr;
};

using OpRules = Registry<OpRule>;

}  // namespace shardcheck::rules
