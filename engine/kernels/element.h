#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "engine/kernels/kernel.h"
#include "spec/dtype.h"

// Kernels compute in one of four wide types, and convert as they load and store:
//   int64_t: bool and integers but u64    uint64_t: u64    double: floats    Complex
namespace shardcheck::kernels {

struct Complex {
  double real = 0;
  double imag = 0;
};

// Calls visit(T{}) with the type that a dtype is computed in.
template <class Visit>
void with_compute_type(DType dtype, const Visit& visit) {
  if (is_complex(dtype)) {
    visit(Complex{});
  } else if (is_float(dtype)) {
    visit(double{});
  } else if (dtype == DType::U64) {
    visit(uint64_t{});
  } else {
    visit(int64_t{});
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a template.
#define SHARDCHECK_ARITHMETIC_KERNEL(Kernel) \
  SHARDCHECK_KERNEL(Kernel<int64_t>);        \
  SHARDCHECK_KERNEL(Kernel<uint64_t>);       \
  SHARDCHECK_KERNEL(Kernel<double>);         \
  SHARDCHECK_KERNEL(Kernel<Complex>)
// NOLINTEND(bugprone-macro-parentheses)

template <class To, class From>
SHARDCHECK_HD To with_bits_of(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// A 16-bit IEEE float: f16 has 10 fraction bits, and bf16 has 7.
template <int kFractionBits>
struct Float16 {
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  static constexpr int kDroppedBits = 52 - kFractionBits;
  static constexpr uint64_t kInfinity = (0x7fff >> kFractionBits) << kFractionBits;
  static constexpr uint64_t kRebias = uint64_t{1023 - kBias} << 52;
  // The smallest subnormal, as the bits of a double.
  static constexpr uint64_t kUnitBits = uint64_t{1024 - kBias - kFractionBits} << 52;

  SHARDCHECK_HD static double widen(uint16_t bits) {
    const uint64_t magnitude = bits & 0x7fff;
    uint64_t wide = (magnitude << kDroppedBits) + kRebias;
    if (magnitude >= kInfinity) wide |= uint64_t{0x7ff} << 52;
    if (magnitude >> kFractionBits == 0) {
      wide = with_bits_of<uint64_t>(magnitude * with_bits_of<double>(kUnitBits));
    }
    return with_bits_of<double>(wide | static_cast<uint64_t>(bits >> 15) << 63);
  }

  // Rounds to nearest, ties to even.
  SHARDCHECK_HD static uint16_t narrow(double value) {
    const uint64_t bits = with_bits_of<uint64_t>(value);
    const uint64_t sign = bits >> 63 << 15;
    const uint64_t magnitude = bits << 1 >> 1;
    if (value != value) return sign | kInfinity | 1 << (kFractionBits - 1);
    if (magnitude < kRebias + (uint64_t{1} << 52)) {
      return sign | static_cast<uint64_t>(rint(fabs(value) / with_bits_of<double>(kUnitBits)));
    }
    const uint64_t half = (uint64_t{1} << (kDroppedBits - 1)) - 1 + (magnitude >> kDroppedBits & 1);
    const uint64_t rounded = (magnitude - kRebias + half) >> kDroppedBits;
    return sign | (rounded < kInfinity ? rounded : kInfinity);
  }
};

using F16 = Float16<10>;
using BF16 = Float16<7>;

// Elements in back-end memory.
struct Elements {
  std::byte* data = nullptr;
  DType dtype = DType::F32;

  template <class Stored>
  SHARDCHECK_HD Stored& at(int64_t index) const {
    return reinterpret_cast<Stored*>(data)[index];
  }

  // T is the dtype's compute type.
  template <class T>
  SHARDCHECK_HD T load(int64_t index) const {
    if constexpr (std::is_same_v<T, Complex>) {
      if (dtype == DType::C64) return {at<float>(2 * index), at<float>(2 * index + 1)};
      return {at<double>(2 * index), at<double>(2 * index + 1)};
    } else if constexpr (std::is_same_v<T, double>) {
      if (dtype == DType::F32) return at<float>(index);
      if (dtype == DType::F64) return at<double>(index);
      const uint16_t bits = at<uint16_t>(index);
      return dtype == DType::F16 ? F16::widen(bits) : BF16::widen(bits);
    } else if constexpr (std::is_same_v<T, uint64_t>) {
      return at<uint64_t>(index);
    } else {
      return load_integer(index);
    }
  }

  // For bool and integer dtypes. Wraps; any value but zero is true.
  SHARDCHECK_HD void store(int64_t index, int64_t value) const {
    switch (dtype) {
      case DType::Bool:
        at<uint8_t>(index) = value != 0;
        break;
      case DType::I8:
      case DType::U8:
        at<uint8_t>(index) = static_cast<uint8_t>(value);
        break;
      case DType::I16:
      case DType::U16:
        at<uint16_t>(index) = static_cast<uint16_t>(value);
        break;
      case DType::I32:
      case DType::U32:
        at<uint32_t>(index) = static_cast<uint32_t>(value);
        break;
      default:
        at<int64_t>(index) = value;
    }
  }

  SHARDCHECK_HD void store(int64_t index, uint64_t value) const {
    store(index, static_cast<int64_t>(value));
  }

  // For float dtypes.
  SHARDCHECK_HD void store(int64_t index, double value) const {
    if (dtype == DType::F32) {
      at<float>(index) = static_cast<float>(value);
    } else if (dtype == DType::F64) {
      at<double>(index) = value;
    } else {
      at<uint16_t>(index) = dtype == DType::F16 ? F16::narrow(value) : BF16::narrow(value);
    }
  }

  // For complex dtypes.
  SHARDCHECK_HD void store(int64_t index, Complex value) const {
    const Elements halves{data, dtype == DType::C64 ? DType::F32 : DType::F64};
    halves.store(2 * index, value.real);
    halves.store(2 * index + 1, value.imag);
  }

  // Bit for bit, from elements of the same dtype.
  SHARDCHECK_HD void copy(int64_t index, const Elements& from, int64_t from_index) const {
    switch (dtype) {
      case DType::Bool:
      case DType::I8:
      case DType::U8:
        return copy_word<uint8_t>(index, from, from_index);
      case DType::I16:
      case DType::U16:
      case DType::F16:
      case DType::BF16:
        return copy_word<uint16_t>(index, from, from_index);
      case DType::I32:
      case DType::U32:
      case DType::F32:
        return copy_word<uint32_t>(index, from, from_index);
      case DType::C128:
        copy_word<uint64_t>(2 * index, from, 2 * from_index);
        return copy_word<uint64_t>(2 * index + 1, from, 2 * from_index + 1);
      default:
        return copy_word<uint64_t>(index, from, from_index);
    }
  }

  // An index of any integer dtype. A u64 too large for int64_t saturates.
  SHARDCHECK_HD int64_t load_index(int64_t index) const {
    const int64_t value = load_integer(index);
    return dtype == DType::U64 && value < 0 ? INT64_MAX : value;
  }

 private:
  template <class Word>
  SHARDCHECK_HD void copy_word(int64_t index, const Elements& from, int64_t from_index) const {
    at<Word>(index) = from.at<Word>(from_index);
  }

  SHARDCHECK_HD int64_t load_integer(int64_t index) const {
    switch (dtype) {
      case DType::Bool:
      case DType::U8:
        return at<uint8_t>(index);
      case DType::I8:
        return at<int8_t>(index);
      case DType::I16:
        return at<int16_t>(index);
      case DType::U16:
        return at<uint16_t>(index);
      case DType::I32:
        return at<int32_t>(index);
      case DType::U32:
        return at<uint32_t>(index);
      default:
        return at<int64_t>(index);
    }
  }
};

}  // namespace shardcheck::kernels
