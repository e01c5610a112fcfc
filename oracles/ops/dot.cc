#include "oracles/matrices.h"
#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "spec/ops/dims.h"

namespace shardcheck::oracle {
namespace {

// `x` transposed and reshaped to [batch, rows, columns].
Value as_matrices(const Value& x, const Dims& batch, const Dims& rows, const Dims& columns) {
  Dims order;
  Dims shape;
  for (const Dims* dims : {&batch, &rows, &columns}) {
    order.insert(order.end(), dims->begin(), dims->end());
    shape.push_back(element_count(sizes_at(x.shape(), *dims)));
  }
  return take(x, offsets_along(x.shape(), order), shape);
}

Value dot_general(const Call& call) {
  const auto& dims = call.param<DotDims>("dimension_numbers");
  const Dims lhs_free = other_dims(call.in(0).rank(), dims.lhs_batch, dims.lhs_contracting);
  const Dims rhs_free = other_dims(call.in(1).rank(), dims.rhs_batch, dims.rhs_contracting);
  const Value lhs = as_matrices(call.in(0), dims.lhs_batch, lhs_free, dims.lhs_contracting);
  const Value rhs = as_matrices(call.in(1), dims.rhs_batch, dims.rhs_contracting, rhs_free);

  const int64_t depth = lhs.shape()[2];
  MatrixProducts products{lhs.shape()[1], depth, rhs.shape()[2], depth};
  products.for_each = [&](const MatrixProducts::Add& add) {
    for (int64_t batch = 0; batch < lhs.shape()[0]; ++batch) add(batch, batch, batch);
  };
  Value result = call.blank();
  sum_products(products, lhs, rhs, result);
  return result;
}

const OpOracles::Add kDotGeneral({"dot_general"}, {dot_general});

}  // namespace
}  // namespace shardcheck::oracle
