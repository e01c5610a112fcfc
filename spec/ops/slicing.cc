#include "spec/ceil_div.h"
#include "spec/limits.h"
#include "spec/ops/checks.h"

namespace shardcheck::schema {
namespace {

Results slice(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const Dims& starts = per_dimension_param(op, "start_indices", x.rank(), 0);
  const Dims& limits = per_dimension_param(op, "limit_indices", x.rank(), 0);
  const Dims strides = steps_param(op, "strides", x.rank());
  check_fits("limit_indices", limits, x.shape);
  Dims shape(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (starts[dim] > limits[dim]) {
      bad_input("start_indices {} is past limit_indices {}", to_text(starts), to_text(limits));
    }
    shape[dim] = ceil_div(limits[dim] - starts[dim], strides[dim]);
  }
  return one_result(x.dtype, shape);
}

Results pad(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  check_same_dtype(in);
  check_scalar("the padding value", in[1]);
  const auto& config = op.params.get<DimsList>("padding_config");
  check_length("padding_config", config.size(), x.rank());
  Dims shape(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    const Dims& entry = config[dim];
    check_length("a [low, high, interior] of padding_config", entry.size(), 3);
    check_at_least("padding_config", entry, -kMaxElements);
    check_at_least("interior padding", entry[2], 0);
    shape[dim] = entry[0] + dilated_size(x.shape[dim], entry[2] + 1) + entry[1];
    if (shape[dim] < 0) {
      bad_input("padding {} removes more than dimension {} of {} holds", to_text(entry), dim,
                shaped_text(x));
    }
  }
  return one_result(x.dtype, shape);
}

Results concatenate(const Op& op, Operands in, const ShapeScope&) {
  check_same_dtype(in);
  const int64_t joined = dimension_param(op, "dimension", in[0].rank());
  Dims shape = in[0].shape;
  for (const Shaped& operand : in.subspan(1)) {
    bool matches = operand.rank() == in[0].rank();
    for (int dim = 0; matches && dim < operand.rank(); ++dim) {
      matches = dim == joined || operand.shape[dim] == shape[dim];
    }
    if (!matches) {
      bad_input("operands {} and {} may differ only in dimension {}", shaped_text(in[0]),
                shaped_text(operand), joined);
    }
    shape[joined] += operand.shape[joined];
    check_at_least("the joined dimension", shape[joined], 0);
  }
  return one_result(in[0].dtype, shape);
}

Results split(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const int64_t axis = dimension_param(op, "axis", x.rank());
  const Dims& sizes = op.params.get<Dims>("sizes");
  if (sizes.empty()) bad_input("sizes is empty, but needs an entry for each result");
  check_at_least("sizes", sizes, 0);
  Results results;
  int64_t left = x.shape[axis];
  for (const int64_t size : sizes) {
    left -= size;
    if (left < 0) break;
    results.push_back(x);
    results.back().shape[axis] = size;
  }
  if (left != 0) {
    bad_input("sizes {} must add up to dimension {} of {}", to_text(sizes), axis, shaped_text(x));
  }
  return results;
}

void check_starts(Operands starts, const Shaped& x) {
  if (starts.size() != x.shape.size()) {
    bad_input("{} needs {} start indices, but has {}", shaped_text(x), x.rank(), starts.size());
  }
  check_same_dtype(starts);
  for (const Shaped& start : starts) {
    check_scalar("a start index", start);
    check_dtype("a start index", start.dtype, Takes::Integers);
  }
}

Results dynamic_slice(const Op& op, Operands in, const ShapeScope&) {
  check_starts(in.subspan(1), in[0]);
  const Dims& sizes = shape_param(op, "slice_sizes");
  check_fits("slice_sizes", sizes, in[0].shape);
  return one_result(in[0].dtype, sizes);
}

Results dynamic_update_slice(const Op&, Operands in, const ShapeScope&) {
  check_same_dtype(in.first(2));
  check_starts(in.subspan(2), in[0]);
  check_fits("the update's shape", in[1].shape, in[0].shape);
  return {in[0]};
}

const OpSchemas::Add kSlice({"slice"}, {1,
                                        1,
                                        {{"start_indices", ParamKind::Ints},
                                         {"limit_indices", ParamKind::Ints},
                                         {"strides", ParamKind::Ints, true}},
                                        slice});
const OpSchemas::Add kPad({"pad"}, {2, 2, {{"padding_config", ParamKind::IntLists}}, pad});
const OpSchemas::Add kConcatenate(
    {"concatenate"}, {1, OpSchema::kAnyCount, {{"dimension", ParamKind::Int}}, concatenate});
const OpSchemas::Add kSplit({"split"},
                            {1, 1, {{"sizes", ParamKind::Ints}, {"axis", ParamKind::Int}}, split});
const OpSchemas::Add kDynamicSlice(
    {"dynamic_slice"}, {1, 1 + kMaxRank, {{"slice_sizes", ParamKind::Ints}}, dynamic_slice});
const OpSchemas::Add kDynamicUpdateSlice({"dynamic_update_slice"},
                                         {2, 2 + kMaxRank, {}, dynamic_update_slice});

}  // namespace
}  // namespace shardcheck::schema
