#pragma once

#include <cstdint>

#include "spec/op_schema.h"

// The ops that carry a program, and the collectives. docs/ops.md has their meaning.
namespace shardcheck {

// What the first op of a body sees.
struct BodyScope {
  Shapes visible;  // the outer values, with each name of `in` as one example, step or shard
  Mesh mesh;       // a shard_map's axes are manual here
};

// For grad, vmap, scan and shard_map. Looks at neither `body` nor `results`, so they may still be
// empty. Throws InputError if the operands do not suit the op.
BodyScope body_scope(const Op& op, const ShapeScope& outer);

// As `body_scope`, with every value that the body defines.
BodyScope body_shapes(const Op& op, const ShapeScope& outer);

// The axes that a shard_map on `mesh` turns manual, in mesh order.
Axes mapped_axes(const Op& op, const Mesh& mesh);

// The names that the op or its body reads, at any depth, with repeats. They are views of the
// op's own strings, so a change to the op may end them.
std::vector<std::string_view> names_read(const Op& op);
std::vector<std::string_view> names_read(const Program& program);

bool is_collective(const Op& op);

// The product of the sizes of the axes. Throws InputError if one is unknown or named twice.
int64_t group_size(const Mesh& mesh, const Axes& axes);

}  // namespace shardcheck
