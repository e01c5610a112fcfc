#include "spec/dtype.h"

#include <array>

#include "spec/errors.h"

namespace shardcheck {
namespace {

constexpr std::array<std::string_view, 15> kShortNames = {"bool", "i8",  "i16", "i32", "i64",
                                                          "u8",   "u16", "u32", "u64", "f16",
                                                          "bf16", "f32", "f64", "c64", "c128"};

constexpr std::array<std::string_view, kShortNames.size()> kLongNames = {
    "bool",   "int8",    "int16",    "int32",   "int64",   "uint8",     "uint16",    "uint32",
    "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

constexpr auto kAll = [] {
  std::array<DType, kShortNames.size()> all{};
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<DType>(i);
  return all;
}();

}  // namespace

int significand_bits(DType t) {
  SHARDCHECK_ASSERT(is_float(t) || is_complex(t));
  if (t == DType::F16) return 11;
  if (t == DType::BF16) return 8;
  return t == DType::F32 || t == DType::C64 ? 24 : 53;
}

std::span<const DType> all_dtypes() { return kAll; }

std::string_view short_name(DType t) { return kShortNames[static_cast<size_t>(t)]; }

std::string_view long_name(DType t) { return kLongNames[static_cast<size_t>(t)]; }

DType parse_dtype(std::string_view name) {
  for (const DType t : kAll) {
    if (name == short_name(t) || name == long_name(t)) return t;
  }
  unknown_name("dtype", name, name.size() > 4 ? kLongNames : kShortNames);
}

}  // namespace shardcheck
