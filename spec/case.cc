#include "spec/case.h"

#include <array>
#include <set>
#include <utility>

#include "spec/errors.h"
#include "spec/last_readers.h"

namespace shardcheck {
namespace {

constexpr std::array kKinds = {CaseKind::Layout, CaseKind::Program, CaseKind::EvenExport,
                               CaseKind::ExportCall, CaseKind::TreeReshard};
constexpr std::array<std::string_view, kKinds.size()> kKindNames = {
    "layout", "program", "even_export", "export_call", "tree_reshard"};

void add_boundary(const char* side, const std::vector<BoundaryValue>& values, const Mesh& mesh,
                  std::vector<Input>& inputs) {
  for (size_t i = 0; i < values.size(); ++i) {
    const Shaped& array = values[i].array;
    inputs.push_back(
        {fmt::format("{}/{}", side, i), replicated_type(array.dtype, array.shape, mesh)});
  }
}

std::vector<std::string> program_results(const ProgramCase& body, const Expectation& expect) {
  const std::set<std::string_view> listed(body.results.begin(), body.results.end());
  const auto is_named = [&](const std::string& name) {
    return expect.types.contains(name) || expect.values.contains(name) || listed.contains(name);
  };
  std::vector<std::string> names;
  for (const Input& input : body.inputs) {
    if (body.program.empty() || is_named(input.name)) names.push_back(input.name);
  }
  const LastReaders last_readers = find_last_readers(body.program);
  for (const Op& op : body.program) {
    for (const std::string& name : op.out) {
      // An earlier body may have read a value of its own by this name.
      const auto last = last_readers.find(name);
      const bool is_read = last != last_readers.end() && last->second > &op;
      if (!is_read || is_named(name)) names.push_back(name);
    }
  }
  return names;
}

}  // namespace

Case::Case() = default;
Case::Case(const Case& other) = default;
Case::Case(Case&& other) noexcept = default;
Case& Case::operator=(const Case& other) = default;
Case& Case::operator=(Case&& other) noexcept = default;
Case::~Case() = default;

std::span<const CaseKind> all_case_kinds() { return kKinds; }

std::string_view to_text(CaseKind kind) { return kKindNames[std::to_underlying(kind)]; }

CaseKind parse_case_kind(std::string_view name) {
  for (const CaseKind kind : kKinds) {
    if (to_text(kind) == name) return kind;
  }
  unknown_name("kind", name, kKindNames);
}

std::vector<Input> case_inputs(const Case& c) {
  if (const auto* program = std::get_if<ProgramCase>(&c.body)) return program->inputs;
  if (const auto* call = std::get_if<ExportCallCase>(&c.body)) return call->inputs;
  std::vector<Input> inputs;
  if (const auto* even = std::get_if<EvenExportCase>(&c.body)) {
    add_boundary("arguments", even->arguments, even->mesh, inputs);
    add_boundary("results", even->results, even->mesh, inputs);
  } else if (const auto* tree = std::get_if<TreeReshardCase>(&c.body)) {
    for_each_leaf(tree->tree, [&](const std::string& path, const SourceLeaf& leaf) {
      inputs.push_back({path, leaf.type});
      if (!leaf.mesh.empty()) inputs.back().type.mesh = tree->meshes.at(leaf.mesh);
    });
  }
  return inputs;
}

const Program& case_program(const Case& c) {
  static const Program kNone;
  if (const auto* program = std::get_if<ProgramCase>(&c.body)) return program->program;
  const auto* call = std::get_if<ExportCallCase>(&c.body);
  return call != nullptr ? call->program : kNone;
}

void for_each_op(const Program& program, const std::function<void(const Op&)>& visit) {
  for (const Op& op : program) {
    visit(op);
    for_each_op(op.body, visit);
  }
}

std::vector<std::string> result_names(const Case& c) {
  if (const auto* program = std::get_if<ProgramCase>(&c.body))
    return program_results(*program, c.expect);
  if (!case_program(c).empty()) return case_program(c).back().out;
  std::vector<std::string> paths;
  if (const auto* tree = std::get_if<TreeReshardCase>(&c.body)) {
    for_each_leaf(tree->tree,
                  [&](const std::string& path, const SourceLeaf&) { paths.push_back(path); });
  }
  return paths;
}

Shapes case_shapes(const Case& c) {
  Shapes shapes;
  for (Input& input : case_inputs(c)) {
    if (!shapes.emplace(input.name, Shaped{input.type.dtype, std::move(input.type.shape)}).second) {
      bad_input("the input '{}' is defined twice", input.name);
    }
  }
  for (const Op& op : case_program(c)) {
    add_result_shapes(
        op, c.kind() == CaseKind::Program ? c.as<ProgramCase>().mesh : c.as<ExportCallCase>().mesh,
        shapes);
  }
  return shapes;
}

}  // namespace shardcheck
