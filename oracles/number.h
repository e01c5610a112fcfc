#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "spec/dtype.h"

namespace shardcheck::oracle {

// The error of an element for which any answer is right.
inline constexpr double kFree = std::numeric_limits<double>::infinity();

// An element of any dtype while an op works on it, with what is known of a target's version of it.
// Arithmetic here is in 64 bits. Value::set rounds to the dtype, and charges for `roundings`.
struct Number {
  uint64_t integer = 0;  // of bool and integers, wrapping; 0 for floats
  double real = 0;       // of an integer, the nearest double
  double imag = 0;
  // How far a target's real or imaginary part may be from ours, through its operands' errors.
  double error = 0;
  // The sum of the magnitudes of the finite terms that make it up. A target may hold them apart
  // and add them later in any order, so 100 - 99 is as hard to keep exact as 199.
  double mass = 0;
  int64_t roundings = 0;  // the most that a target makes on the way from a term to this number
  bool whole = true;      // every term is exactly an integer
  bool partial = false;   // targets hold it as partial sums, whose signs we do not know

  bool is_free() const { return !(error < kFree); }
  bool is_finite() const { return std::isfinite(real) && std::isfinite(imag); }
  bool is_nan() const { return std::isnan(real); }
};

// Exact numbers.
Number integer_number(int64_t bits, DType dtype);
Number float_number(double real, double imag = 0);
// The identities of max and min.
Number lowest(DType dtype);
Number highest(DType dtype);

inline Number& operator+=(Number& sum, const Number& term) {
  const bool adds_nothing = sum.mass + sum.error == 0 || term.mass + term.error == 0;
  sum.integer += term.integer;
  sum.real += term.real;
  sum.imag += term.imag;
  sum.error += term.error;
  sum.mass += term.mass;
  sum.roundings = std::max(sum.roundings, term.roundings) + (adds_nothing ? 0 : 1);
  sum.whole = sum.whole && term.whole;
  return sum;
}

inline Number operator+(const Number& x, const Number& y) {
  Number sum = x;
  return sum += y;
}

inline Number operator-(Number x) {
  x.integer = -x.integer;
  x.real = -x.real;
  x.imag = -x.imag;
  return x;
}

Number multiply(const Number& x, const Number& y, DType dtype);

// Both are false of NaN.
inline bool less(const Number& x, const Number& y) {
  // Integers that share a double are close, so their difference has the right sign.
  return x.real < y.real || (x.real == y.real && static_cast<int64_t>(x.integer - y.integer) < 0);
}
inline bool equal(const Number& x, const Number& y) {
  return x.real == y.real && x.imag == y.imag && x.integer == y.integer;
}

// Whether a target may rightly compare the two otherwise than we do.
inline bool too_close_to_call(const Number& x, const Number& y) {
  const double error = x.error + y.error;
  return error > 0 && (error == kFree || std::abs(x.real - y.real) <= error);
}

// NaN wins, as in XLA.
Number maximum(const Number& x, const Number& y);
Number minimum(const Number& x, const Number& y);

// A way to reduce many numbers to one.
struct Fold {
  Number (*combine)(const Number&, const Number&) = nullptr;
  Number identity;
};
inline Fold sum_fold(DType) { return {operator+, {}}; }
inline Fold max_fold(DType dtype) { return {maximum, lowest(dtype)}; }
inline Fold min_fold(DType dtype) { return {minimum, highest(dtype)}; }

}  // namespace shardcheck::oracle
