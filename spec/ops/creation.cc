#include <cmath>

#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

DType iota_dtype(const Op& op) {
  const DType dtype = op.params.get<DType>("dtype");
  check_dtype("dtype", dtype, Takes::Numbers);
  return dtype;
}

Results iota(const Op& op, Operands, const ShapeScope&) {
  const int64_t size = op.params.get<int64_t>("size");
  check_at_least("size", size, 0);
  return one_result(iota_dtype(op), {size});
}

Results broadcasted_iota(const Op& op, Operands, const ShapeScope&) {
  const Dims& shape = shape_param(op, "shape");
  dimension_param(op, "dimension", shape.size());
  return one_result(iota_dtype(op), shape);
}

// Floats round. Bool and integers must hold the value as it is, and it must fit in an i64.
bool can_fill(DType dtype, double value) {
  if (dtype == DType::Bool) return value == 0 || value == 1;
  if (!is_integer(dtype)) return true;
  const bool has_sign_bit = is_signed(dtype) || dtype == DType::U64;
  const double end = std::ldexp(1.0, 8 * byte_width(dtype) - (has_sign_bit ? 1 : 0));
  return value == std::trunc(value) && value >= (is_signed(dtype) ? -end : 0) && value < end;
}

Results full(const Op& op, Operands, const ShapeScope&) {
  const DType dtype = op.params.get<DType>("dtype");
  const double value = op.params.get<double>("fill_value");
  if (!can_fill(dtype, value)) {
    bad_input("fill_value {} is out of range for {}, or not whole", value, short_name(dtype));
  }
  return one_result(dtype, shape_param(op, "shape"));
}

const OpSchemas::Add kIota({"iota"},
                           {0, 0, {{"dtype", ParamKind::DType}, {"size", ParamKind::Int}}, iota});
const OpSchemas::Add kBroadcastedIota({"broadcasted_iota"}, {0,
                                                             0,
                                                             {{"dtype", ParamKind::DType},
                                                              {"shape", ParamKind::Ints},
                                                              {"dimension", ParamKind::Int},
                                                              out_sharding_param()},
                                                             broadcasted_iota});
const OpSchemas::Add kFull({"full"}, {0,
                                      0,
                                      {{"shape", ParamKind::Ints},
                                       {"dtype", ParamKind::DType},
                                       {"fill_value", ParamKind::Number},
                                       out_sharding_param()},
                                      full});

}  // namespace
}  // namespace shardcheck::schema
