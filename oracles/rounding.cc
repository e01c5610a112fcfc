#include "oracles/rounding.h"

#include <limits>

namespace shardcheck::oracle {
namespace {

// Hardware computes f16 in f32, where its denormals are normal.
constexpr FloatFormat kHalf{0x1p-11, 65504, 0x1p11, 0, 0x1p-24};
constexpr FloatFormat kBrain{0x1p-8, 0x1.fep127, 0x1p8, 0x1p-126, 0x1p-126};
constexpr FloatFormat kSingle{0x1p-24, 0x1.fffffep127, 0x1p24, 0x1p-126, 0x1p-126};
// One short of 2^53, which a mass of 2^53 + 1 would round to.
constexpr FloatFormat kDouble{0x1p-53, std::numeric_limits<double>::max(), 0x1p53 - 1, 0x1p-1022,
                              0x1p-1022};

// Covers rounding twice, by way of f32, and the rounding of the bound itself.
constexpr double kSlack = 1 + 0x1p-8;

}  // namespace

const FloatFormat& float_format(DType dtype) {
  if (dtype == DType::F16) return kHalf;
  if (dtype == DType::BF16) return kBrain;
  return dtype == DType::F32 || dtype == DType::C64 ? kSingle : kDouble;
}

// A sum or dot product with n roundings, in any order, errs by at most n * u * mass, however large
// n is (Jeannerod and Rump, 2013). A rounding that a target skips, by fusing or by keeping excess
// precision, only brings it nearer.
double error_bound(const Number& x, DType dtype, int64_t parts) {
  if (x.is_free()) return kFree;
  if (x.roundings == 0) return x.error;
  const FloatFormat& format = float_format(dtype);
  if (x.error == 0 && (x.mass == 0 || (x.whole && x.mass <= format.exact_up_to))) return 0;

  // Our own arithmetic rounds too, and XLA may take a complex sum of products as three real ones.
  const double u = format.unit_roundoff + kDouble.unit_roundoff;
  const double roundings = static_cast<double>(x.roundings) * (is_complex(dtype) ? 3 : 1);
  const double in_each_part = roundings * u;
  const double relative = in_each_part + (1 + in_each_part) * static_cast<double>(parts - 1) * u;
  const double reach = x.mass + x.error;
  const double underflow = 2 * (roundings + 1) * static_cast<double>(parts) * format.underflow;
  const double rounding = relative * reach * kSlack + underflow;
  // Whether a sum overflows depends on its order, and on the precision that it is kept in.
  return reach + rounding <= format.largest ? x.error + rounding : kFree;
}

}  // namespace shardcheck::oracle
