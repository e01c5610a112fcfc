#include <gtest/gtest.h>

#include "oracles/programs_test.h"

namespace shardcheck {
namespace {

// The gradient r with respect to `in` of the body's y.
std::string gradient(const std::vector<Given>& given, const std::string& body,
                     const char* in = "a") {
  return result(given,
                fmt::format("{{op: grad, in: [{}], out: r, body: [{}], results: [y]}}", in, body));
}

TEST(Grad, FollowsProductsAndMoves) {
  EXPECT_EQ(gradient({{"f32[3]", "1, 2, 3"}}, "{op: mul, in: [a, a], out: y}"), "2 4 6");
  EXPECT_EQ(
      gradient({{"f32[2]", "1, 2"}, {"f32[2,3]", "1, 2, 3, 4, 5, 6"}},
               "{op: dot_general, in: [a, b], out: y, dimension_numbers: [[[0], [0]], [[], []]]}"),
      "6 15");
  EXPECT_EQ(gradient({{"f32[3]", "3, 1, 2"}, {"f32[3]", "10, 20, 30"}},
                     "{op: sort, in: [a], out: s, dimension: 0, is_stable: true, num_keys: 1},"
                     "{op: mul, in: [s, b], out: y}"),
            "30 10 20");
}

TEST(Grad, TakesOuterValuesAsConstants) {
  EXPECT_EQ(
      result({{"f32[2]", "3, 5"}},
             "{op: neg, in: [a], out: n},"
             "{op: grad, in: [a], out: r, body: [{op: mul, in: [a, n], out: y}], results: [y]}"),
      "-3 -5");
  EXPECT_EQ(gradient({{"f32[2]", "3, 5"}, {"f32[2]", "1, 1"}}, "{op: neg, in: [b], out: y}"),
            "0 0");
}

TEST(Grad, IsFreeOnlyWhereATieMatters) {
  EXPECT_EQ(gradient({{"f32[3]", "-1, 0, 2"}}, "{op: abs, in: [a], out: y}"), "-1 ? 1");
  EXPECT_EQ(gradient({{"f32[3]", "5, 1, 5"}}, "{op: reduce_max, in: [a], out: y, axes: [0]}"),
            "? 0 ?");
  EXPECT_EQ(gradient({{"f32[1]", "5"}}, "{op: max, in: [a, a], out: y}"), "~1");
  EXPECT_EQ(gradient({{"f32[3]", "0, 1, 2"}, {"f32[]", "1"}, {"f32[]", "9"}},
                     "{op: clamp, in: [b, a, c], out: y}"),
            "0 ? 1");
}

TEST(Grad, IsExactOnlyIfTheBackwardPassIs) {
  const std::string body = "{op: mul, in: [a, b], out: y}";
  EXPECT_EQ(gradient({{"bf16[]", "1"}, {"bf16[2]", "100, -99"}}, body), "1");
  EXPECT_EQ(gradient({{"bf16[]", "1"}, {"bf16[2]", "200, -199"}}, body), "~1");
  EXPECT_EQ(gradient({{"f32[2]", "1, 2"}, {"f32[2]", "0.5, 2"}}, body), "~0.5 2");
  EXPECT_EQ(gradient({{"f32[2]", "1, 2"}, {"f32[2]", "inf, 2"}}, body), "? ?");
}

TEST(Grad, Nests) {
  EXPECT_EQ(gradient({{"f32[3]", "0, 2, 3"}},
                     "{op: grad, in: [a], out: y, results: [c], body: ["
                     "{op: mul, in: [a, a], out: s}, {op: mul, in: [s, a], out: c}]}"),
            "0 12 18");
  // The inner gradient is 0 at 0, but moves.
  EXPECT_EQ(
      gradient({{"f32[1]", "0"}},
               "{op: grad, in: [a], out: y, results: [s], body: [{op: mul, in: [a, a], out: s}]}"),
      "2");
}

TEST(Scan, CarriesAndStacks) {
  const std::vector<Given> given{{"f32[]", "1"}, {"f32[3]", "2, 3, 4"}};
  const auto scan = [](const char* out) {
    return fmt::format(
        "{{op: scan, in: [a, b], out: {}, num_carry: 1, results: [p, a], "
        "body: [{{op: mul, in: [a, b], out: p}}]}}",
        out);
  };
  EXPECT_EQ(result(given, scan("[r, s]")), "24");
  EXPECT_EQ(result(given, scan("[s, r]")), "1 2 6");
  EXPECT_EQ(gradient(given, scan("[y, s]"), "b"), "12 8 6");
}

std::string mapped(const std::string& body, const char* in_spec = "P('x')",
                   const char* check_vma = "true") {
  return result(
      {{"f32[4]", "1, 2, 3, 4"}},
      fmt::format(R"x({{op: shard_map, in: [a], out: r, in_specs: ["{}"], out_specs: ["P('x')"],
                                 check_vma: {}, body: [{}], results: [m]}})x",
                  in_spec, check_vma, body));
}

TEST(ShardMap, RunsCollectives) {
  const auto collective = [](const char* op) {
    return mapped(fmt::format("{{op: {}, in: [a], out: m, axis_name: x}}", op));
  };
  EXPECT_EQ(collective("psum"), "4 6 4 6");
  EXPECT_EQ(collective("all_gather, axis: 1"), "1 3 2 4 1 3 2 4");
  EXPECT_EQ(collective("psum_scatter, scatter_dimension: 0, tiled: true"), "4 6");
  EXPECT_EQ(collective("all_to_all, split_axis: 0, concat_axis: 0"), "1 3 2 4");
  EXPECT_EQ(collective("ppermute, perm: [[0, 1]]"), "0 0 1 2");
}

TEST(ShardMap, CountsAValueThatDoesNotVaryOnceOnlyWithCheckVma) {
  const std::string grad =
      "{op: grad, in: [a], out: m, results: [y], "
      "body: [{op: psum, in: [a], out: y, axis_name: x}]}";
  EXPECT_EQ(mapped(grad), "1 1 1 1");
  EXPECT_EQ(mapped(grad, "P('x')", "false"), "2 2 2 2");
  EXPECT_EQ(mapped(grad, "P()"), "2 2 2 2 2 2 2 2");
}

TEST(ShardMap, LeavesABrokenPromiseFree) {
  EXPECT_EQ(result({{"f32[4]", "1, 2, 1, 4"}},
                   R"x({op: shard_map, in: [a], out: r, in_specs: ["P('x')"], out_specs: ["P()"],
                        check_vma: false, body: [], results: [a]})x"),
            "1 ?");
}

Reference transform(const Given& given, const char* type, const char* lengths) {
  return evaluate(
             program({given},
                     fmt::format("{{op: fft, in: [a], out: r, fft_type: {}, fft_lengths: [{}]}}",
                                 type, lengths)))
      .at("r");
}

bool accepts(const Reference& reference, int64_t index, double real, double imag = 0) {
  Array got(reference.value.dtype(), {});
  got.set_real(0, real, imag);
  return reference.accepts(index, got, 0);
}

TEST(Fft, TellsASinglePrecisionRootFromADoubleOne) {
  const Reference reference = transform({"c128[3]", "0, 1, 0"}, "FFT", "3");
  EXPECT_TRUE(accepts(reference, 1, -0.5, -std::sqrt(0.75)));
  EXPECT_FALSE(accepts(reference, 1, -0.5, -std::sqrt(0.75F)));
}

TEST(Fft, InvertsAHalfSpectrumWithoutItsImpossibleParts) {
  const Reference half = transform({"f64[4]", "1, 2, 3, 4"}, "RFFT", "4");
  EXPECT_TRUE(accepts(half, 0, 10) && accepts(half, 1, -2, 2) && accepts(half, 2, -2));
  const Reference whole = transform({"c128[3]", "10+7j, -2+2j, -2+5j"}, "IRFFT", "4");
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(accepts(whole, i, i + 1)) << i;
}

}  // namespace
}  // namespace shardcheck
