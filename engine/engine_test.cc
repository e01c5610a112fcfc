#include "engine/engine.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "engine/checked_case_test.h"
#include "engine/export.h"
#include "engine/partition/partitioner.h"
#include "engine/rules/typing.h"
#include "spec/files.h"
#include "spec/notation.h"

namespace shardcheck::partition {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_owners(const AnsweredValue& value, const ArrayType& placement) {
  const std::vector<Ownership> expected = owners(placement);
  ASSERT_EQ(value.shards.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(value.shards[i].device, expected[i].device);
    EXPECT_EQ(value.shards[i].box, expected[i].box);
    EXPECT_EQ(value.shards[i].part, expected[i].part);
  }
}

bool is_all_explicit(const Mesh& mesh) {
  return !mesh.empty() && std::all_of(mesh.axes().begin(), mesh.axes().end(), [](const auto& axis) {
    return axis.type == AxisType::Explicit;
  });
}

class Recorded : public testing::TestWithParam<const char*> {};

TEST_P(Recorded, EveryReplicaAgreesWithTheOracle) {
  const std::string path = data_path("conformance") + "/recorded/" + GetParam() + ".jsonl";
  WatchedBackend backend;
  int executed = 0;
  for (const Case& recorded : read_case_file(path)) {
    SCOPED_TRACE(recorded.name);
    const Case c = with_values(recorded);
    const Answer answer = run_case(backend, c);
    ASSERT_EQ(answer.outcome == Outcome::Refused, c.expect.rejected) << answer.message;
    if (c.expect.rejected) continue;
    expect_right_values(c, answer);
    for (const AnsweredValue& value : answer.values) {
      if (is_all_explicit(value.type.mesh)) expect_owners(value, value.type);
    }
    ++executed;
  }
  EXPECT_GT(executed, 0);
  EXPECT_EQ(backend.live_bytes, 0);
}

INSTANTIATE_TEST_SUITE_P(Engine, Recorded,
                         testing::Values("values", "rules", "defects", "defects_with_bodies",
                                         "mesh_cast", "export_call", "tree_reshard", "even_export"),
                         [](const auto& info) { return info.param; });

TEST(Engine, PartitionsEveryOp) {
  const std::vector<std::string_view> lowered = {"all_gather",   "all_to_all", "grad",      "psum",
                                                 "psum_scatter", "scan",       "shard_map", "vmap"};
  std::vector<std::string_view> known = OpPartitions::names();
  known.append_range(lowered);
  EXPECT_THAT(known, testing::UnorderedElementsAreArray(OpSchemas::names()));
}

TEST(Engine, AnswersWithTypesAndBoxesWhenValuesAreMissing) {
  const Case c = parse_cases(R"(
    {kind: program, mesh: x=4, inputs: {a: "f32[4000000@x,1000000]"},
     program: [{op: transpose, in: [a], out: b, permutation: [1, 0]}]})")[0];
  WatchedBackend backend;
  const Answer answer = run_case(backend, c);
  ASSERT_EQ(answer.values.size(), 1);
  EXPECT_EQ(to_text(answer.values[0].type), "f32[1000000,4000000@x]");
  expect_owners(answer.values[0], answer.values[0].type);
  EXPECT_FALSE(answer.values[0].shards[0].data);
  EXPECT_EQ(backend.peak_bytes, 0);
}

TEST(Engine, PlansTrafficWithoutValues) {
  const Case c = parse_cases(R"y(
    {kind: program, mesh: x=4, inputs: {a: "i8[4000000@x,1000000]"},
     program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]})y")[0];
  const Traffic traffic = plan_traffic(c, type_case(c));
  EXPECT_EQ(traffic.received_bytes, 12'000'000'000'000);
  ASSERT_EQ(traffic.steps.size(), 1);
  EXPECT_EQ(traffic.steps[0].op, "b");
}

TEST(Engine, AutoAxesSplitUnevenlyWithinTheExplicitShards) {
  const Case c = case_of(R"y(
    {kind: program, mesh: "u=1, x=2, y=4:auto", inputs: {a: "f32[6@(u,x)]"},
     program: [{op: sharding_constraint, in: [a], out: b, sharding: "P('y')"},
               {op: rev, in: [b], out: c, dimensions: [0]}]})y");
  WatchedBackend backend;
  const Answer answer = run_case(backend, c);
  expect_right_values(c, answer);
  std::vector<Range> ranges;
  for (const Shard& shard : answer.values.at(0).shards) ranges.push_back(shard.box[0]);
  EXPECT_EQ(ranges,
            (std::vector<Range>{{0, 1}, {1, 2}, {2, 3}, {3, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 6}}));
}

TEST(Engine, WidensTheTotalOfPartialSumsThatWrap) {
  checked_traffic(case_of(R"y(
    {kind: program, mesh: x=2, inputs: {a: "i8[2@x]"}, values: {a: [100, 100]},
     program: [{op: reduce_sum, in: [a], out: b, axes: [0], out_sharding: "P(unreduced={'x'})"},
               {op: convert_element_type, in: [b], out: c, new_dtype: i32}]})y"));
}

TEST(Engine, DeclinesEnormousPadding) {
  const Case c = case_of(R"(
    {kind: program, mesh: x=2, inputs: {a: "f32[4@x]"},
     program: [{op: reduce_window, in: [a], out: b, reducer: sum, window_dimensions: [2],
                window_strides: [1], window_dilation: [10000000000], padding: SAME}]})");
  WatchedBackend backend;
  EXPECT_THAT([&] { run_case(backend, c); }, ThrowsMessage<CannotRun>(HasSubstr("dilation")));
}

TEST(Engine, ReleasesIntermediatesAndRunsAgain) {
  const Case c = case_of(R"(
    {kind: program, mesh: x=2, inputs: {a: "i8[100@x]"},
     program: [{op: neg, in: [a], out: b}, {op: abs, in: [b], out: c},
               {op: neg, in: [c], out: d}, {op: add, in: [d, a], out: e}]})");
  const Typing typing = type_case(c);
  WatchedBackend backend;
  const auto execution = prepare(backend, c, typing);
  execution->run();
  execution->run();
  EXPECT_EQ(backend.peak_bytes, 300);
  EXPECT_EQ(backend.live_bytes, 200);
  expect_right_values(c, execution->answer(false));
}

TEST(Engine, DonationFreesEachGroupsSourcesAsItGoes) {
  Case c = case_of(R"y(
    kind: tree_reshard
    meshes: {left: {mesh: x=2}, right: {mesh: x=2, devices: [2, 3]}}
    tree: ["i8[100@x] on left", "i8[100@x] on right"]
    to: ["P('x') on right", "P('x') on left"])y");
  for (const bool donate : {false, true}) {
    c.as<TreeReshardCase>().donate = donate;
    const Typing typing = type_case(c);
    WatchedBackend backend;
    const auto execution = prepare(backend, c, typing);
    execution->run();
    execution->run();
    EXPECT_EQ(backend.peak_bytes, donate ? 300 : 400);
    EXPECT_EQ(backend.live_bytes, donate ? 200 : 400);
    const Answer answer = execution->answer(true);
    expect_right_values(c, answer);
    EXPECT_EQ(answer.groups, (Groups{{"0"}, {"1"}}));
    EXPECT_EQ(answer.traffic->steps.size(), 2);
  }
}

TEST(Export, IsSavedLoadedAndCalledOnMoreDevices) {
  const Case c = case_of(R"y(
    kind: export_call
    inputs: {a: "f32[8,4]"}
    program: [{op: reduce_sum, in: [a], out: b, axes: [0]}]
    call: {mesh: "i=1:auto"})y");
  const Export function = export_of(c.as<ExportCallCase>());
  const std::string path = testing::TempDir() + "shardcheck-round-trip.json";
  save_export(function, path);
  const Export loaded = load_export(path);
  std::remove(path.c_str());
  EXPECT_TRUE(loaded == function);
  const Case call =
      export_call(loaded, parse_mesh("i=4:auto"), {{"a", parse_spec("P('i')")}}, c.values);
  EXPECT_GT(checked_traffic(call).received_bytes, 0);
}

TEST(Export, RefusesOtherFiles) {
  const std::string path = testing::TempDir() + "shardcheck-not-an-export.json";
  const auto expect_refused = [&](std::string_view text, const std::string& cause) {
    write_file(path, text);
    EXPECT_THAT([&] { load_export(path); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refused(R"({"format": 2, "kind": "export"})", "format");
  expect_refused(R"({"format": 1, "kind": "program"})", "not an export");
  expect_refused(R"({"format": 1, "kind": "export"})", "program");
  expect_refused("", "one export");
  std::remove(path.c_str());
}

}  // namespace
}  // namespace shardcheck::partition
