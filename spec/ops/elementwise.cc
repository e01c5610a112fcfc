#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

template <Takes kTakes>
Results unary(const Op&, Operands in, const ShapeScope&) {
  check_dtype("the operand", in[0].dtype, kTakes);
  return {in[0]};
}

// Either operand may be a scalar, and a dimension of size 1 stretches.
Dims broadcast_shape(const Shaped& x, const Shaped& y) {
  if (x.rank() == 0) return y.shape;
  if (y.rank() == 0) return x.shape;
  Dims shape = x.shape;
  bool compatible = x.rank() == y.rank();
  for (int dim = 0; compatible && dim < x.rank(); ++dim) {
    if (shape[dim] == 1) shape[dim] = y.shape[dim];
    compatible = y.shape[dim] == 1 || y.shape[dim] == shape[dim];
  }
  if (!compatible) {
    bad_input("operands {} and {} do not broadcast: ranks must be equal, and sizes equal or 1",
              shaped_text(x), shaped_text(y));
  }
  return shape;
}

template <Takes kTakes>
Results binary(const Op&, Operands in, const ShapeScope&) {
  check_same_dtype(in);
  check_dtype("each operand", in[0].dtype, kTakes);
  return one_result(in[0].dtype, broadcast_shape(in[0], in[1]));
}

template <Takes kTakes>
Results comparison(const Op& op, Operands in, const ShapeScope& scope) {
  Results results = binary<kTakes>(op, in, scope);
  results[0].dtype = DType::Bool;
  return results;
}

Results select_n(const Op&, Operands in, const ShapeScope&) {
  const Shaped& which = in[0];
  const Operands cases = in.subspan(1);
  check_same_dtype(cases);
  check_same_shape(cases);
  check_scalar_or_shape("the selector", which, cases[0].shape);
  if (which.dtype != DType::Bool) {
    check_dtype("a selector that is not bool", which.dtype, Takes::Integers);
  } else if (cases.size() > 2) {
    bad_input("a bool selector cannot choose among {} cases; use i32", cases.size());
  }
  return {cases[0]};
}

Results clamp(const Op&, Operands in, const ShapeScope&) {
  check_same_dtype(in);
  check_dtype("each operand", in[1].dtype, Takes::Ordered);
  check_scalar_or_shape("the lower bound", in[0], in[1].shape);
  check_scalar_or_shape("the upper bound", in[2], in[1].shape);
  return {in[1]};
}

Results convert(const Op& op, Operands in, const ShapeScope&) {
  return one_result(op.params.get<DType>("new_dtype"), in[0].shape);
}

const OpSchemas::Add kNeg({"neg"}, {1, 1, {}, unary<Takes::Numbers>});
const OpSchemas::Add kAbs({"abs"}, {1, 1, {}, unary<Takes::SignedNumbers>});
const OpSchemas::Add kArithmetic({"add", "sub", "mul"}, {2, 2, {}, binary<Takes::Numbers>});
const OpSchemas::Add kExtremum({"max", "min"}, {2, 2, {}, binary<Takes::Ordered>});
const OpSchemas::Add kEq({"eq"}, {2, 2, {}, comparison<Takes::Anything>});
const OpSchemas::Add kLt({"lt"}, {2, 2, {}, comparison<Takes::Ordered>});
const OpSchemas::Add kSelectN({"select_n"}, {2, OpSchema::kAnyCount, {}, select_n});
const OpSchemas::Add kClamp({"clamp"}, {3, 3, {}, clamp});
const OpSchemas::Add kConvert({"convert_element_type"},
                              {1, 1, {{"new_dtype", ParamKind::DType}}, convert});

}  // namespace
}  // namespace shardcheck::schema
