#include <complex>
#include <numbers>
#include <string>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "oracles/rounding.h"

// The discrete Fourier transform, by its definition.
namespace shardcheck::oracle {
namespace {

using Complex = std::complex<double>;

// The elements that one transform covers.
struct Signal {
  Dims shape;
  std::vector<Complex> elements;
};

// Unscaled, and to `count` elements. `weight` is asked for each element of a line.
template <class Weight>
Signal transformed(const Signal& x, int64_t dim, int64_t length, int64_t count, double sign,
                   const Weight& weight) {
  std::vector<Complex> roots(length);
  for (int64_t k = 0; k < length; ++k) {
    const long double angle = 2 * std::numbers::pi_v<long double> * k / length;
    roots[k] = {static_cast<double>(std::cos(angle)), sign * static_cast<double>(std::sin(angle))};
  }
  Signal result{x.shape};
  result.shape[dim] = count;
  result.elements.resize(element_count(result.shape));
  const Lines from = lines_along(x.shape, {dim});
  const Lines to = lines_along(result.shape, {dim});
  for (size_t line = 0; line < from.starts.size(); ++line) {
    for (int64_t k = 0; k < count; ++k) {
      Complex sum;
      for (int64_t j = 0; j < x.shape[dim]; ++j) {
        sum += weight(j) * x.elements[from.starts[line] + from.steps[j]] * roots[j * k % length];
      }
      result.elements[to.starts[line] + to.steps[k]] = sum;
    }
  }
  return result;
}

// A frequency that IRFFT is given stands for its mirror image too, whose term is the conjugate.
Signal transformed(Signal x, const std::string& type, const Dims& lengths, const Dims& shape) {
  for (int64_t dim = 0; dim < std::ssize(lengths); ++dim) {
    const bool halved = type == "IRFFT" && dim + 1 == std::ssize(lengths);
    const auto weight = [&](int64_t j) {
      return halved && j > 0 && 2 * j < lengths[dim] ? 2.0 : 1.0;
    };
    x = transformed(x, dim, lengths[dim], shape[dim], type[0] == 'I' ? 1 : -1, weight);
  }
  return x;
}

// Each result is a sum of all elements times roots of unity, so it errs by at most some roundings
// of the sum of their magnitudes. For a length n, a plain sum takes n, and a root taken of an angle
// of up to 2 pi n about 13 n more. Fast transforms take fewer. error_bound() triples this count for
// a complex result.
int64_t rounding_count(const Dims& lengths, DType result) {
  int64_t count = 0;
  for (const int64_t length : lengths) count += 6 * length + 12;
  return is_complex(result) ? count : 3 * count;
}

Value fft(const Call& call) {
  // The real and imaginary parts of a rotated number add up to at most this much more.
  constexpr double kRotation = std::numbers::sqrt2;
  const Value& x = call.in(0);
  const auto& type = call.param<std::string>("fft_type");
  const Dims& lengths = call.param<Dims>("fft_lengths");
  const Dims shape(call.shape().end() - std::ssize(lengths), call.shape().end());
  const double scale = type[0] == 'I' ? 1 / static_cast<double>(element_count(lengths)) : 1;
  const double gain = kRotation * (type == "IRFFT" ? 2 : 1);
  Value result = call.blank();
  Signal signal{{x.shape().end() - std::ssize(lengths), x.shape().end()}};
  signal.elements.resize(element_count(signal.shape));
  for (int64_t read = 0, written = 0; written < result.size();) {
    Number all;
    for (Complex& element : signal.elements) {
      const Number number = x.at(read++);
      element = {number.real, number.imag};
      all += number;
    }
    const bool overflows = !all.is_finite() || gain * all.mass > float_format(x.dtype()).largest;
    for (const Complex& element : transformed(signal, type, lengths, shape).elements) {
      result.set(written++, {.real = scale * element.real(),
                             .imag = is_complex(result.dtype()) ? scale * element.imag() : 0,
                             .error = overflows ? kFree : scale * gain * all.error,
                             .mass = scale * gain * all.mass,
                             .roundings = rounding_count(lengths, result.dtype()),
                             .whole = false});
    }
  }
  return result;
}

const OpOracles::Add kFft({"fft"}, {fft});

}  // namespace
}  // namespace shardcheck::oracle
