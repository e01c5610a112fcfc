#include "oracles/value.h"

#include "oracles/rounding.h"

namespace shardcheck::oracle {
namespace {

// Past the range of every integer dtype, yet far from overflow.
constexpr double kLargestIntegerMass = 0x1p65;

void store(std::vector<double>& list, int64_t size, int64_t index, double entry) {
  if (list.empty()) {
    if (entry == 0) return;
    list.resize(size);
  }
  list[index] = entry;
}

// A target may take a denormal for zero, and so for any other denormal. It may also multiply
// complex numbers by way of the sum and the difference of their parts.
double error_in_reading(const Number& x, DType dtype) {
  const FloatFormat& format = float_format(dtype);
  bool may_flush = format.may_flush(x.real);
  if (is_complex(dtype)) {
    if (x.mass > format.largest) return kFree;
    may_flush = may_flush || format.may_flush(x.imag) ||
                format.may_flush(std::abs(x.real) - std::abs(x.imag));
  }
  return may_flush ? 2 * format.flushed_below : 0;
}

double rounding_distance(double rounded, double unrounded) {
  return std::isfinite(unrounded) ? std::abs(rounded - unrounded) : 0;
}

}  // namespace

Number element(const Array& array, int64_t index) {
  const DType dtype = array.dtype();
  if (!is_inexact(dtype)) return integer_number(array.integer(index), dtype);
  return float_number(array.real(index), is_complex(dtype) ? array.imag(index) : 0);
}

Number Value::at(int64_t index) const {
  Number x = element(array, index);
  if (!bound.empty()) x.error = bound[index];
  if (!mass.empty()) x.mass = std::max(x.mass, mass[index]);
  if (is_inexact(dtype())) x.error += error_in_reading(x, dtype());
  x.whole = x.whole && x.error == 0;
  x.partial = parts > 1;
  return x;
}

void Value::set(int64_t index, const Number& x) {
  if (!is_inexact(dtype())) {
    array.set_integer(index, static_cast<int64_t>(x.integer));
    if (x.error != 0) set_bound(index, kFree);
    if (parts > 1) set_mass(index, std::min(x.mass, kLargestIntegerMass));
    return;
  }
  array.set_real(index, x.real, x.imag);
  double error = error_bound(x, dtype(), parts);
  if (error > 0 && error < kFree) {
    const Number stored = element(array, index);
    error +=
        std::max(rounding_distance(stored.real, x.real), rounding_distance(stored.imag, x.imag));
    if (is_float(dtype()) && !x.is_finite()) error = 0;
  }
  set_bound(index, error);
  if (error < kFree && x.mass > std::abs(x.real) + std::abs(x.imag)) set_mass(index, x.mass);
}

void Value::set_bound(int64_t index, double error) { store(bound, size(), index, error); }

void Value::set_mass(int64_t index, double sum_of_magnitudes) {
  store(mass, size(), index, sum_of_magnitudes);
}

}  // namespace shardcheck::oracle
