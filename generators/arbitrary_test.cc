#include "generators/arbitrary.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "engine/rules/typing.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

template <class Body>
bool is_accepted(const Body& body) {
  Case c;
  c.body = body;
  return !type_case(c).refusal;
}

// What RapidCheck would print for the first counterexample to `holds`.
template <class T, class Holds>
std::string counterexample(const rc::Gen<T>& generator, const Holds& holds) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const rc::Shrinkable<T> drawn = generator(rc::Random(seed));
    if (holds(drawn.value())) continue;
    return rc::toString(
        rc::shrinkable::findLocalMin(drawn, [&](const T& value) { return !holds(value); }).first);
  }
  return "none";
}

RC_GTEST_PROP(Arbitrary, AnArrayTypeFitsItsMesh, (const ArrayType& type)) {
  RC_ASSERT(is_accepted(LayoutCase{type}));
}

RC_GTEST_PROP(Arbitrary, ASpecFitsTheShapeThatItIsDrawnFor, (const Mesh& mesh)) {
  const Dims shape = *arbitrary::shapes();
  RC_ASSERT(is_accepted(LayoutCase{{DType::F32, shape, *arbitrary::specs(mesh, shape), mesh}}));
}

RC_GTEST_PROP(Arbitrary, AShardingIsValid, ()) {
  const Mesh mesh = parse_mesh("x=24, y=8, z=1");
  RC_ASSERT(
      is_accepted(EvenExportCase{mesh, {{{DType::F32, {5, 6}}, *arbitrary::shardings(mesh, 2)}}}));
}

RC_GTEST_PROP(Arbitrary, ProgramsAndTreesAreAccepted,
              (const ProgramCase& program, const TreeReshardCase& tree)) {
  RC_ASSERT(is_accepted(program));
  RC_ASSERT(is_accepted(tree));
}

TEST(Arbitrary, RefusesUnusableOptions) {
  EXPECT_THROW(arbitrary::meshes({.max_devices = -1}), InputError);
  EXPECT_THROW(arbitrary::array_types({.explicit_axes = false, .auto_axes = false}), InputError);
}

TEST(Arbitrary, CounterexamplesAreMinimalAndInCaseNotation) {
  EXPECT_EQ(
      counterexample(arbitrary::meshes(), [](const Mesh& mesh) { return mesh.axes().size() < 3; }),
      "x=2, y=2, z=2");
  EXPECT_EQ(counterexample(arbitrary::array_types(),
                           [](const ArrayType& type) {
                             return type.rank() == 0 || type.spec.dims[0].empty();
                           }),
            "f32[2@x] on x=2");
  const auto is_scalar = [](const Case& c) { return c.values.begin()->second.shape().empty(); };
  const std::string text =
      counterexample(arbitrary::cases({.ops = {"neg"}, .near_misses = false}), is_scalar);
  EXPECT_NE(text.find("f32[1]"), std::string::npos) << text;
}

}  // namespace
}  // namespace shardcheck
