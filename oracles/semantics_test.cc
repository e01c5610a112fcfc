#include <gtest/gtest.h>

#include <cmath>

#include "oracles/programs_test.h"

namespace shardcheck {
namespace {

// One op on all the inputs.
std::string one_op(const std::vector<Given>& given, const std::string& op, const char* out = "r") {
  std::string names;
  for (size_t i = 0; i < given.size(); ++i) names += fmt::format("{:c}, ", 'a' + i);
  return result(given, fmt::format("{{op: {}, in: [{}], out: {}}}", op, names, out));
}

TEST(Integers, Wrap) {
  EXPECT_EQ(one_op({{"i8[2]", "100, -128"}, {"i8[]", "-2"}}, "mul"), "56 0");
  EXPECT_EQ(one_op({{"i8[2]", "-128, -3"}}, "abs"), "-128 3");
  EXPECT_EQ(one_op({{"u8[2]", "1, 0"}}, "neg"), "255 0");
  EXPECT_EQ(one_op({{"i32[2]", "-1, 257"}}, "convert_element_type, new_dtype: u8"), "255 1");
}

TEST(Integers, CompareInAllTheirBits) {
  EXPECT_EQ(one_op({{"u64[2]", "9223372036854775807, 1"}, {"u64[]", "9223372036854775808"}}, "lt"),
            "1 1");
  EXPECT_EQ(one_op({{"i64[2]", "9007199254740992, 9007199254740993"}},
                   "argmax, axis: 0, index_dtype: i32"),
            "1");
}

TEST(Convert, SaturatesAndTakesNanToZero) {
  const Given x{"f32[5]", "-1.9, 300, -inf, nan, 0.5"};
  EXPECT_EQ(one_op({x}, "convert_element_type, new_dtype: i8"), "-1 127 -128 0 0");
  EXPECT_EQ(one_op({x}, "convert_element_type, new_dtype: u8"), "0 255 0 0 0");
  EXPECT_EQ(one_op({x}, "convert_element_type, new_dtype: bool"), "1 1 1 1 1");
}

TEST(Convert, MayBeSkippedWhereItRounds) {
  const Case c = program({{"f32[3]", "257, 1024, 1e38"}},
                         "{op: convert_element_type, in: [a], out: b, new_dtype: bf16},"
                         "{op: convert_element_type, in: [b], out: r, new_dtype: f32}");
  const Reference reference = evaluate(c).at("r");
  EXPECT_EQ(reference.value.real(0), 256);
  EXPECT_EQ(reference.bound[1], 0);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(reference.accepts(i, c.values.at("a"), i));
}

TEST(Nan, WinsExtremaAndSortsLast) {
  const Given x{"f32[4]", "1, nan, inf, nan"};
  EXPECT_EQ(one_op({x, {"f32[]", "2"}}, "min"), "1 nan 2 nan");
  EXPECT_EQ(one_op({{"f32[]", "2"}, x, {"f32[]", "3"}}, "clamp"), "2 nan 3 nan");
  EXPECT_EQ(one_op({x}, "cummax, axis: 0"), "1 nan nan nan");
  EXPECT_EQ(one_op({x}, "argmax, axis: 0, index_dtype: i32"), "1");
  EXPECT_EQ(one_op({x}, "sort, dimension: 0, is_stable: true, num_keys: 1"), "1 inf nan nan");
  EXPECT_EQ(one_op({x}, "top_k, k: 2", "[r, i]"), "? ?");
}

TEST(TopK, PutsTheLowerIndexFirstUnlessZerosTie) {
  EXPECT_EQ(one_op({{"f32[5]", "0, 7, 9, 7, -0.0"}}, "top_k, k: 4", "[v, r]"), "2 1 3 ?");
  EXPECT_EQ(one_op({{"i32[5]", "0, 7, 9, 7, 0"}}, "top_k, k: 4", "[v, r]"), "2 1 3 0");
}

TEST(Complex, MultipliesAndSums) {
  const Given x{"c64[2]", "1+2j, 3-1j"};
  EXPECT_EQ(one_op({x, x}, "mul"), "-3+4j 8-6j");
  EXPECT_EQ(one_op({x, x}, "dot_general, dimension_numbers: [[[0], [0]], [[], []]]"), "5-2j");
}

TEST(Bool, DotIsAnOrOfAnds) {
  EXPECT_EQ(one_op({{"bool[2,2]", "1, 1, 0, 0"}, {"bool[2]", "1, 1"}},
                   "dot_general, dimension_numbers: [[[1], [0]], [[], []]]"),
            "1 0");
}

TEST(Full, IsExactWhereTheDtypeHoldsTheValue) {
  EXPECT_EQ(one_op({}, "full, shape: [2], dtype: f32, fill_value: 0.5"), "0.5 0.5");
  EXPECT_EQ(one_op({}, "full, shape: [], dtype: f32, fill_value: 0.1"), "~0.1");
  EXPECT_EQ(one_op({}, "full, shape: [], dtype: i8, fill_value: -128"), "-128");
}

TEST(SelectAndScatterAdd, SendsEachWindowToItsFirstWinner) {
  const std::string op =
      "select_and_scatter_add, window_dimensions: [2], window_strides: [1], padding: VALID, "
      "select: ";
  const Given source{"f32[3]", "1, 10, 100"};
  EXPECT_EQ(one_op({source, {"f32[4]", "1, 5, 5, 2"}}, op + "ge"), "0 11 100 0");
  EXPECT_EQ(one_op({source, {"f32[4]", "1, 5, 5, 2"}}, op + "le"), "1 10 0 100");
  EXPECT_EQ(one_op({source, {"f32[4]", "nan, 5, 6, 2"}}, op + "ge"), "? ? 110 0");
}

TEST(Free, WhereScatterWindowsOverlap) {
  EXPECT_EQ(one_op({{"i32[3]", "1, 2, 3"}, {"i32[4,1]", "0, 2, 2, 3"}, {"i32[4]", "5, 6, 7, 8"}},
                   "scatter, mode: drop, dimension_numbers: {update_window_dims: [], "
                   "inserted_window_dims: [0], scatter_dims_to_operand_dims: [0]}"),
            "5 2 ?");
}

TEST(Free, WhereTheSelectorIsOutOfRange) {
  EXPECT_EQ(
      one_op({{"i32[3]", "-1, 1, 2"}, {"i8[3]", "1, 2, 3"}, {"i8[3]", "4, 5, 6"}}, "select_n"),
      "? 5 ?");
}

TEST(Free, WhereOverflowDependsOnOrder) {
  EXPECT_EQ(one_op({{"f16[2,3]", "60000, 60000, -60000, inf, 1, 2"}}, "reduce_sum, axes: [1]"),
            "? inf");
}

TEST(Free, WhereInfinityMayMeetTheZerosOfAConvolution) {
  const std::string conv =
      "conv_general_dilated, window_strides: [1], dimension_numbers: [NWC, WIO, NWC], ";
  EXPECT_EQ(one_op({{"f32[1,2,1]", "1, 2"}, {"f32[2,1,1]", "inf, 1"}}, conv + "padding: [[1, 0]]"),
            "? inf");
  EXPECT_EQ(one_op({{"f32[1,5,1]", "1, inf, 3, 4, 5"}, {"f32[2,1,1]", "1, 1"}},
                   conv + "padding: VALID, rhs_dilation: [2]"),
            "? ? 8");
  EXPECT_EQ(one_op({{"f32[1,3,1]", "inf, 3, 4"}, {"f32[2,1,1]", "1, 1"}}, conv + "padding: VALID"),
            "inf 7");
  EXPECT_EQ(one_op({{"f32[2,1,1]", "3, 4"}, {"f32[1,1,4]", "inf, 1, 2, 3"}},
                   conv + "padding: VALID, batch_group_count: 2"),
            "? 3 ? 12");
}

TEST(Free, WhereZeroMeetsAFreeFactor) {
  EXPECT_EQ(result({{"i32[2]", "0, 5"}, {"f32[2]", "1, 2"}, {"f32[2]", "3, 0"}},
                   "{op: select_n, in: [a, b], out: d}, {op: dot_general, in: [c, d], out: r, "
                   "dimension_numbers: [[[0], [0]], [[], []]]}"),
            "?");
}

TEST(Free, WhereADenormalDecides) {
  EXPECT_EQ(one_op({{"f32[]", "0"}, {"f32[2]", "1e-40, 1e-30"}}, "lt"), "? 1");
}

TEST(Denormals, MayComeOutOfASortInAnyOrder) {
  const Case c = program({{"f32[2]", "1e-38, -1e-38"}},
                         "{op: sort, in: [a], out: r, dimension: 0, is_stable: true, num_keys: 1}");
  EXPECT_TRUE(evaluate(c).at("r").accepts(0, c.values.at("a"), 0));
}

TEST(Denormals, MayAriseBetweenThePartsOfAComplexFactor) {
  const Case c =
      program({{"c64[]", "3e-38+2e-38j"}, {"c64[]", "1e37+0j"}}, "{op: mul, in: [a, b], out: r}");
  EXPECT_GT(evaluate(c).at("r").bound.at(0), 0.1);
}

// b is about 1, 1, 2.5 and 7, each with an error.
std::string after_rounding(const std::string& ops) {
  return result({{"f32[4,2]", "0.25, 0.75, 0.5, 0.5, 1.25, 1.25, 3.5, 3.5"}},
                "{op: reduce_sum, in: [a], out: b, axes: [1]},"
                "{op: iota, in: [], out: count, dtype: f32, size: 4},"
                "{op: convert_element_type, in: [b], out: index, new_dtype: i32}," +
                    ops);
}

TEST(Free, OnlyWhereAChoiceHangsOnRounding) {
  EXPECT_EQ(after_rounding("{op: lt, in: [count, b], out: r}"), "1 ? 1 1");
  EXPECT_EQ(after_rounding("{op: neg, in: [index], out: r}"), "? ? -2 ?");
  EXPECT_EQ(after_rounding("{op: min, in: [count, b], out: r}"), "0 ~1 2 3");
  EXPECT_EQ(after_rounding("{op: argmax, in: [b], out: r, axis: 0, index_dtype: i32}"), "3");
  EXPECT_EQ(
      after_rounding(
          "{op: neg, in: [b], out: c}, {op: argmax, in: [c], out: r, axis: 0, index_dtype: i32}"),
      "?");
  EXPECT_EQ(
      after_rounding(
          "{op: sort, in: [b, count], out: [k, r], dimension: 0, is_stable: true, num_keys: 1}"),
      "? ? 2 3");
  EXPECT_EQ(after_rounding("{op: top_k, in: [b], out: [v, r], k: 3}"), "3 2 ?");
  EXPECT_EQ(
      after_rounding(
          "{op: reshape, in: [index], out: i, new_sizes: [4, 1]},"
          "{op: gather, in: [count, i], out: r, slice_sizes: [1], mode: clip, dimension_numbers: "
          "{offset_dims: [], collapsed_slice_dims: [0], start_index_map: [0]}}"),
      "? ? 2 ?");
}

TEST(PartialSums, CountByTheirSummands) {
  // The total is 1, but the devices hold 100 and -99, and doubling those passes bf16's 256 in all.
  const std::vector<Given> given = {{"bf16[2@x]", "100, -99"}};
  const std::string sum = "{op: reduce_sum, in: [a], out: b, axes: [0], out_sharding: ";
  const std::string twice = "}, {op: add, in: [b, b], out: r}";
  EXPECT_EQ(result(given, sum + "\"P(unreduced={'x'})\"" + twice), "~2");
  EXPECT_EQ(result({{"bf16[2@x]", "10, -9"}}, sum + "\"P(unreduced={'x'})\"" + twice), "2");
}

TEST(PartialSums, ThatWrappedCannotBeWidened) {
  EXPECT_EQ(result({{"i8[2,4@x]", "100, 100, -100, -99, 1, 2, 3, 4"}},
                   "{op: reduce_sum, in: [a], out: b, axes: [1], out_sharding: \"P(None, "
                   "unreduced={'x'})\"},"
                   "{op: convert_element_type, in: [b], out: r, new_dtype: i32}"),
            "? 10");
}

TEST(Placement, SharesTheInputsBytes) {
  const Case c = program({{"f32[2]{U:x}", "1, 2"}},
                         "{op: reshard, in: [a], out: b, out_sharding: P()},"
                         "{op: sharding_constraint, in: [b], out: r, sharding: P()}");
  const Reference reference = evaluate(c).at("r");
  EXPECT_EQ(reference.value.bytes().data(), c.values.at("a").bytes().data());
  EXPECT_TRUE(reference.bound.empty());
}

}  // namespace
}  // namespace shardcheck
