#include <algorithm>

#include "oracles/matrices.h"
#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "oracles/taps.h"
#include "spec/lists.h"
#include "spec/ops/dims.h"

namespace shardcheck::oracle {
namespace {

// The dimensions of an array that is arranged as one matrix for each place in space and group.
enum StackDim : uint8_t { kPlace, kGroup, kRow, kColumn };

struct Stack {
  Offsets offsets;  // in the original array
  Dims shape;
};

// `grouped` is `row` or `column`: the dimension that is cut into groups.
Stack stack_of(const Dims& shape, const Dims& spatial, int64_t row, int64_t column, int64_t grouped,
               int64_t groups) {
  const Dims own_strides = row_major_strides(shape);
  Dims in_group = shape;
  in_group[grouped] /= groups;
  Dims sizes = sizes_at(shape, spatial);
  Dims strides = sizes_at(own_strides, spatial);
  const int64_t places = element_count(sizes);
  sizes.insert(sizes.end(), {groups, in_group[row], in_group[column]});
  strides.insert(strides.end(),
                 {in_group[grouped] * own_strides[grouped], own_strides[row], own_strides[column]});
  return {strided_offsets(sizes, strides), {places, groups, in_group[row], in_group[column]}};
}

Value stacked(const Value& x, const Stack& stack) { return take(x, stack.offsets, stack.shape); }

// Calls visit(place, group, row, column) where zero times the element may be NaN.
template <class Visit>
void for_each_poison(const Value& stack, const Visit& visit) {
  const Dims& shape = stack.shape();
  const Dims strides = row_major_strides(shape);
  for (int64_t i = 0; i < stack.size(); ++i) {
    if (!stack.is_free(i) && element(stack.array, i).is_finite()) continue;
    visit(i / strides[kPlace], i / strides[kGroup] % shape[kGroup], i / strides[kRow] % shape[kRow],
          i % shape[kColumn]);
  }
}

int64_t stack_index(const Dims& shape, int64_t place, int64_t group, int64_t row, int64_t column) {
  return ((place * shape[kGroup] + group) * shape[kRow] + row) * shape[kColumn] + column;
}

// A target may skip padding and the holes in lhs, or multiply the kernel by their zeros.
void free_where_kernel_meets_zeros(const Value& rhs, Windows& windows, Value& result) {
  const Dims& shape = result.shape();
  for_each_poison(rhs, [&](int64_t kernel_place, int64_t group, int64_t, int64_t column) {
    for (int64_t place = 0; place < shape[kPlace]; ++place) {
      const std::vector<Tap>& taps = windows.taps(place);
      const auto is_ours = [&](const Tap& tap) { return tap.kernel == kernel_place; };
      if (std::any_of(taps.begin(), taps.end(), is_ours)) continue;
      for (int64_t row = 0; row < shape[kRow]; ++row) {
        result.set_bound(stack_index(shape, place, group, row, column), kFree);
      }
    }
  });
}

// XLA turns batch groups into one more dilated dimension, whose holes meet every other group.
void free_across_batch_groups(const Value& rhs, Value& result) {
  const int64_t columns = result.shape()[kColumn];
  std::vector<bool> poisoned(columns);
  for_each_poison(rhs, [&](int64_t, int64_t, int64_t, int64_t column) { poisoned[column] = true; });
  for (int64_t i = 0; i < result.size(); ++i) {
    if (poisoned[i % columns]) result.set_bound(i, kFree);
  }
}

// A target may fill out the kernel with zeros: in its dilation holes, and between groups.
void free_where_input_meets_zeros(const Value& lhs, const Dims& lhs_sizes,
                                  std::vector<WindowDim> window, Value& result) {
  const Dims& shape = result.shape();
  bool has_zeros = shape[kGroup] > 1;
  for (WindowDim& dim : window) {
    has_zeros = has_zeros || (dim.window_dilation > 1 && dim.size > 1);
    dim.size = (dim.size - 1) * dim.window_dilation + 1;
    dim.window_dilation = 1;
  }
  if (!has_zeros) return;
  std::vector<Dims> poisoned_rows(lhs.shape()[kPlace]);
  for_each_poison(lhs, [&](int64_t place, int64_t, int64_t row, int64_t) {
    if (!contains(poisoned_rows[place], row)) poisoned_rows[place].push_back(row);
  });
  Windows spans(std::move(window), lhs_sizes);
  for (int64_t place = 0; place < shape[kPlace]; ++place) {
    for (const Tap& tap : spans.taps(place)) {
      for (const int64_t row : poisoned_rows[tap.operand]) {
        for (int64_t feature = 0; feature < shape[kGroup] * shape[kColumn]; ++feature) {
          result.set_bound(
              stack_index(shape, place, feature / shape[kColumn], row, feature % shape[kColumn]),
              kFree);
        }
      }
    }
  }
}

// At each place and group, result[batch, out] sums lhs[batch, in] * rhs[in, out] over the taps.
Value convolution(const Call& call) {
  const Dims& lhs_shape = call.in(0).shape();
  const Dims& rhs_shape = call.in(1).shape();
  const ConvDims dims = conv_dims(call.op, lhs_shape, rhs_shape);
  const int64_t groups = dims.feature_groups * dims.batch_groups;
  const int64_t lhs_grouped = dims.batch_groups > 1 ? dims.lhs_batch : dims.lhs_feature;
  const Value lhs = stacked(call.in(0), stack_of(lhs_shape, dims.lhs_spatial, dims.lhs_batch,
                                                 dims.lhs_feature, lhs_grouped, groups));
  const Value rhs =
      stacked(call.in(1), stack_of(rhs_shape, dims.rhs_spatial, dims.rhs_in_feature,
                                   dims.rhs_out_feature, dims.rhs_out_feature, groups));
  const Stack out = stack_of(call.shape(), dims.out_spatial, dims.out_batch, dims.out_feature,
                             dims.out_feature, groups);

  const Dims lhs_sizes = sizes_at(lhs_shape, dims.lhs_spatial);
  Windows windows(dims.window, lhs_sizes);
  const int64_t depth = rhs.shape()[kRow];
  MatrixProducts products{out.shape[kRow], depth, out.shape[kColumn], depth * rhs.shape()[kPlace]};
  products.for_each = [&](const MatrixProducts::Add& add) {
    for (int64_t place = 0; place < out.shape[kPlace]; ++place) {
      for (const Tap& tap : windows.taps(place)) {
        for (int64_t group = 0; group < groups; ++group) {
          add(place * groups + group, tap.operand * groups + group, tap.kernel * groups + group);
        }
      }
    }
  };
  Value sums{Array(lhs.dtype(), out.shape), {}, {}, call.parts};
  sum_products(products, lhs, rhs, sums);
  if (is_inexact(lhs.dtype()) && depth > 0) {
    free_where_kernel_meets_zeros(rhs, windows, sums);
    if (dims.batch_groups > 1) free_across_batch_groups(rhs, sums);
    free_where_input_meets_zeros(lhs, lhs_sizes, dims.window, sums);
  }
  Value result = call.blank();
  put(result, out.offsets, sums);
  return result;
}

const OpOracles::Add kConvolution({"conv_general_dilated"}, {convolution});

}  // namespace
}  // namespace shardcheck::oracle
