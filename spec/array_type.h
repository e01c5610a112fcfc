#pragma once

#include <string>
#include <vector>

#include "spec/dtype.h"
#include "spec/mesh.h"
#include "spec/shape.h"

namespace shardcheck {

// Mesh axes by name, major first. Names, because an unknown axis is a refusal and not bad syntax.
using Axes = std::vector<std::string>;

// JAX's P(...). Whether it fits an array and a mesh is for the rules to say.
struct PartitionSpec {
  std::vector<Axes> dims;  // as written, so possibly fewer or more than the rank
  Axes unreduced;          // devices along these hold partial sums
  Axes reduced;            // replicated, but the gradient is unreduced

  bool operator==(const PartitionSpec&) const = default;
};

// f32[16@x,8]{U:y}
struct ArrayType {
  DType dtype = DType::F32;
  Dims shape;
  PartitionSpec spec;  // exactly one entry a dimension
  Mesh mesh;           // empty for an unplaced value; not part of the text form

  int rank() const { return static_cast<int>(shape.size()); }
  bool operator==(const ArrayType&) const = default;
};

ArrayType replicated_type(DType dtype, Dims shape, Mesh mesh = {});

// Whether both have the same text form, taking unreduced and reduced axes as sets.
bool same_type(const ArrayType& a, const ArrayType& b);

// Whether a dimension, `unreduced` or `reduced` names an axis.
bool names_axes(const PartitionSpec& spec);

}  // namespace shardcheck
