#pragma once

#include <span>
#include <string>
#include <vector>

#include "spec/array_type.h"

// Which mesh axes an op works over. The partitioner's specs are normal: they have an entry for each
// dimension, no axis of size 1 and no `reduced`, and `unreduced` is in mesh order.
namespace shardcheck::partition {

// In the order of `a`.
Axes common_axes(const Axes& a, const Axes& b);
// In mesh order.
Axes joined_axes(const Mesh& mesh, const Axes& a, const Axes& b);

PartitionSpec normal_spec(const Mesh& mesh, const PartitionSpec& spec, int rank);

// A result's spec: the explicit axes of its type, then whatever auto axes `hint` suggests. In that
// order, each device's box lies within the one that the type promises.
PartitionSpec settled_spec(const ArrayType& type, const PartitionSpec& hint);

// Labels tie dimensions together, as in einsum. Those below the result's rank are its dimensions,
// and higher ones are reduced away. A matrix product has lhs {0, 2} and rhs {2, 1}.
using Labels = Dims;
inline constexpr int64_t kWhole = -1;  // a dimension that every device needs all of

Labels same_dims(int rank);

struct Labelled {
  const PartitionSpec* spec;
  Labels labels;
};

// Gives each label the mesh axes that spare its operands the most movement.
class Alignment {
 public:
  // No label gets an axis of `unreduced`, along which devices already hold partial sums.
  Alignment(const ArrayType& result, std::span<const Labelled> operands, const Axes& unreduced);

  PartitionSpec spec(const Labels& labels, Axes unreduced = {}) const;
  // Its `unreduced` also has the axes of the labels that are reduced away.
  PartitionSpec result_spec(const Mesh& mesh) const;

 private:
  void claim(int64_t label, const Axes& wanted);

  int result_rank_;
  Axes unreduced_;
  Axes taken_;
  std::vector<Axes> axes_;  // by label
};

}  // namespace shardcheck::partition
