#include "engine/rules/typing.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/rules/even_export.h"
#include "spec/case_file.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

using testing::ElementsAre;

Case one_case(std::string_view yaml) { return parse_cases(yaml).at(0); }

OpTyping type_reshape(const std::string& mesh_text, const std::string& operand, const Dims& shape) {
  const Mesh mesh = parse_mesh(mesh_text);
  Op op{.name = "reshape", .in = {"a"}, .out = {"r"}};
  op.params.set("new_sizes", shape);
  return type_op(op, {{"a", parse_type(operand, mesh)}}, mesh);
}

TEST(Refusal, NamesTheOpTheValuesAndAWayForward) {
  const Typing typing = type_case(one_case(R"(
    kind: program
    mesh: x=2
    inputs: {a: "f32[8@x]"}
    program: [{op: slice, in: [a], out: r, start_indices: [0], limit_indices: [3]}])"));
  ASSERT_TRUE(typing.refusal);
  EXPECT_EQ(typing.refusal->message,
            "r = slice: dimension 0 of f32[8@x] would have size 3, which does not split into 2 "
            "equal blocks over x; make it a multiple of 2, or reshard the operand first");
}

TEST(Refusal, OfAnOpWithABodyBlamesNoOpInIt) {
  const Typing typing = type_case(one_case(R"yaml(
    kind: program
    mesh: x=2
    inputs: {a: "f32[4@x,2]"}
    program:
      - {op: vmap, in: [a], out: r, results: [b], body: [
          {op: shard_map, in: [a], out: b, in_specs: ["P()"], out_specs: ["P()"], results: [c],
           body: [{op: neg, in: [a], out: c}]}]})yaml"));
  ASSERT_TRUE(typing.refusal);
  EXPECT_THAT(typing.refusal->message, testing::StartsWith("r = vmap: b = shard_map: x shards"));
}

TEST(Labels, AreCitedOnceAndOnlyWhereTheyHadASay) {
  const Typing typing = type_case(one_case(R"(
    kind: program
    mesh: x=2
    inputs: {a: "f32[8]"}
    program: [{op: neg, in: [a], out: b}, {op: neg, in: [b], out: c}])"));
  EXPECT_THAT(typing.labels, ElementsAre("layout.C3", "elementwise.R1"));
}

TEST(Program, ResultsAreOnTheirMeshesAndDevices) {
  const Typing typing = type_case(one_case(R"yaml(
    kind: program
    mesh: x=2
    devices: [5, 3]
    inputs: {a: "f32[8@x]", h: "f32[8]"}
    unplaced: [h]
    program:
      - {op: mesh_cast, in: [a], out: b, mesh: "x=2:auto", out_sharding: "P()"}
      - {op: add, in: [h, b], out: c}
      - {op: neg, in: [h], out: d})yaml"));
  EXPECT_TRUE(typing.types.at("h").mesh.empty());
  EXPECT_EQ(typing.types.at("c").mesh, parse_mesh("x=2:auto", {5, 3}));
  EXPECT_EQ(typing.types.at("d").mesh, parse_mesh("x=2", {5, 3}));
}

TEST(TypeOp, AMalformedOpIsBadInputAndNoRefusal) {
  EXPECT_THROW(type_reshape("x=2", "f32[6@x]", {4}), InputError);
  EXPECT_THROW(type_op({.name = "neg", .in = {"a"}, .out = {"r"}}, {}, Mesh()), InputError);
}

TEST(Reshape, OnesBesideARunBelongToItUnlessBothShapesHaveThem) {
  const auto result = [](const std::string& operand, const Dims& shape) {
    const OpTyping typing = type_reshape("x=2, y=1", operand, shape);
    return typing.refusal ? typing.refusal->rule : to_text(typing.results.at(0));
  };
  EXPECT_EQ(result("f32[6@x,5]", {1, 2, 3, 1, 5}), "f32[1,2@x,3,1,5]");
  EXPECT_EQ(result("f32[6@x,1@y,5]", {2, 3, 1, 5}), "f32[2@x,3,1@y,5]");
  EXPECT_EQ(result("f32[2@x,3,1@y]", {6, 1}), "f32[6@x,1@y]");
  EXPECT_EQ(result("f32[1,2@x,3]", {6}), "reshape.C3");
  EXPECT_EQ(result("f32[6@x,5]", {2, 3, 5, 1}), "reshape.C1");
  EXPECT_EQ(result("f32[0,4@x]", {0, 2, 2}), "f32[0,2@x,2]");
  EXPECT_EQ(result("f32[0@x]", {2, 0}), "reshape.C1");
}

TEST(EvenPrefix, AlwaysDividesAndIsLeftAloneTheSecondTime) {
  const Mesh mesh = parse_mesh("x=12, y=1, z=4");
  const std::vector<AxisRef> axes = parse_sharding(R"([{"z", "x":(2)6, "y"}])").dims.at(0).axes;
  for (int64_t size = 0; size <= 100; ++size) {
    const std::vector<AxisRef> prefix = even_prefix(mesh, size, axes);
    int64_t blocks = 1;
    for (const AxisRef& axis : prefix)
      blocks *= axis.sub ? axis.sub->size : mesh.axis(axis.name).size;
    EXPECT_EQ(size % blocks, 0) << size;
    EXPECT_EQ(even_prefix(mesh, size, prefix), prefix) << size;
    EXPECT_EQ(prefix == axes, size % 24 == 0) << size;
  }
}

TEST(ExportCall, AnAnnotationOfAnUnusedValueCounts) {
  const Case c = one_case(R"yaml(
    kind: export_call
    mesh: i=1:auto, j=1:auto
    inputs: {a: "f32[8]"}
    program:
      - {op: sharding_constraint, in: [a], out: unused, sharding: "P('i')"}
      - {op: neg, in: [a], out: b}
    call: {mesh: "i=2:auto"})yaml");
  EXPECT_EQ(type_case(c).refusal.value().rule, "export_call.C2");
}

TEST(TreeReshard, OnlyDestinationsKeepAutoAxes) {
  const Typing typing = type_case(one_case(R"(
    kind: tree_reshard
    meshes: {m: {mesh: "x=2, y=2:auto"}}
    tree: {a: "f32[4,2,3]"}
    to: "P('x', 'y') on m")"));
  EXPECT_EQ(to_text(typing.types.at("a")), "f32[4@x,2,3]");
  EXPECT_EQ(to_text(typing.destinations.at("a")), "f32[4@x,2@y,3]");
}

}  // namespace
}  // namespace shardcheck
