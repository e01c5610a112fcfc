#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "spec/array.h"
#include "spec/array_type.h"
#include "spec/op.h"
#include "spec/op_schema.h"
#include "spec/sharding.h"
#include "spec/tree.h"

namespace shardcheck {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

// The type gives the placement, so it may name auto axes. Its mesh is empty for a host array.
struct Input {
  std::string name;
  ArrayType type;

  bool operator==(const Input&) const = default;
};

struct LayoutCase {
  ArrayType array;  // on the case's mesh

  bool operator==(const LayoutCase&) const = default;
};

struct ProgramCase {
  Mesh mesh;
  std::vector<Input> inputs;
  Program program;
  std::vector<std::string> results;  // inner values that are returned too

  bool operator==(const ProgramCase&) const = default;
};

struct BoundaryValue {
  Shaped array;
  Sharding sharding;

  bool operator==(const BoundaryValue&) const = default;
};

struct EvenExportCase {
  Mesh mesh;
  std::vector<BoundaryValue> arguments;
  std::vector<BoundaryValue> results;

  bool operator==(const EvenExportCase&) const = default;
};

struct ExportCallCase {
  Mesh mesh;                  // empty for a plain one-device export
  std::vector<Input> inputs;  // unsharded, and on no mesh
  ByName<PartitionSpec> in_shardings;
  ByName<PartitionSpec> out_shardings;
  Program program;
  Mesh call_mesh;
  ByName<PartitionSpec> call_shardings;  // an input that is not named is replicated

  bool operator==(const ExportCallCase&) const = default;
};

// "f32[8@x,4] on left". A host array has no mesh name. The type's own mesh is left empty.
struct SourceLeaf {
  ArrayType type;
  std::string mesh;

  bool operator==(const SourceLeaf&) const = default;
};

// "P('y') on all"
struct Destination {
  PartitionSpec spec;
  std::string mesh;

  bool operator==(const Destination&) const = default;
};

struct TreeReshardCase {
  ByName<Mesh> meshes;
  Tree<SourceLeaf> tree;
  Tree<Destination> to;
  bool donate = false;

  bool operator==(const TreeReshardCase&) const = default;
};

// In the order of Case::body's alternatives.
enum class CaseKind : uint8_t { Layout, Program, EvenExport, ExportCall, TreeReshard };

// The paths of the leaves in each reshard call.
using Groups = std::vector<std::vector<std::string>>;

// What a case's author says that the answer is. Every part is optional.
struct Expectation {
  bool rejected = false;
  std::string rule;  // with `rejected`: the label that the spec must refuse it under
  ByName<ArrayType> types;
  ByName<Array> values;
  std::optional<std::map<int, Box>> shards;  // by device id
  std::optional<std::vector<Sharding>> arguments;
  std::optional<std::vector<Sharding>> results;
  std::optional<Groups> groups;

  bool operator==(const Expectation&) const = default;
};

// One self-contained question for a sharding system. Members are out of line to keep builds quick.
struct Case {
  std::string name;
  std::string note;
  std::string origin;  // "file:line", for messages
  std::variant<LayoutCase, ProgramCase, EvenExportCase, ExportCallCase, TreeReshardCase> body;
  ByName<Array> values;  // by the names of case_inputs(); those absent are drawn from the seed
  Expectation expect;

  Case();
  Case(const Case& other);
  Case(Case&& other) noexcept;
  Case& operator=(const Case& other);
  Case& operator=(Case&& other) noexcept;
  ~Case();

  CaseKind kind() const { return static_cast<CaseKind>(body.index()); }
  template <class Body>
  const Body& as() const {
    return std::get<Body>(body);
  }
  template <class Body>
  Body& as() {
    return std::get<Body>(body);
  }
};

std::span<const CaseKind> all_case_kinds();
std::string_view to_text(CaseKind kind);
CaseKind parse_case_kind(std::string_view name);

// The arrays that a case takes values for, each on its mesh:
//   layout: none    program, export_call: the inputs    tree_reshard: the leaves, by path
//   even_export: "arguments/0", ..., "results/0", ..., unsharded
std::vector<Input> case_inputs(const Case& c);

// The ops of a program or export_call case; empty for the other kinds.
const Program& case_program(const Case& c);

// Calls `visit` on every op, bodies included.
void for_each_op(const Program& program, const std::function<void(const Op&)>& visit);

// The values that a target returns, in order of definition.
//   program: op results that no later op reads, and any value that `results` or `expect` names
//   export_call: the last op's results    tree_reshard: the leaves    other kinds: none
std::vector<std::string> result_names(const Case& c);

// The shapes of all inputs and op results. Throws InputError for a malformed program.
Shapes case_shapes(const Case& c);

}  // namespace shardcheck
