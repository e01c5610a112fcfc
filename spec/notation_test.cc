#include "spec/notation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spec/errors.h"

namespace shardcheck {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

#define EXPECT_BAD_INPUT(call, words) \
  EXPECT_THAT([] { call; }, ThrowsMessage<InputError>(HasSubstr(words)))

TEST(Notation, MeshKeepsOrderTypesAndDevices) {
  const Mesh mesh = parse_mesh("y=2:auto, x=2, m=1:manual", {3, 1, 0, 7});
  EXPECT_EQ(mesh.axes(), (std::vector<MeshAxis>{
                             {"y", 2, AxisType::Auto}, {"x", 2}, {"m", 1, AxisType::Manual}}));
  EXPECT_EQ(mesh.devices(), (std::vector{3, 1, 0, 7}));
  EXPECT_FALSE(mesh.has_default_devices());
  EXPECT_EQ(to_text(mesh), "y=2:auto, x=2, m=1:manual");
}

TEST(Notation, CleanTextPrintsAsItWasRead) {
  for (const char* text : {"f32[16@x,8@(y,z),4]", "i32[]", "bf16[8,4]{U:(x,y)}", "f32[4@y,1]{R:x}",
                           "c64[0]{U:x, R:y}"}) {
    EXPECT_EQ(to_text(parse_type(text)), text);
  }
  for (const char* text :
       {"P()", "P('x', None, ('y','z'))", "P('x', unreduced={'y'}, reduced={'z'})"}) {
    EXPECT_EQ(to_text(parse_spec(text)), text);
  }
  for (const char* text :
       {"[]", R"([{"y", "x":(1)2, ?}p1, {}, {?}], replicated={"z"}, unreduced={"w":(2)2})"}) {
    EXPECT_EQ(to_text(parse_sharding(text)), text);
  }
}

TEST(Notation, PastedTextReadsAsCleanText) {
  EXPECT_EQ(parse_mesh(R"(<["x"=4, "y"=2]>)"), parse_mesh("x=4,y=2"));
  EXPECT_EQ(parse_mesh(" x = 4 : Auto , "), parse_mesh("x=4:auto"));
  EXPECT_EQ(parse_type("ShapedArray(float32[ 16 @ x, 8@( y , z ) ])"),
            parse_type("f32[16@x,8@(y,z)]"));
  for (const char* text :
       {R"(PartitionSpec("x", None, ["y", "z"],))",
        "jax.sharding.PartitionSpec(('x',), (), ('y', 'z'), unreduced=frozenset())",
        "jax.P(\u2018x\u2019,\u00a0None, (y, z))"}) {
    EXPECT_EQ(parse_spec(text), parse_spec("P('x', None, ('y','z'))")) << text;
  }
  EXPECT_EQ(parse_spec("P(unreduced=frozenset({'x'}))").unreduced, Axes{"x"});
  EXPECT_EQ(parse_spec("P('None', 'reduced')").dims, (std::vector<Axes>{{"None"}, {"reduced"}}));
  EXPECT_EQ(parse_sharding(R"(#sdy.sharding<@mesh, [{"x"}, {}], replicated={"y"}>)"),
            parse_sharding(R"([{"x"}, {}], replicated={"y"})"));
}

TEST(Notation, WhatJaxAndShardyPrintCanBePasted) {
  for (const char* text :
       {"Mesh('x': 4, 'y': 2, axis_types=(Explicit, Auto))",
        "Mesh(axis_sizes=(4, 2), axis_names=('x', 'y'), axis_types=(Explicit, Auto))",
        "AbstractMesh('x': 4, 'y': 2, axis_types=(Explicit, Auto), device_kind=TPU v5 lite, "
        "num_cores=None, platform=tpu)"}) {
    EXPECT_EQ(to_text(parse_mesh(text)), "x=4, y=2:auto") << text;
  }
  EXPECT_EQ(to_text(parse_mesh("Mesh('x': 4)")), "x=4:auto");
  EXPECT_EQ(to_text(parse_mesh(R"(sdy.mesh @mesh = <["x"=4]>)")), "x=4");
  EXPECT_EQ(to_text(parse_type("~float32[]")), "f32[]");
  EXPECT_EQ(to_text(parse_type("ShapedArray(int32[], weak_type=True)")), "i32[]");
  EXPECT_BAD_INPUT(parse_mesh("Mesh('x': 4, 'y': 2, axis_types=(Auto,))"), "for each axis");
  EXPECT_BAD_INPUT(parse_mesh("Mesh(axis_sizes=(4,))"), "expected axis_names");
  EXPECT_BAD_INPUT(parse_spec("P(UNCONSTRAINED,)"), "not supported");
  EXPECT_BAD_INPUT(parse_spec("NamedSharding(mesh=Mesh('x': 2), spec=P('x'))"), "two fields");
}

TEST(Notation, MistakesAreNamed) {
  EXPECT_BAD_INPUT(parse_type("flaot32[4]"), "did you mean 'float32'?");
  EXPECT_BAD_INPUT(parse_type("f32[4@x"), "expected ']' at column 8");
  EXPECT_BAD_INPUT(parse_type("f32[-1]"), "cannot be negative");
  EXPECT_BAD_INPUT(parse_spec("P('x'"), "double quotes");
  EXPECT_BAD_INPUT(parse_mesh("x=2:auot"), "did you mean 'auto'?");
  EXPECT_BAD_INPUT(parse_mesh("x=2, x=2"), "two axes named 'x'");
  EXPECT_BAD_INPUT(parse_mesh("x=0"), "size 0");
  EXPECT_BAD_INPUT(parse_mesh("x=2", {1, 1}), "device 1 is listed twice");
  EXPECT_BAD_INPUT(parse_mesh("x=2", {1}), "has 2 devices, but 1");
  EXPECT_BAD_INPUT(parse_sharding(R"([{?, "x"}])"), "'?' must come last");
}

TEST(Notation, LimitsAreEnforced) {
  EXPECT_BAD_INPUT(parse_mesh("x=4294967296, y=4294967296"), "limit is 65536 devices");
  EXPECT_BAD_INPUT(parse_type("f32[4294967296,4294967296,0]"), "too large");
  EXPECT_BAD_INPUT(parse_type("f32[99999999999999999999]"), "overflows 64 bits");
  EXPECT_BAD_INPUT(parse_type("f32[1,1,1,1,1,1,1,1,1,1,1,1,1]"), "limit of 12");
}

}  // namespace
}  // namespace shardcheck
