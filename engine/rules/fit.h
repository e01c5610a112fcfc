#pragma once

#include "engine/rules/checker.h"

// Whether a partition spec fits an array and a mesh. Each returns false after refusing.
namespace shardcheck::rules {

// The axes exist, and none repeats.
bool check_axis_names(Checker& check, const Mesh& mesh, const PartitionSpec& spec);

// The spec is no longer than the rank.
bool check_length(Checker& check, const Dims& shape, const PartitionSpec& spec);

// Each dimension is a multiple of its axes' product. The two checks above must have passed.
bool check_even(Checker& check, const Mesh& mesh, const Dims& shape, const PartitionSpec& spec);

// All three.
bool check_fit(Checker& check, const Mesh& mesh, const Dims& shape, const PartitionSpec& spec);

// No axis is manual, and the unreduced and reduced ones are explicit. The axes must exist.
bool check_axis_types(Checker& check, const Mesh& mesh, const PartitionSpec& spec);

// The fit and the axis types of where an array really lies, which may name auto axes.
bool check_placement(Checker& check, const Mesh& mesh, const Dims& shape,
                     const PartitionSpec& spec);

}  // namespace shardcheck::rules
