#pragma once

#include <array>
#include <string_view>

#include "spec/document.h"
#include "spec/op.h"
#include "spec/op_schema.h"

// How ops are written in a case file.
namespace shardcheck {

inline constexpr std::array kIndexDimsMembers = {
    &IndexDims::window, &IndexDims::collapsed, &IndexDims::index_map, &IndexDims::operand_batching,
    &IndexDims::indices_batching};

// The names of kIndexDimsMembers, for ParamKind::GatherDims or ScatterDims.
const std::array<std::string_view, 5>& index_dims_fields(ParamKind kind);

// Checks fields and their kinds, but not shapes.
Op read_op(const Node& node, const Mesh& mesh);

// One name, or a list of them.
std::vector<std::string> read_names(const Node& node);

}  // namespace shardcheck
