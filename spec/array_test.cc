#include "spec/array.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <set>

namespace shardcheck {
namespace {

Array counting(DType dtype, Dims shape, int64_t first = 0) {
  Array array(dtype, std::move(shape));
  for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, first + i);
  return array;
}

TEST(Array, WritingToACopyLeavesTheOriginal) {
  const Array original = counting(DType::I32, {3});
  Array copy = original;
  copy.set_integer(1, 9);
  EXPECT_EQ(original.integer(1), 1);
  EXPECT_EQ(copy.integer(1), 9);
}

TEST(Array, SliceTakesABox) {
  const Array sliced = counting(DType::I16, {3, 2, 4}).slice({{1, 3}, {0, 2}, {1, 2}});
  ASSERT_EQ(sliced.shape(), (Dims{2, 2, 1}));
  EXPECT_EQ((Dims{sliced.integer(0), sliced.integer(1), sliced.integer(2), sliced.integer(3)}),
            (Dims{9, 13, 17, 21}));
}

TEST(Array, HalvesAreRoundedOnce) {
  Array array(DType::BF16, {1});
  // Through an f32, this would first round to the tie between 1 and its successor, and then to 1.
  array.set_real(0, 1 + 0x1p-8 + 0x1p-40);
  EXPECT_EQ(array.real(0), 1 + 0x1p-7);
}

TEST(PartialSum, SummandsAddUpWithoutWrapping) {
  for (const DType dtype : all_dtypes()) {
    const Array whole = counting(dtype, {256}, is_unsigned(dtype) ? 0 : -128);
    for (const int64_t parts : {2, 3, 8}) {
      std::vector<double> totals(whole.size());
      for (int64_t part = 0; part < parts; ++part) {
        const Array summand = partial_sum(whole, part, parts);
        for (int64_t i = 0; i < whole.size(); ++i) totals[i] += summand.real(i);
      }
      for (int64_t i = 0; i < whole.size(); ++i)
        ASSERT_EQ(totals[i], whole.real(i)) << short_name(dtype) << " in " << parts;
    }
  }
}

TEST(PartialSum, SummandsAreUnequalAndOfMixedSigns) {
  const Array whole = counting(DType::F32, {}, 8);
  std::set<double> summands;
  for (int64_t part = 0; part < 4; ++part) summands.insert(partial_sum(whole, part, 4).real(0));
  EXPECT_EQ(summands, (std::set<double>{-2, 1, 3, 6}));
}

TEST(PartialSum, RealsAndInfinitiesSplitExactly) {
  for (const double value : {0.1, 3e38, std::numeric_limits<double>::infinity()}) {
    Array whole(DType::F32, {});
    whole.set_real(0, value);
    EXPECT_EQ(partial_sum(whole, 0, 2).real(0) + partial_sum(whole, 1, 2).real(0), whole.real(0));
  }
}

}  // namespace
}  // namespace shardcheck
