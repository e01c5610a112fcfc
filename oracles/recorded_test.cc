#include <gtest/gtest.h>

#include <algorithm>

#include "oracles/derivatives.h"
#include "oracles/oracles.h"
#include "oracles/scope.h"
#include "spec/case_file.h"
#include "spec/files.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

std::vector<Case> accepted_cases(const std::string& name) {
  std::vector<Case> cases =
      read_case_file(data_path("conformance") + "/recorded/" + name + ".jsonl");
  std::erase_if(cases, [](const Case& c) { return c.expect.rejected; });
  return cases;
}

TEST(Oracles, KnowEveryOpAndItsDerivative) {
  for (const std::string_view op : OpSchemas::names()) {
    if (oracle::ScopedOracles::find(op) != nullptr) continue;
    EXPECT_NE(oracle::OpOracles::find(op), nullptr) << op;
    EXPECT_NE(oracle::Derivatives::find(op), nullptr) << op;
  }
}

class RecordedValues : public testing::TestWithParam<const char*> {};

TEST_P(RecordedValues, AreMatchedAndProvedExact) {
  int compared = 0;
  for (const Case& c : accepted_cases(GetParam())) {
    if (c.expect.values.empty()) continue;
    const ByName<Reference> references = evaluate(c);
    for (const auto& [name, recorded] : c.expect.values) {
      const Reference& reference = references.at(name);
      ASSERT_EQ(reference.value.shape(), recorded.shape()) << c.name;
      EXPECT_TRUE(reference.bound.empty()) << c.name;
      for (int64_t i = 0; i < recorded.size(); ++i) {
        ASSERT_TRUE(reference.accepts(i, recorded, i)) << c.name << " at " << i;
      }
      ++compared;
    }
  }
  EXPECT_GT(compared, 0);
}

INSTANTIATE_TEST_SUITE_P(Files, RecordedValues,
                         testing::Values("values", "export_call", "mesh_cast", "defects"));

TEST(Owners, MatchTheRecordedLayouts) {
  const std::vector<Case> cases = accepted_cases("layout");
  ASSERT_FALSE(cases.empty());
  for (const Case& c : cases) {
    std::map<int, Box> shards;
    for (const Ownership& owner : owners(c.as<LayoutCase>().array))
      shards[owner.device] = owner.box;
    EXPECT_EQ(shards, c.expect.shards.value()) << c.name;
  }
}

TEST(Owners, NumberPartsInMeshOrder) {
  std::vector<int> parts;
  for (const Ownership& owner :
       owners(parse_type("f32[2@y]{U:(z,x)}", parse_mesh("x=2, y=2, z=2")))) {
    parts.push_back(owner.part);
  }
  EXPECT_EQ(parts, (std::vector<int>{0, 1, 0, 1, 2, 3, 2, 3}));
}

TEST(Owners, ReadSubAxes) {
  Dims begins;
  for (const Ownership& owner :
       owners(parse_mesh("x=8"), {4}, parse_sharding(R"([{"x":(4)2, "x":(1)2}])"))) {
    begins.push_back(owner.box[0].begin);
  }
  EXPECT_EQ(begins, (Dims{0, 2, 0, 2, 1, 3, 1, 3}));
}

TEST(LargestEvenPrefix, MatchesTheRecordedExports) {
  const std::vector<Case> cases = accepted_cases("even_export");
  ASSERT_FALSE(cases.empty());
  for (const Case& c : cases) {
    const auto& body = c.as<EvenExportCase>();
    const auto evened = [&](const std::vector<BoundaryValue>& values) {
      std::vector<Sharding> shardings;
      for (const BoundaryValue& value : values) {
        shardings.push_back(largest_even_prefix(body.mesh, value.array.shape, value.sharding));
      }
      return shardings;
    };
    EXPECT_EQ(evened(body.arguments), c.expect.arguments.value()) << c.name;
    EXPECT_EQ(evened(body.results), c.expect.results.value()) << c.name;
  }
}

TEST(LeastBytes, MatchesTheRecordedNotes) {
  const std::vector<Case> cases = accepted_cases("reshard_traffic");
  ASSERT_FALSE(cases.empty());
  for (const Case& c : cases) {
    const auto& body = c.as<ProgramCase>();
    ArrayType to = body.inputs[0].type;
    to.spec = body.program[0].params.get<PartitionSpec>("out_sharding");
    const std::string ours = fmt::format("least_bytes={} ", least_bytes(body.inputs[0].type, to));
    EXPECT_EQ(c.note.substr(0, ours.size()), ours) << c.name;
  }
}

TEST(LeastBytes, FollowsDeviceIdsAcrossMeshes) {
  const ArrayType from = parse_type("f32[8@x]", parse_mesh("x=2", {0, 1}));
  EXPECT_EQ(least_bytes(from, parse_type("f32[8@y]", parse_mesh("y=2", {1, 0}))), 32);
  EXPECT_EQ(least_bytes(from, parse_type("f32[8]", parse_mesh("y=2", {1, 2}))), 16 + 32);
  EXPECT_EQ(least_bytes(parse_type("f32[8]"), from), 0);
}

TEST(LeastBytes, CopesWithTheLargestMesh) {
  const Mesh mesh = parse_mesh("x=256, y=256");
  // Only the devices on the diagonal keep their element.
  EXPECT_EQ(least_bytes(parse_type("i8[256@x,256@y]", mesh), parse_type("i8[256@y,256@x]", mesh)),
            256 * 255);
}

}  // namespace
}  // namespace shardcheck
