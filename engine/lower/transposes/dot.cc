#include "engine/lower/backward.h"
#include "spec/ops/dims.h"

namespace shardcheck::lower {
namespace {

// Contracts the cotangent with the other operand over that one's free dimensions.
Var dot_general(const Backward& back, size_t operand) {
  DotDims dims = back.param<DotDims>("dimension_numbers");
  if (operand == 1) {
    std::swap(dims.lhs_contracting, dims.rhs_contracting);
    std::swap(dims.lhs_batch, dims.rhs_batch);
  }
  const Var other = back.in(1 - operand);
  const Dims own_free =
      other_dims(back.shape(operand).size(), dims.lhs_contracting, dims.lhs_batch);
  const Dims other_free = other_dims(back.trace.rank(other), dims.rhs_contracting, dims.rhs_batch);
  const int64_t batch_count = dims.lhs_batch.size();
  const int64_t first = batch_count + (operand == 0 ? own_free.size() : 0);
  const Dims contracted = dim_range(first, first + other_free.size());
  const Dims own_contracting = sizes_at(dims.lhs_contracting, sorting_order(dims.rhs_contracting));

  // Either order of the factors will do. This one spares a plain matrix product its transpose, so
  // that the sum goes straight to where the gradient lies.
  Vars factors = {back.cotangent(), other};
  DotDims transposed{contracted, other_free, dim_range(0, batch_count), dims.rhs_batch};
  Dims order = joined(dims.lhs_batch, joined(own_free, own_contracting));
  if (!own_free.empty() && !own_contracting.empty() && own_contracting[0] < own_free[0]) {
    std::swap(factors[0], factors[1]);
    transposed = {other_free, contracted, dims.rhs_batch, dim_range(0, batch_count)};
    order = joined(dims.lhs_batch, joined(own_contracting, own_free));
  }
  const Var product = back.trace.emit("dot_general", std::move(factors),
                                      Params().set("dimension_numbers", transposed));
  return back.trace.transpose(product, sorting_order(order));
}

const OpTransposes::Add kDot({"dot_general"}, {dot_general});

}  // namespace
}  // namespace shardcheck::lower
