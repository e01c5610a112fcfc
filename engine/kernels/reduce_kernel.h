#pragma once

#include "engine/kernels/arithmetic.h"
#include "engine/kernels/loops.h"

namespace shardcheck::kernels {

template <class T>
struct ReduceKernel {
  Reducer reducer;
  Elements out;
  Elements in;
  Loops<1> results;  // to the first element of each
  Loops<1> terms;    // from there

  SHARDCHECK_HD void operator()(int64_t index) const {
    const int64_t first = results.at(index)[0];
    T total = identity<T>(reducer, in.dtype);
    terms.for_each(
        [&](Offsets<1> at) { total = reduce(reducer, total, in.load<T>(first + at[0])); });
    out.store(index, total);
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ReduceKernel);

// One row of a buffer.
struct Row {
  int64_t length;
  int64_t stride;
};

// Finds the first greatest element of each row; NaN is greatest. An empty row gives index -1.
template <class T>
struct ArgMaxKernel {
  Elements out_indices;
  Elements out_values;  // optional
  Elements values;
  Elements indices;  // optional, laid out as `values`; otherwise they count from `first_index`
  Loops<1> rows;
  Row row;
  int64_t first_index;

  SHARDCHECK_HD void operator()(int64_t index) const {
    T best{};
    int64_t best_index = -1;
    int64_t at = rows.at(index)[0];
    for (int64_t i = 0; i < row.length; ++i, at += row.stride) {
      const int64_t candidate = indices.data != nullptr ? indices.load_index(at) : first_index + i;
      const T value = values.load<T>(at);
      const bool greater = !is_nan(best) && (less(best, value) || is_nan(value));
      if (candidate >= 0 && (best_index < 0 || greater)) {
        best = value;
        best_index = candidate;
      }
    }
    out_indices.store(index, best_index);
    if (out_values.data != nullptr) out_values.store(index, best);
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ArgMaxKernel);

// A running reduction along each row, which starts from the reduction of that row's carries.
template <class T>
struct ScanKernel {
  Reducer reducer;
  Elements out;
  Elements in;
  Elements carries;
  Loops<3> rows;  // out, in, carries
  Loops<2> row;   // out, in
  Row carry_row;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<3> first = rows.at(index);
    T total = identity<T>(reducer, in.dtype);
    for (int64_t i = 0; i < carry_row.length; ++i) {
      total = reduce(reducer, total, carries.load<T>(first[2] + i * carry_row.stride));
    }
    row.for_each([&](Offsets<2> at) {
      total = reduce(reducer, total, in.load<T>(first[1] + at[1]));
      out.store(first[0] + at[0], total);
    });
  }
};
SHARDCHECK_ARITHMETIC_KERNEL(ScanKernel);

}  // namespace shardcheck::kernels
