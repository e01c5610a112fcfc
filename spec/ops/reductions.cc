#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck::schema {
namespace {

template <Takes kTakes>
Results reduce(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  check_dtype("the operand", x.dtype, kTakes);
  const Dims& axes = dimensions_param(op, "axes", x.rank());
  return one_result(x.dtype, sizes_at(x.shape, other_dims(x.rank(), axes)));
}

Results argmax(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const DType index_dtype = op.params.get<DType>("index_dtype");
  check_dtype("the operand", x.dtype, Takes::Ordered);
  check_dtype("index_dtype", index_dtype, Takes::Integers);
  const int64_t axis = dimension_param(op, "axis", x.rank());
  if (x.shape[axis] == 0) bad_input("dimension {} of {} is empty", axis, shaped_text(x));
  check_indexable(index_dtype, x.shape[axis]);
  return one_result(index_dtype, sizes_at(x.shape, other_dims(x.rank(), {axis})));
}

template <Takes kTakes>
Results cumulative(const Op& op, Operands in, const ShapeScope&) {
  check_dtype("the operand", in[0].dtype, kTakes);
  dimension_param(op, "axis", in[0].rank());
  return {in[0]};
}

std::vector<ParamSchema> cumulative_params() {
  return {{"axis", ParamKind::Int}, {"reverse", ParamKind::Bool, true}};
}

const OpSchemas::Add kReduceSum({"reduce_sum"}, {1,
                                                 1,
                                                 {{"axes", ParamKind::Ints}, out_sharding_param()},
                                                 reduce<Takes::Numbers>});
const OpSchemas::Add kReduceExtremum({"reduce_max", "reduce_min"},
                                     {1, 1, {{"axes", ParamKind::Ints}}, reduce<Takes::Ordered>});
const OpSchemas::Add kArgmax(
    {"argmax"}, {1, 1, {{"axis", ParamKind::Int}, {"index_dtype", ParamKind::DType}}, argmax});
const OpSchemas::Add kCumsum({"cumsum"}, {1, 1, cumulative_params(), cumulative<Takes::Numbers>});
const OpSchemas::Add kCummax({"cummax"},
                             {1, 1, cumulative_params(), cumulative<Takes::RealNumbers>});

}  // namespace
}  // namespace shardcheck::schema
