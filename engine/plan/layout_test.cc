#include "engine/plan/layout.h"

#include <gmock/gmock.h>

#include "oracles/oracles.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

using testing::ElementsAre;

Layout as_layout(const std::vector<Ownership>& owned) {
  Layout layout;
  for (const auto& [device, box, part] : owned) layout.push_back({device, box, part});
  return layout;
}

Dims block_sizes(std::string_view mesh, int64_t size, std::string_view spec) {
  Dims sizes;
  for (const Tile& tile : layout_of(parse_mesh(mesh), {size}, parse_spec(spec))) {
    sizes.push_back(tile.box[0].size());
  }
  return sizes;
}

TEST(Layout, EvenSpecsMatchTheOracle) {
  const Mesh mesh = parse_mesh("x=2, y=3, z=2", {11, 3, 5, 0, 7, 9, 1, 2, 10, 4, 8, 6});
  for (const char* text : {"f32[]", "f32[12@(z,x),6@y]", "f32[0@y,4]", "f32[6@y]{U:(z,x)}"}) {
    const ArrayType type = parse_type(text, mesh);
    EXPECT_EQ(layout_of(mesh, type.shape, type.spec), as_layout(owners(type))) << text;
  }
}

TEST(Layout, SubAxesMatchTheOracle) {
  const Mesh mesh = parse_mesh("x=12, y=2");
  for (const char* text : {R"([{"x":(2)3, "y"}, {"x":(1)2}])", R"([{"x":(6)2, "x":(1)3}, {}])",
                           R"([{}, {"x":(4)3}], unreduced={"x":(1)2, "y"})"}) {
    const Sharding sharding = parse_sharding(text);
    EXPECT_EQ(layout_of(mesh, {12, 6}, sharding), as_layout(owners(mesh, {12, 6}, sharding)))
        << text;
  }
}

TEST(Layout, UnevenBlocksNestInTheEvenPrefix) {
  EXPECT_THAT(block_sizes("x=4", 6, "P('x')"), ElementsAre(2, 1, 2, 1));
  EXPECT_THAT(block_sizes("x=4", 5, "P('x')"), ElementsAre(2, 2, 1, 0));
  EXPECT_THAT(block_sizes("x=2, y=3", 4, "P(('x','y'))"), ElementsAre(1, 1, 0, 1, 1, 0));
  EXPECT_THAT(block_sizes("x=2, y=3", 4, "P(('y','x'))"), ElementsAre(1, 1, 0, 1, 1, 0));
}

}  // namespace
}  // namespace shardcheck
