#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "spec/array.h"

// No summand, and no sum of some of them, may wrap or round: a widening conversion of the summands
// would then no longer add up to the conversion of the whole.
namespace shardcheck {
namespace {

// No two neighbours cancel, so a lost or repeated summand shows.
constexpr std::array<int64_t, 3> kOffsets = {1, -2, 3};

// The summand at `place` of `parts`, when place 0 takes what the offsets leave.
int64_t offset_summand(int64_t value, int64_t index, int64_t place, int64_t parts) {
  if (place > 0) return kOffsets[(index + place) % kOffsets.size()];
  for (int64_t other = 1; other < parts; ++other)
    value -= kOffsets[(index + other) % kOffsets.size()];
  return value;
}

// Each later place takes 1 while that lasts, and place 0 keeps the rest.
uint64_t unsigned_summand(uint64_t value, uint64_t place, uint64_t parts) {
  if (place > 0) return value > place ? 1 : 0;
  return value == 0 ? 0 : value - std::min(value - 1, parts - 1);
}

bool has_room_for_offsets(const Array& whole, int64_t index, int64_t parts) {
  const DType dtype = whole.dtype();
  const int bits = is_signed(dtype) ? 8 * byte_width(dtype) - 1 : significand_bits(dtype);
  const double value = whole.real(index);
  return value == std::trunc(value) &&
         std::abs(value) + 6.0 * parts < std::ldexp(1.0, std::min(bits, 53));
}

// 2v - v is exact, unless 2v overflows.
bool can_double(const Array& whole, int64_t index) {
  const double largest = whole.dtype() == DType::F16 ? 1e4 : 1e37;
  return is_float(whole.dtype()) && std::abs(whole.real(index)) < largest;
}

}  // namespace

Array partial_sum(const Array& whole, int64_t part, int64_t parts) {
  if (parts == 1) return whole;
  const DType dtype = whole.dtype();
  const int64_t width = byte_width(dtype);
  Array summand(dtype, whole.shape());
  for (int64_t index = 0; index < whole.size(); ++index) {
    // Parts take turns at holding the bulk of an element.
    const int64_t place = (part + index) % parts;
    if (dtype == DType::Bool || is_unsigned(dtype)) {
      summand.set_integer(index, unsigned_summand(whole.integer(index), place, parts));
    } else if (has_room_for_offsets(whole, index, parts)) {
      const int64_t value =
          offset_summand(static_cast<int64_t>(whole.real(index)), index, place, parts);
      if (is_signed(dtype)) {
        summand.set_integer(index, value);
      } else {
        summand.set_real(index, static_cast<double>(value), place == 0 ? whole.imag(index) : 0);
      }
    } else if (can_double(whole, index)) {
      if (place < 2) summand.set_real(index, (place == 0 ? 2 : -1) * whole.real(index));
    } else if (place == 0) {
      std::memcpy(&summand.mutable_bytes()[index * width], &whole.bytes()[index * width], width);
    }
  }
  return summand;
}

}  // namespace shardcheck
