#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/op_schema.h"

// What the schemas share. Every check throws InputError, naming the parameter and its value.
namespace shardcheck::schema {

using Operands = std::span<const Shaped>;
using Results = std::vector<Shaped>;

// The dtypes that an op takes.
enum class Takes : uint8_t {
  Anything,
  Numbers,        // all but bool
  Ordered,        // all but complex
  RealNumbers,    // integers and floats
  SignedNumbers,  // signed integers and floats
  Integers,
};

std::string shaped_text(const Shaped& shaped);  // "f32[8,4]"

void check_dtype(std::string_view what, DType dtype, Takes takes);
void check_same_dtype(Operands operands);
void check_same_shape(Operands operands);
void check_scalar(std::string_view what, const Shaped& operand);
void check_scalar_or_shape(std::string_view what, const Shaped& operand, const Dims& shape);

void check_length(std::string_view name, size_t length, size_t wanted);
// From `least` up to kMaxElements.
void check_at_least(std::string_view name, int64_t value, int64_t least);
void check_at_least(std::string_view name, const Dims& values, int64_t least);
// Each is a dimension of an array of this rank, and none repeats.
void check_dimensions(std::string_view name, const Dims& dims, int rank);
// A shape within the limits on rank and size.
void check_shape(std::string_view name, const Dims& shape);
// A window no larger than the array in any dimension.
void check_fits(std::string_view name, const Dims& window, const Dims& shape);
// The integer dtype holds every index of a dimension of this size.
void check_indexable(DType dtype, int64_t size);

// Parameters, checked as they are read.
int64_t dimension_param(const Op& op, std::string_view name, int rank);
const Dims& dimensions_param(const Op& op, std::string_view name, int rank);
const Dims& shape_param(const Op& op, std::string_view name);
// One value a dimension, each at least `least`.
const Dims& per_dimension_param(const Op& op, std::string_view name, int rank, int64_t least);
// The same with values of at least 1, and all 1 if absent.
Dims steps_param(const Op& op, std::string_view name, int rank);

// The extent of `size` elements that lie `dilation` apart: 3 at 2 apart span 5.
int64_t dilated_size(int64_t size, int64_t dilation);

// The size of `count` parts of `size` elements each, checked against the limit.
int64_t multiplied_size(int64_t size, int64_t count);

// The one result of an op, checked against the limits.
Results one_result(DType dtype, Dims shape);

inline ParamSchema out_sharding_param() { return {"out_sharding", ParamKind::Spec, true}; }

}  // namespace shardcheck::schema
