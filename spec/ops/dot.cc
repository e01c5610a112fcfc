#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck::schema {
namespace {

// The sizes of the dimensions that are neither contracted nor batched.
Dims free_sizes(std::string_view name, const Shaped& x, const Dims& contracting, Dims batch) {
  batch.append_range(contracting);
  check_dimensions(name, batch, x.rank());
  return sizes_at(x.shape, other_dims(x.rank(), batch));
}

void check_paired(std::string_view role, const Dims& lhs_sizes, const Dims& rhs_sizes) {
  if (lhs_sizes != rhs_sizes) {
    bad_input("the {} dimensions have sizes {} in lhs but {} in rhs", role, to_text(lhs_sizes),
              to_text(rhs_sizes));
  }
}

// The result's dimensions are the batch ones, then the free ones of lhs, then those of rhs.
Results dot_general(const Op& op, Operands in, const ShapeScope&) {
  check_same_dtype(in);
  const Shaped& lhs = in[0];
  const Shaped& rhs = in[1];
  const auto& dims = op.params.get<DotDims>("dimension_numbers");
  const Dims lhs_free =
      free_sizes("dimension_numbers for lhs", lhs, dims.lhs_contracting, dims.lhs_batch);
  const Dims rhs_free =
      free_sizes("dimension_numbers for rhs", rhs, dims.rhs_contracting, dims.rhs_batch);
  check_paired("contracting", sizes_at(lhs.shape, dims.lhs_contracting),
               sizes_at(rhs.shape, dims.rhs_contracting));
  Dims shape = sizes_at(lhs.shape, dims.lhs_batch);
  check_paired("batch", shape, sizes_at(rhs.shape, dims.rhs_batch));
  shape.append_range(lhs_free);
  shape.append_range(rhs_free);
  return one_result(lhs.dtype, shape);
}

const OpSchemas::Add kDotGeneral(
    {"dot_general"},
    {2, 2, {{"dimension_numbers", ParamKind::DotDims}, out_sharding_param()}, dot_general});

}  // namespace
}  // namespace shardcheck::schema
