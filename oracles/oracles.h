#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "spec/case.h"

// The obvious answers, on one CPU. They share no arithmetic with the engine, and are safe to call
// from any thread.
namespace shardcheck {

// A whole array, and how far a right answer may be from it.
struct Reference {
  Array value;
  // Empty if every element is exact in any order of summation. Otherwise each element's greatest
  // absolute error, derived from the ops: 0 where exact, and infinite where any answer is right,
  // as when a comparison hangs on rounding.
  std::vector<double> bound;

  // Whether `got[got_index]` is a right answer for element `index`. NaN equals NaN, and 0 equals
  // -0.
  bool accepts(int64_t index, const Array& got, int64_t got_index) const;
};

// The values of result_names(c), or of case_inputs(c) for even_export. Shardings play no part, so
// the case need only be well formed, with values for all its inputs.
ByName<Reference> evaluate(const Case& c);

// Adds up the partial sums that a target returned, with the reference's bound widened for rounding
// in that sum. Gives the flat indices at which the total is wrong.
struct PartialSumCheck {
  Array total;
  std::vector<int64_t> wrong;
};
PartialSumCheck check_partial_sums(const Reference& reference, const std::vector<Array>& parts);

struct Ownership {
  int device = 0;
  Box box;
  int part = 0;  // the coordinates of the unreduced axes, row-major in mesh order
};

// What each device holds of an array that its sharding divides evenly, by mesh position.
std::vector<Ownership> owners(const ArrayType& placement);
std::vector<Ownership> owners(const Mesh& mesh, const Dims& shape, const Sharding& sharding);

// A valid sharding cut down, by search, to the largest prefix of each dimension that divides it.
Sharding largest_even_prefix(const Mesh& mesh, const Dims& shape, const Sharding& sharding);

// The bytes that devices must receive to go from one even placement to another: what each needs
// and lacks. The meshes may differ. Nothing is received of a host array.
int64_t least_bytes(const ArrayType& from, const ArrayType& to);

}  // namespace shardcheck
