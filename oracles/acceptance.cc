#include <cstring>

#include "oracles/oracles.h"
#include "oracles/rounding.h"
#include "oracles/value.h"

namespace shardcheck {
namespace oracle {
namespace {

bool is_near(double wanted, double got, double bound, const FloatFormat& format) {
  if (!std::isfinite(wanted)) return got == wanted || (std::isnan(got) && std::isnan(wanted));
  // Even a move may flush a denormal, since partitioners move data by adding it to zeros.
  return std::abs(got - wanted) <= bound || (got == 0 && format.may_flush(wanted));
}

bool is_right(const Reference& reference, int64_t index, const Number& got, double leeway) {
  const double bound = (reference.bound.empty() ? 0 : reference.bound[index]) + leeway;
  if (bound == kFree) return true;
  const Number wanted = element(reference.value, index);
  if (!is_inexact(reference.value.dtype())) return equal(wanted, got);
  const FloatFormat& format = float_format(reference.value.dtype());
  return is_near(wanted.real, got.real, bound, format) &&
         is_near(wanted.imag, got.imag, bound, format);
}

}  // namespace
}  // namespace oracle

bool Reference::accepts(int64_t index, const Array& got, int64_t got_index) const {
  if (got.dtype() != value.dtype()) return false;
  const int64_t width = byte_width(value.dtype());
  return std::memcmp(&value.bytes()[index * width], &got.bytes()[got_index * width], width) == 0 ||
         oracle::is_right(*this, index, oracle::element(got, got_index), 0);
}

PartialSumCheck check_partial_sums(const Reference& reference, const std::vector<Array>& parts) {
  const DType dtype = reference.value.dtype();
  for (const Array& part : parts) {
    SHARDCHECK_ASSERT(part.dtype() == dtype && part.size() == reference.value.size());
  }
  PartialSumCheck check{Array(dtype, reference.value.shape())};
  for (int64_t i = 0; i < check.total.size(); ++i) {
    oracle::Number sum;
    for (const Array& part : parts) sum += oracle::element(part, i);
    double leeway = 0;
    if (oracle::is_inexact(dtype)) {
      // The sum is judged before it is rounded to the dtype, so only f64's rounding counts.
      check.total.set_real(i, sum.real, sum.imag);
      leeway = oracle::error_bound(sum, DType::F64, 1);
      if (leeway == oracle::kFree) leeway = 0;
    } else {
      check.total.set_integer(i, static_cast<int64_t>(sum.integer));
      sum = oracle::element(check.total, i);
    }
    if (!oracle::is_right(reference, i, sum, leeway)) check.wrong.push_back(i);
  }
  return check;
}

}  // namespace shardcheck
