#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "spec/dtype.h"
#include "spec/shape.h"

namespace shardcheck {

// A dense row-major array in host memory. Copies share their bytes until one is written to.
class Array {
 public:
  // f32[0]
  Array();
  // Zeros.
  Array(DType dtype, Dims shape);
  // Adopts memory that nothing else will write to.
  Array(DType dtype, Dims shape, std::shared_ptr<std::byte[]> bytes);

  DType dtype() const { return dtype_; }
  const Dims& shape() const { return shape_; }
  int64_t size() const { return size_; }
  std::span<const std::byte> bytes() const {
    return {bytes_.get(), static_cast<size_t>(size_ * byte_width(dtype_))};
  }
  std::span<std::byte> mutable_bytes();

  // Elements by flat index. `integer` is for bool and integer dtypes; a u64 keeps its bits.
  int64_t integer(int64_t index) const;
  double real(int64_t index) const;
  double imag(int64_t index) const;
  // For any dtype: wraps into an integer, rounds to a float, and is `!= 0` for bool.
  void set_integer(int64_t index, int64_t value);
  // For float and complex dtypes: rounds to nearest.
  void set_real(int64_t index, double real, double imag = 0);

  // The shortest text that reads back as the element: 3, -0.1, nan, inf, 1+2j.
  std::string element_text(int64_t index) const;

  // A copy of the elements in a box.
  Array slice(const Box& box) const;

  // Bit for bit.
  bool operator==(const Array& other) const;

 private:
  DType dtype_ = DType::F32;
  Dims shape_;
  int64_t size_ = 0;
  std::shared_ptr<std::byte[]> bytes_;
};

// Summand `part` of `parts` that every target is given for an unreduced input. The summands are
// unequal and of mixed signs where the values allow, and add up to `whole` exactly in any order.
Array partial_sum(const Array& whole, int64_t part, int64_t parts);

}  // namespace shardcheck
