#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spec/case.h"
#include "spec/errors.h"

// The numbered rules of spec/RULES.md. Everything here is pure and safe to call from any thread.
namespace shardcheck {

// The rules that had a say, whether they passed or refused. Views of static text.
using RuleLabels = std::vector<std::string_view>;

// What the body of one op sees.
struct BodyTypes {
  Mesh mesh;                 // a shard_map's axes are manual here
  ByName<ArrayType> types;   // of one example, step or shard; outer values too
  ByName<BodyTypes> bodies;  // of its own ops with a body, by their first result
};

// What the spec says of a case. After a refusal, only `labels` is complete.
struct Typing {
  std::optional<Refusal> refusal;
  RuleLabels labels;
  // On their meshes, with explicit axes only.
  //   program, export_call: every input and op result    layout: "array"
  //   tree_reshard: each leaf at its destination, by path
  ByName<ArrayType> types;
  ByName<BodyTypes> bodies;  // of the ops with a body, by their first result
  // tree_reshard: as `types`, with auto axes too.
  ByName<ArrayType> destinations;
  Groups groups;                    // tree_reshard
  std::vector<Sharding> arguments;  // even_export
  std::vector<Sharding> results;    // even_export
};

// The case must be well formed. Values are not looked at.
Typing type_case(const Case& c);

struct OpTyping {
  std::optional<Refusal> refusal;
  std::vector<ArrayType> results;  // unplaced where program.R3 says so
};

// Types one more op of a program on `mesh`, given the types of the values before it.
// Throws InputError if the op is malformed.
OpTyping type_op(const Op& op, const ByName<ArrayType>& visible, const Mesh& mesh);

struct BodyTyping {
  std::optional<Refusal> refusal;
  BodyTypes body;
};

// What the first op in the body of `op` sees, so that type_op can go on from there. `body`,
// `results` and `out_specs` may still be missing. Collectives are held to their axes, and values
// to what they vary over, only once the outermost op is typed whole.
BodyTyping type_body_scope(const Op& op, const ByName<ArrayType>& visible, const Mesh& mesh);

// The type that ops see of an input: its placement without the auto axes.
ArrayType explicit_type(const ArrayType& placement);

// Every label of spec/RULES.md, sorted.
std::span<const std::string_view> all_rule_labels();

}  // namespace shardcheck
