#include "oracles/number.h"

namespace shardcheck::oracle {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool is_whole(double x) {
  return !(std::abs(x) < 0x1p52) || static_cast<double>(static_cast<int64_t>(x)) == x;
}

double finite_magnitude(double x) { return std::isfinite(x) ? std::abs(x) : 0; }

// Times infinity, such a number may give either infinity or NaN.
bool sign_in_doubt(const Number& x) {
  return x.partial || (x.error > 0 && x.error >= std::abs(x.real));
}

// The loser matters only as far as its error reaches past the winner.
Number chosen(Number winner, const Number& loser) {
  if (loser.is_free()) {
    winner.error = kFree;
  } else if (loser.error > 0 && winner.is_finite()) {
    winner.error = std::max(winner.error, loser.error - std::abs(winner.real - loser.real));
  }
  winner.mass = 0;
  return winner;
}

}  // namespace

Number integer_number(int64_t bits, DType dtype) {
  Number x;
  x.integer = bits;
  x.real = dtype == DType::U64 ? static_cast<double>(x.integer) : static_cast<double>(bits);
  x.mass = std::abs(x.real);
  return x;
}

Number float_number(double real, double imag) {
  Number x;
  x.real = real;
  x.imag = imag;
  x.mass = finite_magnitude(real) + finite_magnitude(imag);
  x.whole = is_whole(real) && is_whole(imag);
  return x;
}

Number lowest(DType dtype) {
  if (is_float(dtype)) return float_number(-kInfinity);
  return integer_number(is_signed(dtype) ? ~highest(dtype).integer : 0, dtype);
}

Number highest(DType dtype) {
  if (is_float(dtype)) return float_number(kInfinity);
  const int64_t bits =
      dtype == DType::Bool ? 1 : 8 * byte_width(dtype) - (is_signed(dtype) ? 1 : 0);
  return integer_number(~uint64_t{0} >> (64 - bits), dtype);
}

Number multiply(const Number& x, const Number& y, DType dtype) {
  const int real_products = is_complex(dtype) ? 2 : 1;
  Number product;
  product.integer = x.integer * y.integer;
  product.real = x.real * y.real;
  product.error = x.error * y.mass + x.mass * y.error + real_products * x.error * y.error;
  product.mass = x.mass * y.mass;
  product.roundings = real_products;
  product.whole = x.whole && y.whole;
  if (is_complex(dtype)) {
    product.real -= x.imag * y.imag;
    product.imag = x.real * y.imag + x.imag * y.real;
  }
  // Libraries differ on whether a complex product recovers an infinity from NaN.
  const auto spoils = [&](const Number& a, const Number& b) {
    return !a.is_finite() && (is_complex(dtype) || (!a.is_nan() && sign_in_doubt(b)));
  };
  if (product.is_free() || spoils(x, y) || spoils(y, x)) product.error = kFree;
  return product;
}

Number maximum(const Number& x, const Number& y) {
  return y.is_nan() || less(x, y) ? chosen(y, x) : chosen(x, y);
}

Number minimum(const Number& x, const Number& y) {
  return y.is_nan() || less(y, x) ? chosen(y, x) : chosen(x, y);
}

}  // namespace shardcheck::oracle
