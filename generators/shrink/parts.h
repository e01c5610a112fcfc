#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spec/case.h"

// The parts that all kinds of case have, so that a step is written once for all of them.
namespace shardcheck::gen {

// An array that a case is given, and the shardings that apply to it alone.
struct ArrayPart {
  std::string name;  // as in case_inputs(); "array" in a layout case
  DType* dtype = nullptr;
  Dims* shape = nullptr;
  std::vector<PartitionSpec*> specs;
  Sharding* sharding = nullptr;
};

std::vector<ArrayPart> array_parts(Case& c);

// Null for the kinds without ops.
Program* program_part(Case& c);
std::vector<Input>* inputs_part(Case& c);

// Those of bodies too, each before the op that it belongs to.
std::vector<Op*> all_ops(Case& c);
// Puts other ops in the place of one of all_ops(c).
void replace_op(Case& c, const Op& op, const Program& others);
// Lets all that read one value read another.
void redirect(Case& c, const std::string& from, const std::string& to);

// A case's meshes by scope: "" for its own, "call" for that of a call, or the name in a tree.
ByName<Mesh> scoped_meshes(const Case& c);

// What to do to each mesh of a scope, those of casts included, and to each sharding over them.
struct Edits {
  std::function<void(Mesh&)> mesh = [](Mesh&) {};
  std::function<void(PartitionSpec&)> spec = [](PartitionSpec&) {};
  std::function<void(Sharding&)> sharding = [](Sharding&) {};
};

Case edited(Case c, std::string_view scope, const Edits& edits);

// The lists of axes: one a dimension, then the others.
std::vector<Axes*> axis_lists(PartitionSpec& spec);
std::vector<std::vector<AxisRef>*> axis_lists(Sharding& sharding);

// The integers of a parameter that is one, a list of them or a list of lists.
std::vector<int64_t*> numbers_in(Param& param);

}  // namespace shardcheck::gen
