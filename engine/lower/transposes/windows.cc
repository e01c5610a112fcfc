// Convolution and pooling.
#include <cmath>

#include "engine/lower/backward.h"
#include "spec/ops/checks.h"
#include "spec/ops/window.h"

namespace shardcheck::lower {
namespace {

using schema::dilated_size;
using Window = std::vector<WindowDim>;

// The window that slides over a result's cotangent and gives the operand's. Stride and base
// dilation change places, and each element sees all the windows that it was in.
WindowDim transposed(const WindowDim& window, int64_t operand_size) {
  const int64_t extent = dilated_size(window.size, window.window_dilation);
  const int64_t low = extent - 1 - window.low;
  const int64_t high = dilated_size(operand_size, window.base_dilation) + window.low -
                       dilated_size(window_count(window, operand_size), window.stride);
  return {window.size, window.base_dilation, low, high, window.stride, window.window_dilation};
}

Dims each(const Window& window, int64_t WindowDim::* field) {
  Dims values;
  for (const WindowDim& dim : window) values.push_back(dim.*field);
  return values;
}

Params window_params(const Window& window) {
  DimsList padding;
  for (const WindowDim& dim : window) padding.push_back({dim.low, dim.high});
  Params params;
  params.set("window_strides", each(window, &WindowDim::stride)).set("padding", std::move(padding));
  return params;
}

std::string layout_text(const char* letters, int64_t first, int64_t second, const Dims& spatial) {
  std::string text(spatial.size() + 2, letters[0]);
  text[first] = letters[0];
  text[second] = letters[1];
  for (size_t i = 0; i < spatial.size(); ++i) text[spatial[i]] = static_cast<char>('a' + i);
  return text;
}

Var convolve(Trace& trace, Var lhs, Var rhs, const ConvDims& dims) {
  Window window;
  for (const int64_t i : sorting_order(dims.rhs_spatial)) window.push_back(dims.window[i]);
  const std::vector<std::string> layouts = {
      layout_text("NC", dims.lhs_batch, dims.lhs_feature, dims.lhs_spatial),
      layout_text("OI", dims.rhs_out_feature, dims.rhs_in_feature, dims.rhs_spatial),
      layout_text("NC", dims.out_batch, dims.out_feature, dims.out_spatial)};
  Params params = window_params(window);
  params.set("dimension_numbers", layouts)
      .set("lhs_dilation", each(window, &WindowDim::base_dilation))
      .set("rhs_dilation", each(window, &WindowDim::window_dilation))
      .set("feature_group_count", dims.feature_groups)
      .set("batch_group_count", dims.batch_groups);
  return trace.emit("conv_general_dilated", {lhs, rhs}, std::move(params));
}

// Takes the groups out of one dimension, and makes them the major part of another.
//   2 groups from 0 to 1: [6,5] becomes [3,10]
Var regroup(Trace& trace, Var x, int64_t groups, int64_t from, int64_t to) {
  if (groups == 1) return x;
  Dims shape = trace.shape(x);
  shape[from] /= groups;
  const Var moved = trace.move_dim(trace.reshape(x, inserted(shape, from, groups)), from, to);
  shape[to] *= groups;
  return trace.reshape(moved, shape);
}

Var input_cotangent(const Backward& back, const ConvDims& dims) {
  Trace& trace = back.trace;
  const int64_t groups = dims.feature_groups * dims.batch_groups;
  ConvDims flipped{dims.out_batch,
                   dims.out_feature,
                   dims.rhs_in_feature,
                   dims.rhs_out_feature,
                   dims.lhs_batch,
                   dims.lhs_feature,
                   dims.out_spatial,
                   dims.rhs_spatial,
                   dims.lhs_spatial,
                   {},
                   groups};
  for (size_t i = 0; i < dims.window.size(); ++i) {
    flipped.window.push_back(transposed(dims.window[i], back.shape()[dims.lhs_spatial[i]]));
  }
  Var kernel = regroup(trace, back.in(1), groups, dims.rhs_out_feature, dims.rhs_in_feature);
  kernel = trace.emit("rev", {kernel}, Params().set("dimensions", dims.rhs_spatial));
  const Var grouped = convolve(trace, back.cotangent(), kernel, flipped);
  return regroup(trace, grouped, dims.batch_groups, dims.lhs_feature, dims.lhs_batch);
}

// The cotangent is the kernel now, and the batch is what is contracted.
Var kernel_cotangent(const Backward& back, const ConvDims& dims) {
  ConvDims flipped{dims.lhs_feature, dims.lhs_batch,      dims.out_feature,
                   dims.out_batch,   dims.rhs_in_feature, dims.rhs_out_feature,
                   dims.lhs_spatial, dims.out_spatial,    dims.rhs_spatial,
                   dims.window,      dims.batch_groups,   dims.feature_groups};
  for (size_t i = 0; i < dims.window.size(); ++i) {
    WindowDim& window = flipped.window[i];
    const int64_t size = back.shape()[dims.lhs_spatial[i]];
    const int64_t reach = dilated_size(window_count(window, size), window.stride) +
                          dilated_size(window.size, window.window_dilation) - 1;
    window.high = reach - window.low - dilated_size(size, window.base_dilation);
    std::swap(window.stride, window.window_dilation);
  }
  return convolve(back.trace, back.in(), back.cotangent(), flipped);
}

Var convolution(const Backward& back, size_t operand) {
  const ConvDims dims = conv_dims(back.step.op, back.shape(0), back.shape(1));
  return operand == 0 ? input_cotangent(back, dims) : kernel_cotangent(back, dims);
}

Var window_sum(const Backward& back, Window window) {
  for (size_t dim = 0; dim < window.size(); ++dim) {
    window[dim] = transposed(window[dim], back.shape()[dim]);
  }
  Params params = window_params(window);
  params.set("reducer", std::string("sum"))
      .set("window_dimensions", each(window, &WindowDim::size))
      .set("base_dilation", each(window, &WindowDim::base_dilation))
      .set("window_dilation", each(window, &WindowDim::window_dilation));
  return back.trace.emit("reduce_window", {back.cotangent()}, std::move(params));
}

// select_and_scatter_add neither dilates nor cuts, so a pad does that around it.
Var window_extremum(const Backward& back, Window window, bool greatest) {
  DimsList config;
  for (WindowDim& dim : window) {
    const Dims& cut = config.emplace_back(
        Dims{std::min<int64_t>(dim.low, 0), std::min<int64_t>(dim.high, 0), dim.base_dilation - 1});
    dim.low -= cut[0];
    dim.high -= cut[1];
    const int64_t dilated = dilated_size(back.shape()[config.size() - 1], dim.base_dilation);
    if (dilated + cut[0] + cut[1] <= 0) return kNoVar;
  }
  Params params = window_params(window);
  params.set("select", std::string(greatest ? "ge" : "le"))
      .set("window_dimensions", each(window, &WindowDim::size));
  const Var x = back.trace.pad(back.in(), greatest ? -HUGE_VAL : HUGE_VAL, config);
  const Var scattered =
      back.trace.emit("select_and_scatter_add", {back.cotangent(), x}, std::move(params));
  return unpadded(back.trace, scattered, config);
}

Var reduce_window(const Backward& back, size_t) {
  const Window window = reduce_window_dims(back.step.op, back.shape());
  const auto& reducer = back.param<std::string>("reducer");
  return reducer == "sum" ? window_sum(back, window)
                          : window_extremum(back, window, reducer == "max");
}

// Walks the taps of all windows at once, and keeps the cotangent under the best so far.
Var select_and_scatter_add(const Backward& back, size_t operand) {
  if (operand == 1) return kNoVar;
  Trace& trace = back.trace;
  const Window window = reduce_window_dims(back.step.op, back.shape(1));
  const bool greatest = back.param<std::string>("select") == "ge";
  DimsList config;
  for (const WindowDim& dim : window) config.push_back({dim.low, dim.high, 0});
  const Var x = trace.pad(back.in(1), greatest ? -HUGE_VAL : HUGE_VAL, config);
  const Var cotangent = trace.pad(back.cotangent(), 0, config);
  const Dims sizes = each(window, &WindowDim::size);
  const Dims tap_strides = row_major_strides(sizes);
  const auto at_tap = [&](Var padded, int64_t tap) {
    Dims starts;
    Dims limits;
    for (size_t dim = 0; dim < window.size(); ++dim) {
      starts.push_back(tap / tap_strides[dim] % sizes[dim]);
      limits.push_back(starts[dim] + dilated_size(back.shape()[dim], window[dim].stride));
    }
    return trace.slice(padded, starts, limits, each(window, &WindowDim::stride));
  };
  Var best = at_tap(x, 0);
  Var chosen = at_tap(cotangent, 0);
  for (int64_t tap = 1; tap < element_count(sizes); ++tap) {
    const Var next = at_tap(x, tap);
    const Var is_better = trace.emit("lt", greatest ? Vars{best, next} : Vars{next, best});
    best = trace.select(is_better, best, next);
    chosen = trace.select(is_better, chosen, at_tap(cotangent, tap));
  }
  return chosen;
}

const OpTransposes::Add kConvolution({"conv_general_dilated"}, {convolution});
const OpTransposes::Add kReduceWindow({"reduce_window"}, {reduce_window});
const OpTransposes::Add kSelectAndScatterAdd({"select_and_scatter_add"}, {select_and_scatter_add});

}  // namespace
}  // namespace shardcheck::lower
