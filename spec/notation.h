#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/array_type.h"
#include "spec/mesh.h"
#include "spec/sharding.h"

// The text forms that users type. Parsers throw InputError, naming the column and the cause.
namespace shardcheck {

Mesh parse_mesh(std::string_view text, std::vector<int> devices = {});  // x=4, y=2:auto
ArrayType parse_type(std::string_view text, const Mesh& mesh = {});     // f32[16@x,8@(y,z)]{U:w}
PartitionSpec parse_spec(std::string_view text);                        // P('x', None, ('y','z'))
Sharding parse_sharding(std::string_view text);                         // [{"x":(1)2, ?}p1, {}]

std::string to_text(const Mesh& mesh);
std::string to_text(const ArrayType& type);
std::string to_text(const PartitionSpec& spec);
std::string to_text(const Sharding& sharding);
std::string to_text(const AxisRef& axis);
std::string to_text(const Axes& axes);  // x, or (x,y)
std::string_view to_text(AxisType type);

}  // namespace shardcheck
