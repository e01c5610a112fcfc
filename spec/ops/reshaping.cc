#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck::schema {
namespace {

Results broadcast_in_dim(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const Dims& shape = shape_param(op, "shape");
  const Dims& targets = dimensions_param(op, "broadcast_dimensions", shape.size());
  check_length("broadcast_dimensions", targets.size(), x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (x.shape[dim] != 1 && x.shape[dim] != shape[targets[dim]]) {
      bad_input("dimension {} of {} cannot become dimension {} of {}: its size must be equal or 1",
                dim, shaped_text(x), targets[dim], to_text(shape));
    }
  }
  return one_result(x.dtype, shape);
}

Results reshape(const Op& op, Operands in, const ShapeScope&) {
  const Dims& shape = shape_param(op, "new_sizes");
  if (element_count(shape) != element_count(in[0].shape)) {
    bad_input("new_sizes {} holds {} elements, but {} has {}", to_text(shape), element_count(shape),
              shaped_text(in[0]), element_count(in[0].shape));
  }
  return one_result(in[0].dtype, shape);
}

Results transpose(const Op& op, Operands in, const ShapeScope&) {
  const Dims& permutation = dimensions_param(op, "permutation", in[0].rank());
  check_length("permutation", permutation.size(), in[0].rank());
  return one_result(in[0].dtype, sizes_at(in[0].shape, permutation));
}

Results squeeze(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const Dims& dims = dimensions_param(op, "dimensions", x.rank());
  for (const int64_t dim : dims) {
    if (x.shape[dim] != 1) bad_input("dimension {} of {} is not of size 1", dim, shaped_text(x));
  }
  return one_result(x.dtype, sizes_at(x.shape, other_dims(x.rank(), dims)));
}

Results rev(const Op& op, Operands in, const ShapeScope&) {
  dimensions_param(op, "dimensions", in[0].rank());
  return {in[0]};
}

const OpSchemas::Add kBroadcastInDim(
    {"broadcast_in_dim"},
    {1,
     1,
     {{"shape", ParamKind::Ints}, {"broadcast_dimensions", ParamKind::Ints}, out_sharding_param()},
     broadcast_in_dim});
const OpSchemas::Add kReshape(
    {"reshape"}, {1, 1, {{"new_sizes", ParamKind::Ints}, out_sharding_param()}, reshape});
const OpSchemas::Add kTranspose({"transpose"},
                                {1, 1, {{"permutation", ParamKind::Ints}}, transpose});
const OpSchemas::Add kSqueeze({"squeeze"}, {1, 1, {{"dimensions", ParamKind::Ints}}, squeeze});
const OpSchemas::Add kRev({"rev"}, {1, 1, {{"dimensions", ParamKind::Ints}}, rev});

}  // namespace
}  // namespace shardcheck::schema
