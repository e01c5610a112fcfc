#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "engine/rules/typing.h"
#include "generators/features.h"
#include "generators/generate.h"
#include "spec/case_file.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

using Fails = std::function<bool(const Case&)>;

Case shrunk(Case c, const Fails& fails) {
  const auto take = [&](const Case& smaller) {
    if (!fails(smaller)) return false;
    c = smaller;
    return true;
  };
  while (offer_smaller(Case(c), take)) {
  }
  c.name.clear();
  return c;
}

// A planted fault, which shows in accepted cases with all these features.
Fails has_features(const std::vector<std::string>& wanted) {
  return [=](const Case& c) {
    const Typing typing = type_case(c);
    const std::vector<std::string> features = case_features(c, typing);
    const auto is_present = [&](const std::string& feature) {
      return std::binary_search(features.begin(), features.end(), feature);
    };
    return !typing.refusal && std::all_of(wanted.begin(), wanted.end(), is_present);
  };
}

std::vector<Case> first_failures(const GeneratorOptions& options, const Fails& fails,
                                 size_t count) {
  std::vector<Case> found;
  for (int block = 0; block < 500 && found.size() < count; ++block) {
    const std::vector<Case> cases = generate_block(options, 7, block);
    const auto failure = std::find_if(cases.begin(), cases.end(), fails);
    if (failure != cases.end()) found.push_back(*failure);
  }
  EXPECT_EQ(found.size(), count);
  return found;
}

int64_t input_elements(const Case& c) {
  int64_t count = 0;
  for (const auto& [name, values] : c.values) count += values.size();
  return count;
}

Case parsed(std::string_view text) {
  Case c = parse_cases(text).at(0);
  c.name.clear();
  return c;
}

class PlantedFault : public testing::TestWithParam<const char*> {};

TEST_P(PlantedFault, MostlyShrinksToOneTinyOpOnTwoDevices) {
  const Fails fails = has_features({GetParam()});
  int tiny = 0;
  std::string others;
  for (const Case& found : first_failures({.kinds = {CaseKind::Program}}, fails, 20)) {
    const Case c = shrunk(found, fails);
    // Over an auto axis, a second op may be what shards the first one's result.
    const size_t most_ops = c.as<ProgramCase>().mesh.axes()[0].type == AxisType::Auto ? 2 : 1;
    const bool is_tiny = case_program(c).size() <= most_ops &&
                         c.as<ProgramCase>().mesh.size() == 2 && input_elements(c) <= 16;
    tiny += is_tiny ? 1 : 0;
    if (!is_tiny) others += case_to_yaml(c) + "\n";
  }
  EXPECT_GE(tiny, 16) << others;
}

INSTANTIATE_TEST_SUITE_P(
    Shrink, PlantedFault,
    testing::Values("pad:sharded+negative-low", "dynamic_slice:sharded+out-of-range",
                    "dynamic_update_slice:sharded+partial", "conv_general_dilated:sharded+stride",
                    "conv_general_dilated:sharded+feature-groups",
                    "reduce_window:sharded+base-dilation", "select_and_scatter_add:sharded+window",
                    "gather:sharded+out-of-range", "scatter_add:sharded+batching",
                    "dot_general:sharded+contracting", "reshape:sharded+split",
                    "concatenate:sharded+joined", "split:sharded+cut", "slice:sharded+stride",
                    "sort:sharded+along", "reshard:moves-axis",
                    "broadcast_in_dim:sharded+new-dim"));

TEST(Shrink, TakesEverythingDownTogether) {
  const Case c = parsed(R"(
    {kind: program, mesh: "data=4:auto, model=2:auto", devices: [7, 1, 2, 3, 4, 5, 6, 0],
     inputs: {w: "bf16[6@model,16@data]", s: "i64[]", z: "i64[]"}, values: {s: [40], z: [1]},
     program: [{op: transpose, in: [w], out: wt, permutation: [1, 0]},
               {op: dynamic_slice, in: [wt, s, z], out: cut, slice_sizes: [8, 2]},
               {op: neg, in: [cut], out: last}]})");
  EXPECT_EQ(case_to_yaml(shrunk(c, has_features({"dynamic_slice:sharded+out-of-range"}))),
            case_to_yaml(parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[2@x]", b: "i32[]"}, values: {a: [1, 2], b: [1]},
     program: [{op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [2]}]})")));
}

TEST(Shrink, LeavesAConvolutionTwoGroupsAndTheUsualLayouts) {
  const Case c = parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[6,2,8@x,3]", b: "f32[12,3,1,2]"},
     program: [{op: conv_general_dilated, in: [a, b], out: r, window_strides: [1, 1], padding: SAME,
                dimension_numbers: [CHWN, OWIH, CHWN], feature_group_count: 6}]})");
  const Fails fails =
      has_features({"conv_general_dilated:feature-groups", "conv_general_dilated:sharded-spatial"});
  EXPECT_EQ(case_to_yaml(shrunk(c, fails)), case_to_yaml(parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[1,2@x,2]", b: "f32[1,1,2]"},
     values: {a: [1, 2, 3, 4], b: [5, 6]},
     program: [{op: conv_general_dilated, in: [a, b], out: t0, window_strides: [1], padding: VALID,
                dimension_numbers: [NWC, WIO, NWC], feature_group_count: 2}]})")));
}

size_t op_count(const Case& c) {
  size_t count = 0;
  for_each_op(case_program(c), [&](const Op&) { ++count; });
  return count;
}

class FaultWithBodies : public testing::TestWithParam<std::vector<std::string>> {};

TEST_P(FaultWithBodies, MostlyShrinksToTheOpsThatItNeeds) {
  const Fails fails = has_features(GetParam());
  size_t needed = GetParam().size();
  if (GetParam()[0] == "op:all_to_all") ++needed;  // its shard_map
  int tiny = 0;
  std::string others;
  for (const Case& found :
       first_failures({.ops = {"grad", "vmap", "scan", "shard_map"}}, fails, 6)) {
    const Case c = shrunk(found, fails);
    const bool is_tiny =
        op_count(c) == needed && c.as<ProgramCase>().mesh.size() <= 2 && input_elements(c) <= 16;
    tiny += is_tiny ? 1 : 0;
    if (!is_tiny) others += case_to_yaml(c) + "\n";
  }
  EXPECT_GE(tiny, 5) << others;
}

using Names = std::vector<std::string>;
INSTANTIATE_TEST_SUITE_P(Shrink, FaultWithBodies,
                         testing::Values(Names{"op:grad", "op:gather"}, Names{"scan:carry"},
                                         Names{"op:all_to_all"}, Names{"op:vmap", "op:shard_map"},
                                         Names{"op:pad"}));

TEST(Shrink, KeepsTheOneValueThatMatters) {
  const Case c = parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[4@x]"}, values: {a: [0.5, -7, .nan, 9]}, program: [{op: neg, in: [a], out: t0}]})");
  const Fails fails = [](const Case& candidate) {
    const Array& a = candidate.values.at("a");
    return a.size() == 4 && std::isnan(a.real(2));
  };
  const Array a = shrunk(c, fails).values.at("a");
  EXPECT_THAT((std::vector{a.real(0), a.real(1), a.real(3)}), testing::ElementsAre(1, 2, 4));
}

TEST(Shrink, KeepsAResultThatOnlyTheExpectationNamed) {
  const Case c = parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[4@x]"}, expect: {types: {b: "f32[4@x]"}},
     program: [{op: neg, in: [a], out: b}, {op: abs, in: [b], out: c}]})");
  const Case small = shrunk(c, [](const Case& candidate) {
    return result_names(candidate).size() == 2 && case_program(candidate).size() == 2;
  });
  EXPECT_EQ(small.as<ProgramCase>().results, std::vector<std::string>{"t0"});
  EXPECT_EQ(small.expect, Expectation());
}

TEST(Shrink, PrunesATreeToTheLeavesThatMatter) {
  const Fails fails = has_features({"tree_reshard:several-groups"});
  for (const Case& found : first_failures({.kinds = {CaseKind::TreeReshard}}, fails, 5)) {
    const Case c = shrunk(found, fails);
    EXPECT_EQ(input_elements(c), 2) << case_to_yaml(c);
  }
}

TEST(Shrink, LeavesOneUnevenDimensionOfAnExport) {
  const Fails fails = has_features({"even_export:uneven"});
  for (const Case& found : first_failures({.kinds = {CaseKind::EvenExport}}, fails, 5)) {
    const Case c = shrunk(found, fails);
    EXPECT_EQ(input_elements(c), 1) << case_to_yaml(c);
    EXPECT_EQ(c.as<EvenExportCase>().mesh.axes().size(), 1) << case_to_yaml(c);
  }
}

struct Counted {
  Case shrunk;
  int tried = 0;  // candidates, each of which would cost a compile
};

Counted counted(const Case& c, const Fails& fails) {
  Counted result;
  result.shrunk = shrunk(c, [&](const Case& candidate) {
    // Ends a walk that goes down one step at a time.
    return ++result.tried < 2000 && fails(candidate);
  });
  return result;
}

// From `a` to `v199`, as a list of 200 ops. All are `neg` but two that lie far apart.
std::string long_program() {
  std::string ops;
  for (int i = 0; i < 200; ++i) {
    ops += fmt::format("{{op: {}, in: [{}], out: v{}}},", i == 70 || i == 160 ? "abs" : "neg",
                       i == 0 ? "a" : fmt::format("v{}", i - 1), i);
  }
  return "[" + ops + "]";
}

TEST(Shrink, CutsALongProgramInFewTries) {
  const Counted found =
      counted(parsed(R"({kind: program, mesh: x=2, inputs: {a: "f32[2@x]"}, program: )" +
                     long_program() + "}"),
              has_features({"abs:repeated"}));
  EXPECT_EQ(op_count(found.shrunk), 2);
  EXPECT_LT(found.tried, 250);
}

TEST(Shrink, CutsALongBodyInFewTries) {
  const Counted found = counted(parsed(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[2@x]"},
     program: [{op: grad, in: [a], out: g, results: [v199], body: )" +
                                       long_program() + "}]}"),
                                has_features({"op:grad", "abs:repeated"}));
  EXPECT_EQ(op_count(found.shrunk), 3);
  EXPECT_LT(found.tried, 250);
}

TEST(Shrink, PrunesALongListOfLeavesInFewTries) {
  std::string leaves;
  for (int i = 0; i < 200; ++i) leaves += fmt::format("'f32[2@x] on {}',", i == 140 ? "r" : "l");
  const Counted found = counted(parsed(R"(
    {kind: tree_reshard, meshes: {l: {mesh: x=2}, r: {mesh: x=2, devices: [2, 3]}}, to: "P() on l",
     tree: [)" + leaves + "]}"),
                                has_features({"tree_reshard:several-groups"}));
  EXPECT_EQ(found.shrunk.values.size(), 2);
  EXPECT_LT(found.tried, 150);
}

TEST(Shrink, FindsTheLeastSizeIndexAndMeshThatAFaultNeeds) {
  const Case c = parsed(R"(
    {kind: program, mesh: x=64, inputs: {a: "f32[8192]", b: "i32[]"}, values: {b: [2147483647]},
     program: [{op: dynamic_slice, in: [a, b], out: t0, slice_sizes: [1]}]})");
  const Counted found = counted(c, [](const Case& candidate) {
    return candidate.values.size() == 2 && candidate.values.at("a").size() >= 3000 &&
           candidate.values.at("b").integer(0) >= 357'913'942 &&
           candidate.as<ProgramCase>().mesh.size() >= 16;
  });
  EXPECT_EQ(found.shrunk.values.at("a").size(), 3000);
  EXPECT_EQ(found.shrunk.values.at("b").integer(0), 357'913'942);
  EXPECT_EQ(found.shrunk.as<ProgramCase>().mesh.size(), 16);
}

// Takes offers at random, so that the walks cover all steps.
TEST(Shrink, EveryOfferIsACompleteCaseWithTheSameVerdictAndEveryWalkEnds) {
  uint64_t offers = 0;
  std::vector<GeneratorOptions> sources{{.ops = {"grad", "vmap", "scan", "shard_map"}},
                                        {.ops = {"fft"}}};
  for (const CaseKind kind : all_case_kinds()) sources.push_back({.kinds = {kind}});
  for (const GeneratorOptions& options : sources) {
    std::vector<Case> cases = generate_block(options, 3, 0);
    cases.resize(options.kinds == std::vector{CaseKind::Program} ? kBlockSize : 16);
    for (const Case& start : cases) {
      const bool refused = type_case(start).refusal.has_value();
      shrunk(start, [&](const Case& c) {
        const std::string text = case_to_yaml(c);
        EXPECT_TRUE(parse_cases(text).at(0).body == c.body) << text;
        EXPECT_EQ(c.values.size(), case_inputs(c).size()) << text;
        EXPECT_EQ(type_case(c).refusal.has_value(), refused) << text;
        return ++offers % 5 == 0;
      });
    }
  }
  EXPECT_GT(offers, 1000);
}

}  // namespace
}  // namespace shardcheck
