#include <algorithm>
#include <cctype>

#include "spec/limits.h"
#include "spec/notation.h"
#include "spec/numbers.h"
#include "spec/op_fields.h"

namespace shardcheck {
namespace {

int64_t read_int(const Node& node) {
  const int64_t value = node.integer();
  if (value > kMaxElements || value < -kMaxElements)
    node.fail(fmt::format("{} is past the limit of 2^56", value));
  return value;
}

// Held as a double, which must not change an integer.
double read_number(const Node& node) {
  const double number = node.number();
  const std::optional<int64_t> whole = parse_integer<int64_t>(node.text());
  if (whole && (number >= 0x1p63 || static_cast<int64_t>(number) != *whole)) {
    node.fail(
        fmt::format("{} is held as an f64, which would round {}; give it as an input's `values`",
                    node.key, *whole));
  }
  return number;
}

Dims read_ints(const Node& node) {
  Dims values;
  for (const Node& item : node.list()) values.push_back(read_int(item));
  return values;
}

DimsList read_int_lists(const Node& node) {
  DimsList lists;
  for (const Node& item : node.list()) lists.push_back(read_ints(item));
  return lists;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

std::string read_choice(const Node& node, std::span<const std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (same_but_for_case(choice, node.text())) return std::string(choice);
  }
  unknown_name(node.key, node.text(), choices);
}

Mesh read_op_mesh(const Node& node, const Mesh& case_mesh) {
  const Mesh mesh = parse_mesh(node.text());
  return mesh.size() == case_mesh.size() ? Mesh(mesh.axes(), case_mesh.devices()) : mesh;
}

DotDims read_dot_dims(const Node& node) {
  std::vector<DimsList> pairs;
  for (const Node& item : node.list()) pairs.push_back(read_int_lists(item));
  if (pairs.size() != 2 || pairs[0].size() != 2 || pairs[1].size() != 2) {
    node.fail(
        "write dimension_numbers as [[lhs_contracting, rhs_contracting], [lhs_batch, rhs_batch]], "
        "such as [[[1], [0]], [[], []]]");
  }
  return {pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]};
}

IndexDims read_index_dims(const Node& node, ParamKind kind) {
  const auto& fields = index_dims_fields(kind);
  node.allow_fields(fields);
  IndexDims dims;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (const Node* field = node.find(fields[i])) dims.*kIndexDimsMembers[i] = read_ints(*field);
  }
  return dims;
}

std::vector<PartitionSpec> read_specs(const Node& node) {
  std::vector<PartitionSpec> specs;
  for (const std::string& text : read_names(node)) specs.push_back(parse_spec(text));
  return specs;
}

Param read_param(const Node& node, const ParamSchema& schema, const Mesh& mesh) {
  switch (schema.kind) {
    case ParamKind::Bool:
      return node.boolean();
    case ParamKind::Int:
      return read_int(node);
    case ParamKind::Number:
      return read_number(node);
    case ParamKind::Choice:
      return read_choice(node, schema.choices);
    case ParamKind::Ints:
      return read_ints(node);
    case ParamKind::IntLists:
      return read_int_lists(node);
    case ParamKind::Padding:
      if (node.kind != Node::Kind::Scalar) return read_int_lists(node);
      return read_choice(node, std::array<std::string_view, 2>{"SAME", "VALID"});
    case ParamKind::Strings:
      return read_names(node);
    case ParamKind::DType:
      return parse_dtype(node.text());
    case ParamKind::Spec:
      return parse_spec(node.text());
    case ParamKind::Specs:
      return read_specs(node);
    case ParamKind::Mesh:
      return read_op_mesh(node, mesh);
    case ParamKind::DotDims:
      return read_dot_dims(node);
    default:
      return read_index_dims(node, schema.kind);
  }
}

}  // namespace

const std::array<std::string_view, 5>& index_dims_fields(ParamKind kind) {
  static constexpr std::array<std::string_view, 5> kGather = {
      "offset_dims", "collapsed_slice_dims", "start_index_map", "operand_batching_dims",
      "start_indices_batching_dims"};
  static constexpr std::array<std::string_view, 5> kScatter = {
      "update_window_dims", "inserted_window_dims", "scatter_dims_to_operand_dims",
      "operand_batching_dims", "scatter_indices_batching_dims"};
  return kind == ParamKind::GatherDims ? kGather : kScatter;
}

std::vector<std::string> read_names(const Node& node) {
  if (node.kind == Node::Kind::Scalar) return {node.text()};
  std::vector<std::string> names;
  for (const Node& item : node.list()) names.push_back(item.text());
  return names;
}

Op read_op(const Node& node, const Mesh& mesh) {
  Op op{.name = node.at("op").text()};
  const OpSchema& schema = *node.at("op").located([&] { return &OpSchemas::get(op.name); });
  std::vector<std::string_view> fields = {"op", "in", "out"};
  for (const ParamSchema& param : schema.params) fields.push_back(param.name);
  if (schema.has_body) fields.insert(fields.end(), {"body", "results"});
  node.allow_fields(fields);

  if (const Node* in = node.find("in")) op.in = read_names(*in);
  op.out = read_names(node.at("out"));
  for (const ParamSchema& param : schema.params) {
    if (const Node* field = node.find(param.name)) {
      op.params.set(param.name, field->located([&] { return read_param(*field, param, mesh); }));
    }
  }
  if (schema.has_body) {
    for (const Node& inner : node.at("body").list()) op.body.push_back(read_op(inner, mesh));
    op.results = read_names(node.at("results"));
  }
  return op;
}

}  // namespace shardcheck
