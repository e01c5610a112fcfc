#pragma once

#include "engine/kernels/combine.h"
#include "engine/kernels/element.h"

// XLA's arithmetic on the four compute types. Integers wrap, and complex numbers order by their
// real parts first.
namespace shardcheck::kernels {

template <class T>
SHARDCHECK_HD T add(T a, T b) {
  if constexpr (std::is_same_v<T, Complex>) {
    return {a.real + b.real, a.imag + b.imag};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  } else {
    return a + b;
  }
}

template <class T>
SHARDCHECK_HD T negate(T a) {
  if constexpr (std::is_same_v<T, Complex>) {
    return {-a.real, -a.imag};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(0 - static_cast<uint64_t>(a));
  } else {
    return -a;
  }
}

template <class T>
SHARDCHECK_HD T multiply(T a, T b) {
  if constexpr (std::is_same_v<T, Complex>) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  } else {
    return a * b;
  }
}

template <class T>
SHARDCHECK_HD bool equal(T a, T b) {
  if constexpr (std::is_same_v<T, Complex>) {
    return a.real == b.real && a.imag == b.imag;
  } else {
    return a == b;
  }
}

template <class T>
SHARDCHECK_HD bool less(T a, T b) {
  if constexpr (std::is_same_v<T, Complex>) {
    return a.real == b.real ? a.imag < b.imag : a.real < b.real;
  } else {
    return a < b;
  }
}

template <class T>
SHARDCHECK_HD bool is_nan(T a) {
  return !equal(a, a);
}

template <class T>
SHARDCHECK_HD T maximum(T a, T b) {
  return less(a, b) || is_nan(b) ? b : a;
}

template <class T>
SHARDCHECK_HD T minimum(T a, T b) {
  return less(b, a) || is_nan(b) ? b : a;
}

template <class T>
SHARDCHECK_HD T reduce(Reducer reducer, T a, T b) {
  if (reducer == Reducer::Sum) return add(a, b);
  return reducer == Reducer::Max ? maximum(a, b) : minimum(a, b);
}

// The least and greatest values of a bool or integer dtype other than u64.
SHARDCHECK_HD inline int64_t greatest_integer(DType dtype) {
  switch (dtype) {
    case DType::Bool:
      return 1;
    case DType::I8:
      return INT8_MAX;
    case DType::U8:
      return UINT8_MAX;
    case DType::I16:
      return INT16_MAX;
    case DType::U16:
      return UINT16_MAX;
    case DType::I32:
      return INT32_MAX;
    case DType::U32:
      return UINT32_MAX;
    default:
      return INT64_MAX;
  }
}

SHARDCHECK_HD inline int64_t least_integer(DType dtype) {
  return dtype >= DType::I8 && dtype <= DType::I64 ? -greatest_integer(dtype) - 1 : 0;
}

// What a reduction of no elements gives.
template <class T>
SHARDCHECK_HD T identity(Reducer reducer, DType dtype) {
  if (reducer == Reducer::Sum) return T{};
  const bool least = reducer == Reducer::Max;
  if constexpr (std::is_same_v<T, int64_t>) {
    return least ? least_integer(dtype) : greatest_integer(dtype);
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return least ? 0 : UINT64_MAX;
  } else {
    return T{least ? -HUGE_VAL : HUGE_VAL};
  }
}

}  // namespace shardcheck::kernels
