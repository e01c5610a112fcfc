#pragma once

#include "engine/kernels/arithmetic.h"

// Stores a value of any compute type in any dtype, as XLA converts.
namespace shardcheck::kernels {

// Floats truncate towards zero and saturate, and NaN becomes 0.
SHARDCHECK_HD inline int64_t float_to_integer(double value, DType dtype) {
  if (is_nan(value)) return 0;
  if (dtype == DType::U64) {
    if (value >= 0x1p64) return -1;
    return value <= 0 ? 0 : static_cast<int64_t>(static_cast<uint64_t>(value));
  }
  if (value <= static_cast<double>(least_integer(dtype))) return least_integer(dtype);
  if (value >= static_cast<double>(greatest_integer(dtype))) return greatest_integer(dtype);
  return static_cast<int64_t>(value);
}

SHARDCHECK_HD inline void store_converted(const Elements& out, int64_t index, double value) {
  if (out.dtype >= DType::C64) {
    out.store(index, Complex{value});
  } else if (out.dtype >= DType::F16) {
    out.store(index, value);
  } else {
    out.store(index,
              out.dtype == DType::Bool ? int64_t{value != 0} : float_to_integer(value, out.dtype));
  }
}

SHARDCHECK_HD inline void store_converted(const Elements& out, int64_t index, Complex value) {
  if (out.dtype >= DType::C64) {
    out.store(index, value);
  } else if (out.dtype == DType::Bool) {
    out.store(index, int64_t{!equal(value, Complex{})});
  } else {
    store_converted(out, index, value.real);
  }
}

template <class Integer>
SHARDCHECK_HD void store_converted(const Elements& out, int64_t index, Integer value) {
  if (out.dtype < DType::F16) {
    out.store(index, value);
  } else if (out.dtype == DType::F32 || out.dtype == DType::C64) {
    // Straight to float: by way of double, a 64-bit integer would round twice.
    store_converted(out, index, double{static_cast<float>(value)});
  } else {
    store_converted(out, index, static_cast<double>(value));
  }
}

}  // namespace shardcheck::kernels
