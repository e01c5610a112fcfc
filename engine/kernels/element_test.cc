#include "engine/kernels/element.h"

#include <gtest/gtest.h>

#include "engine/kernels/conversion.h"
#include "spec/array.h"

namespace shardcheck::kernels {
namespace {

// Array has conversions of its own to compare with.
template <class Format>
void expect_agrees_with_array(DType dtype) {
  Array array(dtype, {1});
  const Elements element{array.mutable_bytes().data(), dtype};
  for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
    element.at<uint16_t>(0) = bits;
    const double value = Format::widen(bits);
    ASSERT_EQ(std::isnan(value), std::isnan(array.real(0))) << bits;
    if (std::isnan(value)) continue;
    ASSERT_EQ(value, array.real(0)) << bits;
    ASSERT_EQ(Format::narrow(value), bits);
    const double next = Format::widen(bits + 1);
    if (!std::isfinite(value) || !std::isfinite(next)) continue;
    const double tie = (value + next) / 2;
    ASSERT_EQ(Format::narrow(tie), bits + bits % 2);
    ASSERT_EQ(Format::narrow(std::nextafter(tie, value)), bits);
    ASSERT_EQ(Format::narrow(std::nextafter(tie, next)), bits + 1);
  }
  EXPECT_TRUE(std::isnan(Format::widen(Format::narrow(NAN))));
  EXPECT_EQ(Format::widen(Format::narrow(-1e300)), -HUGE_VAL);
}

TEST(Elements, EveryF16RoundsToNearestEven) { expect_agrees_with_array<F16>(DType::F16); }
TEST(Elements, EveryBF16RoundsToNearestEven) { expect_agrees_with_array<BF16>(DType::BF16); }

TEST(Elements, FloatsSaturateIntoIntegers) {
  EXPECT_EQ(float_to_integer(-1.9, DType::I8), -1);
  EXPECT_EQ(float_to_integer(300, DType::I8), 127);
  EXPECT_EQ(float_to_integer(-5, DType::U16), 0);
  EXPECT_EQ(float_to_integer(NAN, DType::I32), 0);
  EXPECT_EQ(float_to_integer(0x1p63, DType::I64), INT64_MAX);
  EXPECT_EQ(float_to_integer(0x1p63, DType::U64), INT64_MIN);
  EXPECT_EQ(float_to_integer(HUGE_VAL, DType::U64), -1);
}

}  // namespace
}  // namespace shardcheck::kernels
