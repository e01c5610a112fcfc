#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/op.h"
#include "spec/registry.h"

namespace shardcheck {

enum class ParamKind : uint8_t {
  Bool,         // bool
  Int,          // int64_t
  Number,       // double
  Choice,       // std::string, one of ParamSchema::choices
  Ints,         // Dims
  IntLists,     // DimsList
  Padding,      // std::string (SAME or VALID) or DimsList
  Strings,      // std::vector<std::string>
  DType,        // DType
  Spec,         // PartitionSpec
  Specs,        // std::vector<PartitionSpec>
  Mesh,         // Mesh, on the devices of the case's mesh where the sizes agree
  DotDims,      // DotDims
  GatherDims,   // IndexDims
  ScatterDims,  // IndexDims
};

struct ParamSchema {
  std::string_view name;
  ParamKind kind = ParamKind::Int;
  bool optional = false;
  std::vector<std::string_view> choices;
};

// An array with its sharding erased.
struct Shaped {
  DType dtype = DType::F32;
  Dims shape;

  int rank() const { return static_cast<int>(shape.size()); }
  bool operator==(const Shaped&) const = default;
};

using Shapes = std::map<std::string, Shaped, std::less<>>;

// What an op with a body sees besides its operands.
struct ShapeScope {
  const Shapes& visible;
  const Mesh& mesh;
};

// What an op takes, and the shapes that it gives.
struct OpSchema {
  static constexpr int kAnyCount = 1 << 20;

  int min_operands = 1;
  int max_operands = 1;
  std::vector<ParamSchema> params;
  // Throws InputError unless the op is valid once shardings are erased. Operand count and parameter
  // kinds are already checked.
  std::vector<Shaped> (*result_shapes)(const Op& op, std::span<const Shaped> operands,
                                       const ShapeScope& scope) = nullptr;
  bool has_body = false;
};

using OpSchemas = Registry<OpSchema>;

// Checks operand count, required parameters and shapes; not `op.in` or `op.out`. Throws InputError.
std::vector<Shaped> result_shapes(const Op& op, std::span<const Shaped> operands,
                                  const ShapeScope& scope);

// Adds the results of `op` to `shapes`, checking its names too. Throws InputError.
void add_result_shapes(const Op& op, const Mesh& mesh, Shapes& shapes);

}  // namespace shardcheck
