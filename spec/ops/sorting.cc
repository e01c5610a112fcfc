#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

Results sort(const Op& op, Operands in, const ShapeScope&) {
  check_same_shape(in);
  dimension_param(op, "dimension", in[0].rank());
  if (!op.params.get<bool>("is_stable")) {
    bad_input("is_stable must be true, since an unstable sort has no one right answer");
  }
  const int64_t keys = op.params.get<int64_t>("num_keys");
  if (keys < 1 || keys > std::ssize(in)) {
    bad_input("num_keys is {}, but must be from 1 to the {} operands", keys, in.size());
  }
  for (const Shaped& key : in.first(keys)) check_dtype("a key", key.dtype, Takes::Ordered);
  return {in.begin(), in.end()};
}

Results top_k(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  check_dtype("the operand", x.dtype, Takes::Ordered);
  if (x.rank() == 0) bad_input("the operand is a scalar, but needs a dimension to choose along");
  const int64_t k = op.params.get<int64_t>("k");
  if (k < 0 || k > x.shape.back()) {
    bad_input("k is {}, but must be from 0 to the last dimension of {}", k, shaped_text(x));
  }
  check_indexable(DType::I32, x.shape.back());
  Dims shape(x.shape.begin(), x.shape.end() - 1);
  shape.push_back(k);
  return {{x.dtype, shape}, {DType::I32, shape}};
}

const OpSchemas::Add kSort({"sort"}, {1,
                                      2,
                                      {{"dimension", ParamKind::Int},
                                       {"is_stable", ParamKind::Bool},
                                       {"num_keys", ParamKind::Int}},
                                      sort});
const OpSchemas::Add kTopK({"top_k"}, {1, 1, {{"k", ParamKind::Int}}, top_k});

}  // namespace
}  // namespace shardcheck::schema
