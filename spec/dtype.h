#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace shardcheck {

enum class DType : uint8_t {
  Bool,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  C64,
  C128
};

constexpr bool is_signed(DType t) { return t >= DType::I8 && t <= DType::I64; }
constexpr bool is_unsigned(DType t) { return t >= DType::U8 && t <= DType::U64; }
constexpr bool is_integer(DType t) { return is_signed(t) || is_unsigned(t); }
constexpr bool is_float(DType t) { return t >= DType::F16 && t <= DType::F64; }
constexpr bool is_complex(DType t) { return t >= DType::C64; }

constexpr int64_t byte_width(DType t) {
  switch (t) {
    case DType::Bool:
    case DType::I8:
    case DType::U8:
      return 1;
    case DType::I16:
    case DType::U16:
    case DType::F16:
    case DType::BF16:
      return 2;
    case DType::I32:
    case DType::U32:
    case DType::F32:
      return 4;
    case DType::C128:
      return 16;
    default:
      return 8;
  }
}

// Every integer of magnitude up to 2^bits is exact in a float or complex dtype: 24 for f32 and c64.
int significand_bits(DType t);

std::span<const DType> all_dtypes();
std::string_view short_name(DType t);  // "f32"
std::string_view long_name(DType t);   // "float32"
DType parse_dtype(std::string_view name);

}  // namespace shardcheck
