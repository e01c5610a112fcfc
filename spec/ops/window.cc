#include "spec/ops/window.h"

#include <algorithm>
#include <string>

#include "spec/ceil_div.h"
#include "spec/limits.h"
#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck {
namespace schema {
namespace {

// SAME gives ceil(size / stride) windows before base dilation, and puts the odd element high.
void pad_same(WindowDim& window, int64_t operand_size) {
  const int64_t count = ceil_div(operand_size, window.stride);
  const int64_t reach =
      (count - 1) * window.stride + dilated_size(window.size, window.window_dilation);
  const int64_t total = std::max<int64_t>(reach - operand_size, 0);
  window.low = total / 2;
  window.high = total - window.low;
}

std::vector<WindowDim> read_window(const Op& op, const Dims& operand_sizes, const Dims& sizes,
                                   std::string_view base_dilation,
                                   std::string_view window_dilation) {
  const int rank = operand_sizes.size();
  const Dims& strides = per_dimension_param(op, "window_strides", rank, 1);
  const Dims base_steps = steps_param(op, base_dilation, rank);
  const Dims window_steps = steps_param(op, window_dilation, rank);
  const auto* pairs = op.params.find<DimsList>("padding");
  if (pairs != nullptr) check_length("padding", pairs->size(), rank);

  std::vector<WindowDim> window(rank);
  for (int dim = 0; dim < rank; ++dim) {
    window[dim] = {sizes[dim], strides[dim], 0, 0, base_steps[dim], window_steps[dim]};
    if (pairs != nullptr) {
      const Dims& pair = (*pairs)[dim];
      check_length("a [low, high] of padding", pair.size(), 2);
      check_at_least("padding", pair, -kMaxElements);
      window[dim].low = pair[0];
      window[dim].high = pair[1];
    } else if (op.params.get<std::string>("padding") == "SAME") {
      pad_same(window[dim], operand_sizes[dim]);
    }
  }
  return window;
}

Dims window_counts(const std::vector<WindowDim>& window, const Dims& operand_sizes) {
  Dims counts(window.size());
  for (size_t dim = 0; dim < window.size(); ++dim) {
    counts[dim] = window_count(window[dim], operand_sizes[dim]);
  }
  return counts;
}

Results reduce_window(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const bool sums = op.params.get<std::string>("reducer") == "sum";
  check_dtype("the operand", x.dtype, sums ? Takes::Numbers : Takes::Ordered);
  return one_result(x.dtype, window_counts(reduce_window_dims(op, x.shape), x.shape));
}

Results select_and_scatter_add(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& source = in[0];
  const Shaped& x = in[1];
  check_same_dtype(in);
  check_dtype("each operand", x.dtype, Takes::Ordered);
  const std::vector<WindowDim> window = reduce_window_dims(op, x.shape);
  for (const WindowDim& dim : window) check_at_least("padding", std::min(dim.low, dim.high), 0);
  const Dims counts = window_counts(window, x.shape);
  if (source.shape != counts) {
    bad_input("the source is {}, but needs one element for each window: {}", shaped_text(source),
              to_text(counts));
  }
  return {x};
}

// Where `letter` stands in a layout such as NHWC.
int64_t place_of(char letter, const std::string& layout) {
  const size_t place = layout.find(letter);
  if (place == std::string::npos || place != layout.rfind(letter)) {
    bad_input("layout '{}' in dimension_numbers must have exactly one '{}'", layout, letter);
  }
  return place;
}

ConvDims read_layouts(const Op& op, const Dims& lhs_shape, const Dims& rhs_shape) {
  const auto& layouts = op.params.get<std::vector<std::string>>("dimension_numbers");
  check_length("dimension_numbers", layouts.size(), 3);
  if (lhs_shape.size() != rhs_shape.size() || lhs_shape.size() < 3) {
    bad_input("lhs {} and rhs {} must have the same rank, of at least 3", to_text(lhs_shape),
              to_text(rhs_shape));
  }
  for (const std::string& layout : layouts) {
    if (layout.size() != lhs_shape.size()) {
      bad_input("layout '{}' in dimension_numbers needs {} letters, one a dimension", layout,
                lhs_shape.size());
    }
  }
  const std::string& lhs = layouts[0];
  const std::string& rhs = layouts[1];
  const std::string& out = layouts[2];
  ConvDims dims{place_of('N', lhs), place_of('C', lhs), place_of('O', rhs),
                place_of('I', rhs), place_of('N', out), place_of('C', out)};
  for (const char letter : rhs) {
    if (letter == 'O' || letter == 'I') continue;
    if (letter == 'N' || letter == 'C') {
      bad_input("rhs layout '{}' takes O, I and spatial letters, but not '{}'", rhs, letter);
    }
    dims.lhs_spatial.push_back(place_of(letter, lhs));
    dims.rhs_spatial.push_back(place_of(letter, rhs));
    dims.out_spatial.push_back(place_of(letter, out));
  }
  return dims;
}

void check_groups(const ConvDims& dims, const Shaped& lhs, const Shaped& rhs) {
  check_at_least("feature_group_count", dims.feature_groups, 1);
  check_at_least("batch_group_count", dims.batch_groups, 1);
  if (dims.feature_groups > 1 && dims.batch_groups > 1) {
    bad_input("only one of feature_group_count and batch_group_count may be more than 1");
  }
  const auto check_divides = [](int64_t groups, std::string_view what, int64_t size) {
    if (size % groups != 0) bad_input("{} groups do not divide the {} {}", groups, size, what);
  };
  const int64_t features = lhs.shape[dims.lhs_feature];
  check_divides(dims.feature_groups, "features of lhs", features);
  check_divides(dims.batch_groups, "batch entries of lhs", lhs.shape[dims.lhs_batch]);
  check_divides(dims.feature_groups * dims.batch_groups, "output features of rhs",
                rhs.shape[dims.rhs_out_feature]);
  if (features / dims.feature_groups != rhs.shape[dims.rhs_in_feature]) {
    bad_input("lhs has {} features a group, but rhs has {} input features",
              features / dims.feature_groups, rhs.shape[dims.rhs_in_feature]);
  }
}

Results convolution(const Op& op, Operands in, const ShapeScope&) {
  check_same_dtype(in);
  const Shaped& lhs = in[0];
  const Shaped& rhs = in[1];
  const ConvDims dims = conv_dims(op, lhs.shape, rhs.shape);
  check_groups(dims, lhs, rhs);
  Dims shape(lhs.rank());
  shape[dims.out_batch] = lhs.shape[dims.lhs_batch] / dims.batch_groups;
  shape[dims.out_feature] = rhs.shape[dims.rhs_out_feature];
  for (size_t i = 0; i < dims.window.size(); ++i) {
    if (dims.window[i].base_dilation != 1 && op.params.find<std::string>("padding") != nullptr) {
      bad_input("with lhs_dilation, padding must be written out as [[low, high], ...]");
    }
    shape[dims.out_spatial[i]] = window_count(dims.window[i], lhs.shape[dims.lhs_spatial[i]]);
  }
  return one_result(lhs.dtype, shape);
}

const OpSchemas::Add kConvolution({"conv_general_dilated"},
                                  {2,
                                   2,
                                   {{"window_strides", ParamKind::Ints},
                                    {"padding", ParamKind::Padding},
                                    {"dimension_numbers", ParamKind::Strings},
                                    {"lhs_dilation", ParamKind::Ints, true},
                                    {"rhs_dilation", ParamKind::Ints, true},
                                    {"feature_group_count", ParamKind::Int, true},
                                    {"batch_group_count", ParamKind::Int, true},
                                    out_sharding_param()},
                                   convolution});
const OpSchemas::Add kReduceWindow({"reduce_window"},
                                   {1,
                                    1,
                                    {{"reducer", ParamKind::Choice, false, {"sum", "max", "min"}},
                                     {"window_dimensions", ParamKind::Ints},
                                     {"window_strides", ParamKind::Ints},
                                     {"padding", ParamKind::Padding},
                                     {"base_dilation", ParamKind::Ints, true},
                                     {"window_dilation", ParamKind::Ints, true}},
                                    reduce_window});
const OpSchemas::Add kSelectAndScatterAdd({"select_and_scatter_add"},
                                          {2,
                                           2,
                                           {{"select", ParamKind::Choice, false, {"ge", "le"}},
                                            {"window_dimensions", ParamKind::Ints},
                                            {"window_strides", ParamKind::Ints},
                                            {"padding", ParamKind::Padding}},
                                           select_and_scatter_add});

}  // namespace
}  // namespace schema

int64_t window_count(const WindowDim& window, int64_t operand_size) {
  const int64_t padded =
      window.low + schema::dilated_size(operand_size, window.base_dilation) + window.high;
  if (padded < 0) {
    bad_input("padding [{},{}] removes more than a dimension of size {} holds", window.low,
              window.high, operand_size);
  }
  const int64_t extent = schema::dilated_size(window.size, window.window_dilation);
  return padded < extent ? 0 : (padded - extent) / window.stride + 1;
}

std::vector<WindowDim> reduce_window_dims(const Op& op, const Dims& operand_shape) {
  const Dims& sizes = schema::per_dimension_param(op, "window_dimensions", operand_shape.size(), 1);
  schema::check_shape("window_dimensions", sizes);
  return schema::read_window(op, operand_shape, sizes, "base_dilation", "window_dilation");
}

ConvDims conv_dims(const Op& op, const Dims& lhs_shape, const Dims& rhs_shape) {
  ConvDims dims = schema::read_layouts(op, lhs_shape, rhs_shape);
  const Dims kernel_sizes = sizes_at(rhs_shape, dims.rhs_spatial);
  schema::check_at_least("the kernel's spatial shape", kernel_sizes, 1);
  dims.window = schema::read_window(op, sizes_at(lhs_shape, dims.lhs_spatial), kernel_sizes,
                                    "lhs_dilation", "rhs_dilation");
  dims.feature_groups = op.params.get_or<int64_t>("feature_group_count", 1);
  dims.batch_groups = op.params.get_or<int64_t>("batch_group_count", 1);
  return dims;
}

}  // namespace shardcheck
