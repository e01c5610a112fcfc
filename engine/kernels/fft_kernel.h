#pragma once

#include "engine/kernels/conversion.h"

// A Fourier transform along one dimension, as a Stockham pass for each prime factor of its length.
// Arrays are dense, and seen as [rows, length, inner].
namespace shardcheck::kernels {

struct FftIndex {
  int64_t row;
  int64_t along;
  int64_t within;
};

struct FftShape {
  int64_t length;
  int64_t inner;

  SHARDCHECK_HD FftIndex index(int64_t flat) const {
    return {flat / inner / length, flat / inner % length, flat % inner};
  }
  SHARDCHECK_HD int64_t flat(FftIndex at, int64_t along) const {
    return (at.row * length + along) * inner + at.within;
  }
};

// The roots of unity. Whole quarter turns are taken out first, so that 1, i, -1 and -i are exact.
struct FftRootsKernel {
  Complex* roots;
  int64_t length;
  bool inverse;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const double angle = M_PI_2 * static_cast<double>(4 * index % length) / length;
    Complex root{cos(angle), sin(angle)};
    for (int64_t turn = 0; turn < 4 * index / length; ++turn) root = {-root.imag, root.real};
    roots[index] = {root.real, inverse ? root.imag : -root.imag};
  }
};
SHARDCHECK_KERNEL(FftRootsKernel);

// Widens the operand. A half spectrum is completed by its mirror image.
struct FftLoadKernel {
  Complex* out;
  FftShape shape;
  Elements in;
  int64_t in_length;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const FftIndex at = shape.index(index);
    const bool mirrored = at.along >= in_length;
    const int64_t from =
        FftShape{in_length, shape.inner}.flat(at, mirrored ? shape.length - at.along : at.along);
    Complex value =
        in.dtype >= DType::C64 ? in.load<Complex>(from) : Complex{in.load<double>(from)};
    if (mirrored) value.imag = -value.imag;
    out[index] = value;
  }
};
SHARDCHECK_KERNEL(FftLoadKernel);

// Joins `radix` transforms of length `done` into one.
struct FftPassKernel {
  Complex* out;
  const Complex* in;
  const Complex* roots;
  FftShape shape;
  int64_t done;
  int64_t radix;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const FftIndex at = shape.index(index);
    const int64_t joined = done * radix;
    const int64_t first = at.along / joined * done + at.along % done;
    const int64_t turn = at.along % joined * (shape.length / joined);
    const Complex* const terms = in + shape.flat(at, first);
    const int64_t stride = shape.length / radix * shape.inner;
    Complex total = terms[0];
    int64_t root = 0;
    for (int64_t term = 1; term < radix; ++term) {
      root += turn;
      if (root >= shape.length) root -= shape.length;
      total = add(total, multiply(terms[term * stride], roots[root]));
    }
    out[index] = total;
  }
};
SHARDCHECK_KERNEL(FftPassKernel);

// Keeps the first frequencies, or the real parts, as the result's shape and dtype ask.
struct FftStoreKernel {
  Elements out;
  FftShape shape;
  const Complex* in;
  int64_t in_length;
  double divisor;

  SHARDCHECK_HD void operator()(int64_t index) const {
    const FftIndex at = shape.index(index);
    const Complex value = in[FftShape{in_length, shape.inner}.flat(at, at.along)];
    store_converted(out, index, Complex{value.real / divisor, value.imag / divisor});
  }
};
SHARDCHECK_KERNEL(FftStoreKernel);

}  // namespace shardcheck::kernels
