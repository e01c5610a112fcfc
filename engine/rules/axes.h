#pragma once

#include <algorithm>
#include <cstdint>

#include "spec/array_type.h"
#include "spec/axis_types.h"
#include "spec/lists.h"

// Small questions about axes that several rules ask.
namespace shardcheck::rules {

// Whether two lists without repeats name the same axes, in any order.
bool same_axes(const Axes& a, const Axes& b);

// Whether both have the same dimensions, unreduced axes and reduced axes.
bool same_sharding(const PartitionSpec& a, const PartitionSpec& b);

// Whether a dimension names an axis, even one of size 1.
bool shards_a_dimension(const PartitionSpec& spec);

// Whether it has unreduced or reduced axes.
bool has_sum_axes(const PartitionSpec& spec);

// The product of the axes' sizes. They must exist and not repeat.
int64_t block_count(const Mesh& mesh, const Axes& axes);

// Whether `holds` is true of every axis of the dimensions, `unreduced` and `reduced`, in turn.
template <class Predicate>
bool all_axes(const PartitionSpec& spec, const Predicate& holds) {
  const auto all_in = [&](const Axes& axes) {
    return std::all_of(axes.begin(), axes.end(), holds);
  };
  return std::all_of(spec.dims.begin(), spec.dims.end(), all_in) && all_in(spec.unreduced) &&
         all_in(spec.reduced);
}

// Puts the unreduced and reduced axes in mesh order, as types are printed.
void sort_sum_axes(const Mesh& mesh, PartitionSpec& spec);

}  // namespace shardcheck::rules
