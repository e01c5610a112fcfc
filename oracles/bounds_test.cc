#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "oracles/oracles.h"
#include "spec/case_file.h"

namespace shardcheck {
namespace {

constexpr int kTerms = 8;
constexpr int kTrials = 100;

Array array_of(DType dtype, const std::vector<double>& values) {
  Array array(dtype, {std::ssize(values)});
  for (size_t i = 0; i < values.size(); ++i) array.set_real(i, values[i]);
  return array;
}

// Plays a target that rounds to the dtype, in whatever way it likes.
class Bounds : public testing::TestWithParam<DType> {
 protected:
  double rounded(double x) const { return array_of(GetParam(), {x}).real(0); }

  // Leaving a value unrounded stands for fused operations and excess precision.
  double maybe_rounded(double x) { return random_() % 4 == 0 ? x : rounded(x); }

  double sum_in_any_order(std::vector<double> terms) {
    while (terms.size() > 1) {
      std::shuffle(terms.begin(), terms.end(), random_);
      terms[0] = maybe_rounded(terms[0] + terms.back());
      terms.pop_back();
    }
    return terms[0];
  }

  std::vector<double> products(const Array& x, const Array& y) {
    std::vector<double> terms;
    for (int i = 0; i < kTerms; ++i) terms.push_back(maybe_rounded(x.real(i) * y.real(i)));
    return terms;
  }

  // Magnitudes from 1 to 2, times `scale`.
  Array draw(double scale, bool mixed_signs) {
    std::vector<double> values(kTerms);
    for (double& value : values) {
      value = scale * (1 + std::ldexp(static_cast<double>(random_() >> 12), -52));
      if (mixed_signs && random_() % 2 == 0) value = -value;
    }
    return array_of(GetParam(), values);
  }

  // A program on two vectors, a and b.
  static Case program(const std::string& ops, const char* unreduced = "") {
    return parse_cases(fmt::format("{{kind: program, mesh: x=4, program: [{3}], inputs: {{a: "
                                   "'{0}[{1}]{2}', b: '{0}[{1}]'}}}}",
                                   short_name(GetParam()), kTerms, unreduced, ops))
        .at(0);
  }

  static Reference reference(Case c, const Array& a, const Array& b) {
    c.values = {{"a", a}, {"b", b}};
    return evaluate(c).at("r");
  }

  static bool accepts(const Reference& reference, int64_t index, double got) {
    return reference.accepts(index, array_of(GetParam(), {got}), 0);
  }

  std::mt19937_64 random_{1};
};

const char* const kDot =
    "{op: dot_general, in: [a, b], out: r, dimension_numbers: [[[0], [0]], [[], []]]}";
const char* const kMulThenSum =
    "{op: mul, in: [a, b], out: c}, {op: reduce_sum, in: [c], out: r, axes: [0]}";
const char* const kConvolution =
    "{op: reshape, in: [a], out: c, new_sizes: [1, 4, 2]},"
    "{op: reshape, in: [b], out: d, new_sizes: [4, 2, 1]},"
    "{op: conv_general_dilated, in: [c, d], out: r, window_strides: [1], padding: VALID, "
    "dimension_numbers: [NWC, WIO, NWC]}";

TEST_P(Bounds, HoldForAnyOrderAndCatchADoubledOrDroppedTerm) {
  for (const char* ops : {kDot, kMulThenSum, kConvolution}) {
    const Case c = program(ops);
    for (int trial = 0; trial < kTrials; ++trial) {
      const Array a = draw(1, trial % 2 == 0);
      const Array b = draw(1, false);
      const Reference sum = reference(c, a, b);
      const std::vector<double> terms = products(a, b);
      const double total = sum_in_any_order(terms);
      ASSERT_TRUE(accepts(sum, 0, total)) << ops;
      const double term = *std::max_element(terms.begin(), terms.end());
      ASSERT_FALSE(accepts(sum, 0, total + term)) << ops;
      ASSERT_FALSE(accepts(sum, 0, total - term)) << ops;
    }
  }
}

TEST_P(Bounds, HoldWhereProductsUnderflow) {
  const double tiny = GetParam() == DType::F16   ? 0x1p-11
                      : GetParam() == DType::F64 ? 0x1p-512
                                                 : 0x1p-64;
  const Case c = program(kDot);
  for (int trial = 0; trial < kTrials; ++trial) {
    const Array a = draw(tiny, true);
    const Array b = draw(tiny, false);
    const Reference sum = reference(c, a, b);
    ASSERT_TRUE(accepts(sum, 0, sum_in_any_order(products(a, b))));
    if (GetParam() != DType::F16) {
      ASSERT_TRUE(accepts(sum, 0, 0)) << "every product may be flushed";
    }
  }
}

TEST_P(Bounds, CarryCancellationThroughAProgram) {
  const Case c = program(
      "{op: cumsum, in: [a], out: c, axis: 0}, {op: sub, in: [c, b], out: d},"
      "{op: dot_general, in: [d, d], out: r, dimension_numbers: [[[0], [0]], [[], []]]}");
  for (int trial = 0; trial < kTrials; ++trial) {
    const Array a = draw(1, true);
    const Array b = draw(1, true);
    std::vector<double> prefix;
    std::vector<double> squares;
    for (int i = 0; i < kTerms; ++i) {
      prefix.push_back(a.real(i));
      const double difference = maybe_rounded(sum_in_any_order(prefix) - b.real(i));
      squares.push_back(maybe_rounded(difference * difference));
    }
    ASSERT_TRUE(accepts(reference(c, a, b), 0, sum_in_any_order(squares)));
  }
}

TEST_P(Bounds, CoverTheSummandsOfAnUnreducedInput) {
  const Case c = program(kDot, "{U:x}");
  for (int trial = 0; trial < kTrials; ++trial) {
    const Array a = draw(1, true);
    const Array b = draw(1, true);
    std::vector<double> totals;
    std::vector<Array> parts;
    for (int part = 0; part < 4; ++part) {
      totals.push_back(rounded(sum_in_any_order(products(partial_sum(a, part, 4), b))));
      parts.push_back(array_of(GetParam(), {totals.back()}));
    }
    const Reference sum = reference(c, a, b);
    ASSERT_TRUE(accepts(sum, 0, sum_in_any_order(totals)));
    ASSERT_TRUE(check_partial_sums(sum, parts).wrong.empty());
  }
}

TEST_P(Bounds, VanishJustWhileIntegersFitTheSignificand) {
  const Case c = program("{op: reduce_sum, in: [a], out: r, axes: [0]}");
  const double eighth = std::ldexp(1, significand_bits(GetParam()) - 3);
  std::vector<double> values(kTerms, -eighth);
  values[0] = eighth - 1;
  const Array fits = array_of(GetParam(), values);
  EXPECT_TRUE(reference(c, fits, fits).bound.empty());
  values[0] = eighth + 1;
  const Array too_large = array_of(GetParam(), values);
  EXPECT_FALSE(reference(c, too_large, too_large).bound.empty());
}

INSTANTIATE_TEST_SUITE_P(Floats, Bounds,
                         testing::Values(DType::F16, DType::BF16, DType::F32, DType::F64));

TEST(Accepts, LevelsNanAndZerosButNothingElse) {
  const Reference reference{array_of(DType::F32, {NAN, 0.0, INFINITY, 1})};
  const Array right = array_of(DType::F32, {-NAN, -0.0, INFINITY, 1});
  const Array wrong = array_of(DType::F32, {INFINITY, NAN, -INFINITY, 1 + 0x1p-23});
  for (int i = 0; i < 4; ++i) {
    EXPECT_TRUE(reference.accepts(i, right, i));
    EXPECT_FALSE(reference.accepts(i, wrong, i));
  }
  EXPECT_FALSE(reference.accepts(3, array_of(DType::F64, {1}), 0));
}

TEST(Accepts, TakesNanOnlyWhereAnythingGoes) {
  const Reference reference{array_of(DType::F32, {1, 1}), {1e30, INFINITY}};
  EXPECT_FALSE(reference.accepts(0, array_of(DType::F32, {NAN}), 0));
  EXPECT_TRUE(reference.accepts(1, array_of(DType::F32, {NAN}), 0));
}

TEST(CheckPartialSums, FindsATotalThatIsOffByLessThanTheDtypeShows) {
  const Reference reference{array_of(DType::BF16, {256, 256})};
  const PartialSumCheck check = check_partial_sums(
      reference, {array_of(DType::BF16, {255, 256}), array_of(DType::BF16, {1, 1})});
  EXPECT_EQ(check.wrong, std::vector<int64_t>{1});
}

TEST(CheckPartialSums, WrapsIntegers) {
  const auto i8 = [](int64_t value) {
    Array array(DType::I8, {});
    array.set_integer(0, value);
    return array;
  };
  EXPECT_TRUE(check_partial_sums({i8(-56)}, {i8(100), i8(100)}).wrong.empty());
  const PartialSumCheck check = check_partial_sums({i8(3)}, {i8(1), i8(1)});
  EXPECT_EQ(check.total, i8(2));
  EXPECT_EQ(check.wrong, std::vector<int64_t>{0});
}

}  // namespace
}  // namespace shardcheck
