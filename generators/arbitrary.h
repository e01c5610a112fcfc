#pragma once

#include <rapidcheck/Gen.h>
#include <rapidcheck/gen/Arbitrary.h>

#include <iosfwd>

#include "generators/generate.h"

// RapidCheck generators, for properties of your own. All of them shrink, none depends on
// RapidCheck's size, and all may be used from several threads.
//
//   RC_GTEST_PROP(MyPartitioner, SplitsEvenly, (const shardcheck::ArrayType& type)) { ... }
//
//   RC_GTEST_PROP(MyPartitioner, RunsPads, ()) {
//     const auto c = *shardcheck::arbitrary::cases({.ops = {"pad"}, .near_misses = false});
//     ...
//   }
namespace shardcheck {
namespace arbitrary {

rc::Gen<Mesh> meshes(const GeneratorOptions& options = {});
// Of rank 0 to 4.
rc::Gen<Dims> shapes();
// Specs that fit the shape.
rc::Gen<PartitionSpec> specs(const Mesh& mesh, const Dims& shape);
// Valid Shardy shardings.
rc::Gen<Sharding> shardings(const Mesh& mesh, int rank);
// Arrays on meshes, which their specs fit.
rc::Gen<ArrayType> array_types(const GeneratorOptions& options = {});

// Whole cases with their values. One that the rules accept shrinks only to others that they accept.
rc::Gen<Case> cases(const GeneratorOptions& options = {});
// The bodies of such cases. By default, the rules accept them.
rc::Gen<ProgramCase> programs(const GeneratorOptions& options = {.near_misses = false});
rc::Gen<TreeReshardCase> trees(const GeneratorOptions& options = {.near_misses = false});

}  // namespace arbitrary

// How RapidCheck prints a counterexample: in the notation of case files.
void showValue(const Range& range, std::ostream& out);
void showValue(const Mesh& mesh, std::ostream& out);
void showValue(const PartitionSpec& spec, std::ostream& out);
void showValue(const Sharding& sharding, std::ostream& out);
void showValue(const ArrayType& type, std::ostream& out);
void showValue(const Case& c, std::ostream& out);
void showValue(const ProgramCase& body, std::ostream& out);
void showValue(const TreeReshardCase& body, std::ostream& out);

}  // namespace shardcheck

namespace rc {

template <>
struct Arbitrary<shardcheck::Mesh> {
  static Gen<shardcheck::Mesh> arbitrary() { return shardcheck::arbitrary::meshes(); }
};

template <>
struct Arbitrary<shardcheck::ArrayType> {
  static Gen<shardcheck::ArrayType> arbitrary() { return shardcheck::arbitrary::array_types(); }
};

template <>
struct Arbitrary<shardcheck::Case> {
  static Gen<shardcheck::Case> arbitrary() { return shardcheck::arbitrary::cases(); }
};

template <>
struct Arbitrary<shardcheck::ProgramCase> {
  static Gen<shardcheck::ProgramCase> arbitrary() { return shardcheck::arbitrary::programs(); }
};

template <>
struct Arbitrary<shardcheck::TreeReshardCase> {
  static Gen<shardcheck::TreeReshardCase> arbitrary() { return shardcheck::arbitrary::trees(); }
};

}  // namespace rc
