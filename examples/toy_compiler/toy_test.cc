#include <shardcheck/generators/arbitrary.h>
#include <shardcheck/gtest.h>
// After GoogleTest, which it needs.
#include <rapidcheck/gtest.h>

#include "toy_target.h"

// The conformance suite, and a seeded fuzz run for each kind of case.
SHARDCHECK_TEST_SUITE(Toy, toy::ToyTarget, .fuzz_cases = 500);

// A property of the toy's own, on shardcheck's generators.
RC_GTEST_PROP(ToyBoxes, AllHaveOneShape, (shardcheck::ArrayType type)) {
  type.spec.unreduced.clear();
  type.spec.reduced.clear();
  const int position = *rc::gen::inRange(0, type.mesh.size());
  RC_ASSERT(shardcheck::box_shape(toy::box_of(type, position)) ==
            shardcheck::box_shape(toy::box_of(type, 0)));
}
