#include "spec/array.h"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "spec/errors.h"
#include "spec/runs.h"

namespace shardcheck {
namespace {

template <class T>
T load(const std::byte* bytes, int64_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void store(std::byte* bytes, int64_t index, T value) {
  std::memcpy(bytes + index * sizeof(T), &value, sizeof(T));
}

// Rounding to odd keeps a second rounding, to 16 bits, from landing on a false tie.
float round_to_odd(double value) {
  const auto rounded = static_cast<float>(value);
  if (!std::isfinite(rounded) || rounded == value) return rounded;
  const uint32_t toward_zero =
      std::bit_cast<uint32_t>(rounded) - (std::abs(rounded) > std::abs(value) ? 1 : 0);
  return std::bit_cast<float>(toward_zero | 1U);
}

std::string number_text(double value, DType dtype) {
  if (std::isnan(value)) return "nan";
  return significand_bits(dtype) > 24 ? fmt::format("{}", value)
                                      : fmt::format("{}", static_cast<float>(value));
}

}  // namespace

Array::Array() : shape_{0} {}

Array::Array(DType dtype, Dims shape)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      bytes_(new std::byte[size_ * byte_width(dtype)]()) {}

Array::Array(DType dtype, Dims shape, std::shared_ptr<std::byte[]> bytes)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      bytes_(std::move(bytes)) {}

std::span<std::byte> Array::mutable_bytes() {
  const std::span<const std::byte> old = bytes();
  if (bytes_.use_count() > 1) {
    std::shared_ptr<std::byte[]> own(new std::byte[old.size()]);
    std::copy(old.begin(), old.end(), own.get());
    bytes_ = std::move(own);
  }
  return {bytes_.get(), old.size()};
}

int64_t Array::integer(int64_t index) const {
  const std::byte* bytes = bytes_.get();
  switch (dtype_) {
    case DType::Bool:
    case DType::U8:
      return load<uint8_t>(bytes, index);
    case DType::U16:
      return load<uint16_t>(bytes, index);
    case DType::U32:
      return load<uint32_t>(bytes, index);
    case DType::I8:
      return load<int8_t>(bytes, index);
    case DType::I16:
      return load<int16_t>(bytes, index);
    case DType::I32:
      return load<int32_t>(bytes, index);
    default:
      SHARDCHECK_ASSERT(is_integer(dtype_));
      return load<int64_t>(bytes, index);
  }
}

double Array::real(int64_t index) const {
  const std::byte* bytes = bytes_.get();
  switch (dtype_) {
    case DType::F16:
      return static_cast<float>(std::bit_cast<Eigen::half>(load<uint16_t>(bytes, index)));
    case DType::BF16:
      return static_cast<float>(std::bit_cast<Eigen::bfloat16>(load<uint16_t>(bytes, index)));
    case DType::F32:
      return load<float>(bytes, index);
    case DType::F64:
      return load<double>(bytes, index);
    case DType::C64:
      return load<float>(bytes, 2 * index);
    case DType::C128:
      return load<double>(bytes, 2 * index);
    case DType::U64:
      return static_cast<double>(load<uint64_t>(bytes, index));
    default:
      return static_cast<double>(integer(index));
  }
}

double Array::imag(int64_t index) const {
  if (dtype_ == DType::C64) return load<float>(bytes_.get(), 2 * index + 1);
  return dtype_ == DType::C128 ? load<double>(bytes_.get(), 2 * index + 1) : 0;
}

void Array::set_integer(int64_t index, int64_t value) {
  if (is_float(dtype_) || is_complex(dtype_)) return set_real(index, static_cast<double>(value));
  std::byte* bytes = mutable_bytes().data();
  switch (byte_width(dtype_)) {
    case 1:
      return store<uint8_t>(bytes, index, dtype_ == DType::Bool ? value != 0 : value);
    case 2:
      return store<uint16_t>(bytes, index, value);
    case 4:
      return store<uint32_t>(bytes, index, value);
    default:
      return store(bytes, index, value);
  }
}

void Array::set_real(int64_t index, double real, double imag) {
  std::byte* bytes = mutable_bytes().data();
  switch (dtype_) {
    case DType::F16:
      return store(bytes, index, std::bit_cast<uint16_t>(Eigen::half(round_to_odd(real))));
    case DType::BF16:
      return store(bytes, index, std::bit_cast<uint16_t>(Eigen::bfloat16(round_to_odd(real))));
    case DType::F32:
      return store<float>(bytes, index, real);
    case DType::F64:
      return store(bytes, index, real);
    case DType::C64:
      store<float>(bytes, 2 * index, real);
      return store<float>(bytes, 2 * index + 1, imag);
    default:
      SHARDCHECK_ASSERT(dtype_ == DType::C128);
      store(bytes, 2 * index, real);
      return store(bytes, 2 * index + 1, imag);
  }
}

std::string Array::element_text(int64_t index) const {
  if (is_float(dtype_)) return number_text(real(index), dtype_);
  if (is_complex(dtype_)) {
    const std::string imaginary = number_text(imag(index), dtype_);
    return fmt::format("{}{}{}j", number_text(real(index), dtype_), imaginary[0] == '-' ? "" : "+",
                       imaginary);
  }
  return dtype_ == DType::U64 ? std::to_string(static_cast<uint64_t>(integer(index)))
                              : std::to_string(integer(index));
}

Array Array::slice(const Box& box) const {
  SHARDCHECK_ASSERT(box.size() == shape_.size());
  Dims sliced_shape = box_shape(box);
  if (sliced_shape == shape_) return *this;
  Array result(dtype_, std::move(sliced_shape));
  const int64_t width = byte_width(dtype_);
  for_each_run(shape_, box, [&](int64_t in_whole, int64_t in_box, int64_t count) {
    std::memcpy(result.bytes_.get() + in_box * width, bytes_.get() + in_whole * width,
                count * width);
  });
  return result;
}

bool Array::operator==(const Array& other) const {
  return dtype_ == other.dtype_ && shape_ == other.shape_ &&
         (size_ == 0 || std::memcmp(bytes_.get(), other.bytes_.get(), bytes().size()) == 0);
}

}  // namespace shardcheck
