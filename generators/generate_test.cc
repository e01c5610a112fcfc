#include "generators/generate.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "engine/rules/typing.h"
#include "generators/features.h"
#include "spec/case_file.h"

namespace shardcheck {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::IsSubsetOf;

std::vector<Case> generate(const GeneratorOptions& options, int blocks, uint64_t seed = 1) {
  std::vector<Case> cases;
  for (int block = 0; block < blocks; ++block) {
    for (Case& c : generate_block(options, seed, block)) cases.push_back(std::move(c));
  }
  return cases;
}

const std::vector<Case>& sample() {
  static const std::vector<Case> cases = generate({}, 20);
  return cases;
}

const GeneratorOptions kBodies{.ops = {"grad", "vmap", "scan", "shard_map"}};

// What a long run reaches.
struct Reach {
  std::unordered_set<std::string> features;
  std::unordered_set<std::string> labels;
};

const Reach& long_run() {
  static const Reach reach = [] {
    Reach found;
    for (int block = 0; block < 1200; ++block) {
      for (const Case& c :
           generate_block(block % 8 == 0 ? kBodies : GeneratorOptions(), 2, block)) {
        const Typing typing = type_case(c);
        for (const std::string_view label : typing.labels) found.labels.emplace(label);
        for (std::string& feature : case_features(c, typing))
          found.features.insert(std::move(feature));
      }
    }
    return found;
  }();
  return reach;
}

template <class Names>
std::vector<std::string> missing(const Names& wanted,
                                 const std::unordered_set<std::string>& reached) {
  std::vector<std::string> absent;
  for (const auto& name : wanted) {
    if (!reached.contains(std::string(name))) absent.emplace_back(name);
  }
  return absent;
}

TEST(Generate, UnevenShardsComeOnRequest) {
  const auto count_uneven = [](bool uneven_shards) {
    const std::vector<Case> cases = generate(
        {.kinds = {CaseKind::Program}, .explicit_axes = false, .uneven_shards = uneven_shards}, 10);
    return std::count_if(cases.begin(), cases.end(), [](const Case& c) {
      const std::vector<std::string> features = case_features(c, type_case(c));
      return std::count(features.begin(), features.end(), "sharding_constraint:uneven") > 0;
    });
  };
  EXPECT_LT(count_uneven(false), 100);
  EXPECT_GT(count_uneven(true), 320);
}

TEST(Generate, ABlockDependsOnlyOnItsSeedAndNumber) {
  const std::vector<Case> again = generate_block({}, 1, 3);
  ASSERT_EQ(again.size(), kBlockSize);
  for (int i = 0; i < kBlockSize; ++i) {
    EXPECT_EQ(case_to_yaml(again[i]), case_to_yaml(sample()[3 * kBlockSize + i]));
  }
  EXPECT_FALSE(generate_block({}, 2, 3)[0].body == again[0].body);
}

TEST(Generate, CasesHaveAllValuesAndSurviveTheirFiles) {
  for (const Case& c : sample()) {
    EXPECT_EQ(c.values.size(), case_inputs(c).size()) << c.name;
    const std::string text = case_to_yaml(c);
    std::vector<Case> read;
    ASSERT_NO_THROW(read = parse_cases(text)) << text;
    EXPECT_TRUE(read.at(0).body == c.body) << text;
  }
}

TEST(Generate, TheProgramsOfABlockShareAMesh) {
  const std::vector<Case> block = generate_block({.kinds = {CaseKind::Program}}, 1, 0);
  for (const Case& c : block) EXPECT_EQ(c.as<ProgramCase>().mesh, block[0].as<ProgramCase>().mesh);
}

TEST(Generate, OnlyNearMissesAreRefused) {
  for (const Case& c : generate({.near_misses = false}, 100)) {
    const Typing typing = type_case(c);
    ASSERT_FALSE(typing.refusal) << typing.refusal->message << "\n" << case_to_yaml(c);
  }
  const auto is_refused = [](const Case& c) { return type_case(c).refusal.has_value(); };
  const double refused = std::count_if(sample().begin(), sample().end(), is_refused);
  EXPECT_NEAR(refused / sample().size(), 0.08, 0.04);
}

TEST(Generate, ProgramsAreOfAUsefulSize) {
  std::vector<int64_t> elements;
  std::vector<size_t> op_counts;
  for (const Case& c : sample()) {
    if (c.kind() != CaseKind::Program) continue;
    op_counts.push_back(case_program(c).size());
    elements.push_back(0);
    for (const auto& [name, array] : c.values) elements.back() += array.size();
  }
  std::sort(elements.begin(), elements.end());
  std::sort(op_counts.begin(), op_counts.end());
  EXPECT_GE(elements[elements.size() / 2], 64);
  EXPECT_GE(op_counts[op_counts.size() / 2], 2);
  EXPECT_GE(op_counts.back(), 10);
}

TEST(Generate, KeepsToItsOptions) {
  const GeneratorOptions options{.ops = {"pad", "add", "sort"},
                                 .no_ops = {"sort"},
                                 .max_devices = 3,
                                 .max_ops = 2,
                                 .auto_axes = false};
  for (const Case& c : generate(options, 20)) {
    const auto& body = c.as<ProgramCase>();
    EXPECT_THAT(body.mesh.devices(), IsSubsetOf({0, 1, 2}));
    EXPECT_LE(body.program.size(), 2);
    for (const MeshAxis& axis : body.mesh.axes()) EXPECT_EQ(axis.type, AxisType::Explicit);
    for (const Op& op : body.program) EXPECT_THAT(options.ops, Contains(op.name));
    for (const Op& op : body.program) EXPECT_NE(op.name, "sort");
  }
}

TEST(Generate, DrawsTheLongestProgramsWellFormed) {
  for (const std::vector<std::string>& ops : {std::vector<std::string>{}, {"vmap", "shard_map"}}) {
    size_t longest = 0;
    for (const Case& c : generate({.ops = ops, .max_ops = 1000, .near_misses = false}, 1)) {
      EXPECT_NO_THROW(case_shapes(c)) << c.name;
      longest = std::max(longest, case_program(c).size());
    }
    EXPECT_GT(longest, 300);
    EXPECT_LE(longest, 1000);
  }
}

TEST(Generate, ExportsOnlyOpsThatTheTargetHas) {
  GeneratorOptions options{.kinds = {CaseKind::ExportCall}};
  for (const std::string_view op : OpSchemas::names()) {
    if (op != "rev" && op != "reshard") options.no_ops.emplace_back(op);
  }
  for (const Case& c : generate(options, 1)) {
    for (const Op& op : case_program(c)) EXPECT_EQ(op.name, "rev");
  }
  options.no_ops.emplace_back("rev");
  EXPECT_THROW(generate(options, 1), CannotRun);
}

TEST(Generate, EveryOpCanBeDrawnAloneOnAnyNumberOfDevices) {
  for (const std::string_view op : OpSchemas::names()) {
    for (const int devices : {1, 8, 64}) {
      for (const Case& c : generate({.ops = {std::string(op)}, .max_devices = devices}, 2)) {
        EXPECT_NO_THROW(case_shapes(c)) << case_to_yaml(c);
      }
    }
  }
}

std::set<std::string> ops_in_bodies(const GeneratorOptions& options) {
  std::set<std::string> names;
  for (const Case& c : generate(options, 4)) {
    for (const Op& op : case_program(c))
      for_each_op(op.body, [&](const Op& inner) { names.insert(inner.name); });
  }
  return names;
}

TEST(Generate, BodiesHaveThePlainOpsAskedForOrElseAny) {
  EXPECT_THAT(ops_in_bodies({.ops = {"grad", "gather"}}),
              testing::AllOf(Contains("gather"),
                             IsSubsetOf({"convert_element_type", "gather", "grad", "mul"})));
  EXPECT_THAT(ops_in_bodies({.ops = {"scan"}}),
              testing::IsSupersetOf({"dot_general", "pad", "scan"}));
  EXPECT_THAT(ops_in_bodies({.ops = {"ppermute"}}),
              testing::AllOf(Contains("ppermute"), testing::Not(Contains("all_gather"))));
}

TEST(Generate, BodiesAreRefusedOnlyAsNearMisses) {
  GeneratorOptions options = kBodies;
  options.near_misses = false;
  for (const Case& c : generate(options, 20)) {
    const Typing typing = type_case(c);
    ASSERT_FALSE(typing.refusal) << typing.refusal->message << "\n" << case_to_yaml(c);
  }
}

TEST(Generate, RefusesUnusableOptions) {
  EXPECT_THROW(generate_block({.ops = {"ad"}}, 1, 0), InputError);
  EXPECT_THROW(generate_block({.max_devices = 0}, 1, 0), InputError);
  EXPECT_THROW(generate_block({.max_ops = 0}, 1, 0), InputError);
  EXPECT_THROW(generate_block({.max_ops = 1001}, 1, 0), InputError);
  EXPECT_THROW(generate_block({.explicit_axes = false, .auto_axes = false}, 1, 0), InputError);
  EXPECT_THROW(generate_block({.ops = {"add"}, .no_ops = {"add"}}, 1, 0), CannotRun);
}

TEST(Generate, ReachesEveryFeature) {
  EXPECT_THAT(missing(reachable_features({}), long_run().features), IsEmpty());
}

TEST(Generate, ReachesEveryRule) {
  EXPECT_THAT(missing(all_rule_labels(), long_run().labels), IsEmpty());
}

TEST(Generate, BreaksEveryConstraint) {
  std::vector<std::string> refusals;
  for (const std::string_view label : all_rule_labels()) {
    if (label.contains(".C")) refusals.push_back("refused:" + std::string(label));
  }
  EXPECT_THAT(missing(refusals, long_run().features), IsEmpty());
}

TEST(Enumerate, OffersEachReshardOfTheScopeOnce) {
  std::set<std::string> pairs;
  enumerate_small_cases({.ops = {"reshard"}}, [&](const Case& c) {
    if (c.as<ProgramCase>().mesh.size() != 4) return true;
    Case unnamed;
    unnamed.body = c.body;
    EXPECT_TRUE(pairs.insert(case_to_yaml(unnamed)).second);
    return false;
  });
  // Two axes can lie on two dimensions in 11 ways.
  EXPECT_EQ(pairs.size(), 11 * 11);
}

TEST(Enumerate, CoversEveryOpAndKindAndPairsOfTraits) {
  std::unordered_set<std::string> reached;
  bool pads_inside_and_cuts = false;
  int count = 0;
  enumerate_small_cases({.auto_axes = false}, [&](const Case& c) {
    const std::vector<std::string> features = case_features(c, type_case(c));
    reached.insert(features.begin(), features.end());
    pads_inside_and_cuts |= testing::Value(features, Contains("pad:sharded+interior")) &&
                            testing::Value(features, Contains("pad:sharded+negative-low"));
    EXPECT_EQ(c.values.size(), case_inputs(c).size());
    ++count;
    return false;
  });
  std::vector<std::string> wanted = reachable_features({.auto_axes = false});
  std::erase_if(wanted, [](const std::string& name) {
    return !name.starts_with("op:") && !name.starts_with("kind:");
  });
  EXPECT_THAT(missing(wanted, reached), IsEmpty());
  EXPECT_TRUE(pads_inside_and_cuts);
  EXPECT_LT(count, 50'000);
}

std::vector<std::string> features_of(std::string_view text) {
  const Case c = parse_cases(text).at(0);
  return case_features(c, type_case(c));
}

TEST(Features, JoinATraitToTheShardingOfItsOwnDimension) {
  const std::vector<std::string> features = features_of(R"(
    {kind: program, mesh: "x=2, y=2", inputs: {a: "f32[4@x,3]", p: "f32[]"},
     program: [{op: pad, in: [a, p], out: r, padding_config: [[-2, 0, 0], [0, 0, 1]]}]})");
  EXPECT_THAT(features, testing::IsSupersetOf({"op:pad", "pad:sharded+negative-low", "pad:interior",
                                               "mesh:unused-axis"}));
  EXPECT_THAT(features, testing::Not(Contains("pad:sharded+interior")));
}

TEST(Features, FollowAnAutoAxisThroughEarlierOps) {
  const std::vector<std::string> features = features_of(R"(
    {kind: program, mesh: "x=2:auto", inputs: {a: "f32[4@x,3]"},
     program: [{op: transpose, in: [a], out: b, permutation: [1, 0]},
               {op: cumsum, in: [b], out: c, axis: 1}, {op: cummax, in: [b], out: d, axis: 0}]})");
  EXPECT_THAT(features, Contains("cumsum:sharded+along"));
  EXPECT_THAT(features, testing::Not(Contains("cummax:sharded+along")));
}

Case with_values(std::string_view text, uint64_t seed = 1, DataMode mode = DataMode::Exact) {
  Case c = parse_cases(text).at(0);
  draw_missing_values(c, seed, mode);
  return c;
}

std::set<double> distinct_values(const Array& array) {
  std::set<double> values;
  for (int64_t i = 0; i < array.size(); ++i) values.insert(array.real(i));
  return values;
}

TEST(Values, AreDistinctAndLeaveGivenOnesAlone) {
  const Case c = with_values(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[200]", b: "f32[]"}, values: {b: [0.5]},
     program: [{op: add, in: [a, b], out: r}]})");
  EXPECT_EQ(distinct_values(c.values.at("a")).size(), 200);
  EXPECT_EQ(c.values.at("b").real(0), 0.5);
}

TEST(Values, ShrinkUntilSumsAreExact) {
  const Case c = with_values(R"(
    {kind: program, mesh: x=2, inputs: {a: "bf16[64]"}, program: [{op: reduce_sum, in: [a], out: r, axes: [0]}]})");
  const std::set<double> values = distinct_values(c.values.at("a"));
  EXPECT_EQ(*values.begin(), -4);
  EXPECT_EQ(*values.rbegin(), 4);
}

TEST(Values, ASelectorNamesACase) {
  const Case c = with_values(R"(
    {kind: program, mesh: x=2, inputs: {w: "i32[64]", a: "f32[64]"}, program: [{op: select_n, in: [w, a, a, a], out: r}]})");
  EXPECT_THAT(distinct_values(c.values.at("w")), testing::ElementsAre(0, 1, 2));
}

TEST(Values, NoTwoRowsOfALargeArrayAreEqual) {
  const Case c = with_values(R"(
    {kind: program, mesh: x=2, inputs: {a: "i8[512,256]"}, program: [{op: neg, in: [a], out: r}]})");
  std::set<std::string> rows;
  const auto* bytes = reinterpret_cast<const char*>(c.values.at("a").bytes().data());
  for (int row = 0; row < 512; ++row) rows.emplace(bytes + row * 256, 256);
  EXPECT_EQ(rows.size(), 512);
}

TEST(Values, FloatsHaveFractionsAndSometimesNan) {
  int with_nan = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Array a = with_values(R"(
      {kind: program, mesh: x=2, inputs: {a: "f32[500]"}, program: [{op: neg, in: [a], out: r}]})",
                                seed, DataMode::Floats)
                        .values.at("a");
    int fractions = 0;
    bool has_nan = false;
    for (int64_t i = 0; i < a.size(); ++i) {
      fractions += a.real(i) != std::floor(a.real(i)) ? 1 : 0;
      has_nan = has_nan || std::isnan(a.real(i));
    }
    EXPECT_GT(fractions, 200);
    with_nan += has_nan ? 1 : 0;
  }
  EXPECT_THAT(with_nan, testing::AllOf(testing::Gt(0), testing::Lt(20)));
}

}  // namespace
}  // namespace shardcheck
