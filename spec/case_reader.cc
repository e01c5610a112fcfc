#include <algorithm>
#include <set>

#include "spec/case_file.h"
#include "spec/document_builder.h"
#include "spec/files.h"
#include "spec/limits.h"
#include "spec/look_up.h"
#include "spec/notation.h"
#include "spec/op_fields.h"

namespace shardcheck {
namespace {

using Body = decltype(Case::body);

template <class Map>
const auto& look_up(const Map& known, std::string_view what, const std::string& name,
                    const Node& place) {
  return *place.located([&] { return &shardcheck::look_up(known, what, name); });
}

void allow_case_fields(const Node& node, std::initializer_list<std::string_view> own) {
  std::vector<std::string_view> fields = {"kind", "format", "name", "note", "values", "expect"};
  fields.insert(fields.end(), own);
  node.allow_fields(fields);
}

int read_device(const Node& node) {
  const int64_t id = node.integer();
  if (id < 0 || id >= kMaxDevices)
    node.fail(fmt::format("device {} is outside 0 to {}", id, kMaxDevices - 1));
  return static_cast<int>(id);
}

// From the fields `mesh` and `devices`.
Mesh read_mesh(const Node& parent) {
  const Node& text = parent.at("mesh");
  // Not every writer of YAML or JSON keeps the keys of a map in order.
  if (text.kind == Node::Kind::Map) text.fail(R"(write the mesh as text, such as "x=4, y=2")");
  Mesh mesh = text.located([&] { return parse_mesh(text.text()); });
  const Node* listed = parent.find("devices");
  if (listed == nullptr) return mesh;
  std::vector<int> devices;
  for (const Node& id : listed->list()) devices.push_back(read_device(id));
  if (devices.empty()) listed->fail("list the mesh's devices, or leave `devices` out");
  return listed->located([&] { return Mesh(mesh.axes(), devices); });
}

ArrayType read_type(const Node& node, const Mesh& mesh = {}) {
  return node.located([&] { return parse_type(node.text(), mesh); });
}

ArrayType read_unsharded_type(const Node& node, std::string_view remedy) {
  ArrayType type = read_type(node);
  if (names_axes(type.spec))
    node.fail(fmt::format("{} cannot name mesh axes here; {}", to_text(type), remedy));
  return type;
}

Sharding read_sharding(const Node& node) {
  if (node.kind == Node::Kind::List)
    node.fail("put the sharding in single quotes, or YAML reads it as a list");
  if (node.kind == Node::Kind::Null)
    node.fail(
        "the sharding is missing; put one that begins with # in single quotes, or YAML reads it as "
        "a comment");
  return node.located([&] { return parse_sharding(node.text()); });
}

const std::vector<Node>& optional_map(const Node& parent, std::string_view field) {
  static const std::vector<Node> kNone;
  const Node* node = parent.find(field);
  return node != nullptr ? node->map() : kNone;
}

Shapes shapes_of(const std::vector<Input>& inputs) {
  Shapes shapes;
  for (const Input& input : inputs) shapes[input.name] = {input.type.dtype, input.type.shape};
  return shapes;
}

Program read_program(const Node& node, const Mesh& mesh, Shapes& shapes) {
  Program program;
  for (const Node& item : node.list()) {
    program.push_back(read_op(item, mesh));
    item.located([&] { add_result_shapes(program.back(), mesh, shapes); });
  }
  return program;
}

Body read_layout(const Node& node) {
  allow_case_fields(node, {"mesh", "devices", "array"});
  return LayoutCase{read_type(node.at("array"), read_mesh(node))};
}

Body read_program_case(const Node& node) {
  allow_case_fields(node, {"mesh", "devices", "inputs", "unplaced", "program", "results"});
  ProgramCase body{.mesh = read_mesh(node)};
  const Node* unplaced = node.find("unplaced");
  std::set<std::string> on_host;
  if (unplaced != nullptr) {
    for (std::string& name : read_names(*unplaced)) on_host.insert(std::move(name));
  }
  for (const Node& input : optional_map(node, "inputs")) {
    const bool is_on_host = on_host.contains(input.key);
    body.inputs.push_back(
        {input.key, is_on_host ? read_unsharded_type(input, "an unplaced input is on no mesh")
                               : read_type(input, body.mesh)});
  }
  Shapes shapes = shapes_of(body.inputs);
  for (const std::string& name : on_host) look_up(shapes, "input", name, *unplaced);
  body.program = read_program(node.at("program"), body.mesh, shapes);
  if (shapes.empty())
    node.at("program").fail("the case has no input and no op, so it asks nothing");
  if (const Node* results = node.find("results")) {
    body.results = read_names(*results);
    for (const std::string& name : body.results) look_up(shapes, "value", name, *results);
  }
  return body;
}

std::vector<BoundaryValue> read_boundary(const Node* node) {
  std::vector<BoundaryValue> values;
  if (node == nullptr) return values;
  for (const Node& item : node->list()) {
    item.allow_fields({"array", "sharding"});
    const ArrayType type = read_unsharded_type(item.at("array"), "put them in `sharding`");
    values.push_back({{type.dtype, type.shape}, read_sharding(item.at("sharding"))});
  }
  return values;
}

Body read_even_export(const Node& node) {
  allow_case_fields(node, {"mesh", "devices", "arguments", "results"});
  return EvenExportCase{read_mesh(node), read_boundary(node.find("arguments")),
                        read_boundary(node.find("results"))};
}

ByName<PartitionSpec> read_named_specs(const Node& parent, std::string_view field,
                                       const Shapes& known, std::string_view what) {
  ByName<PartitionSpec> specs;
  for (const Node& entry : optional_map(parent, field)) {
    look_up(known, what, entry.key, entry);
    specs[entry.key] = entry.located([&] { return parse_spec(entry.text()); });
  }
  return specs;
}

Shapes only(const Shapes& shapes, const std::vector<std::string>& names) {
  Shapes chosen;
  for (const std::string& name : names) chosen[name] = shapes.at(name);
  return chosen;
}

Body read_export_call(const Node& node) {
  allow_case_fields(
      node, {"mesh", "devices", "inputs", "in_shardings", "out_shardings", "program", "call"});
  ExportCallCase body;
  if (node.find("mesh") != nullptr || node.find("devices") != nullptr) body.mesh = read_mesh(node);
  for (const Node& input : optional_map(node, "inputs")) {
    body.inputs.push_back(
        {input.key, read_unsharded_type(input, "put them in `in_shardings` or `call.shardings`")});
  }
  const Shapes inputs = shapes_of(body.inputs);
  Shapes shapes = inputs;
  body.program = read_program(node.at("program"), body.mesh, shapes);
  if (body.program.empty())
    node.at("program").fail("an export needs an op, whose result it returns");
  body.in_shardings = read_named_specs(node, "in_shardings", inputs, "input");
  body.out_shardings =
      read_named_specs(node, "out_shardings", only(shapes, body.program.back().out), "result");
  const Node& call = node.at("call");
  call.allow_fields({"mesh", "devices", "shardings"});
  body.call_mesh = read_mesh(call);
  body.call_shardings = read_named_specs(call, "shardings", inputs, "input");
  return body;
}

// Splits "f32[8@x] on left" into its notation and its mesh, which is empty if none is named.
std::pair<std::string, std::string> split_at_mesh(const Node& leaf, const ByName<Mesh>& meshes) {
  const std::string& text = leaf.text();
  const size_t notation_end = text.find_last_of("])}") + 1;
  const size_t on = text.find_first_not_of(" \t", notation_end);
  if (notation_end == 0 || on == std::string::npos) return {text, ""};
  const size_t name = text.find_first_not_of(" \t", on + 2);
  if (text.compare(on, 2, "on") != 0 || name == std::string::npos) {
    leaf.fail(fmt::format("expected 'on' and a mesh's name at the end of `{}`", text));
  }
  const std::string mesh = text.substr(name, text.find_last_not_of(" \t") + 1 - name);
  look_up(meshes, "mesh", mesh, leaf);
  return {text.substr(0, notation_end), mesh};
}

template <class Leaf, class ReadLeaf>
Tree<Leaf> read_tree(const Node& node, const ReadLeaf& read_leaf) {
  if (node.kind == Node::Kind::Null) return {};
  if (node.kind == Node::Kind::Scalar)
    return {TreeKind::Leaf, node.located([&] { return read_leaf(node); })};
  Tree<Leaf> tree{node.kind == Node::Kind::Map ? TreeKind::Map : TreeKind::List};
  std::vector<const Node*> children;
  for (const Node& child : node.children) children.push_back(&child);
  std::stable_sort(children.begin(), children.end(),
                   [](const Node* a, const Node* b) { return a->key < b->key; });
  for (const Node* child : children) {
    if (tree.kind == TreeKind::Map) tree.keys.push_back(child->key);
    tree.children.push_back(read_tree<Leaf>(*child, read_leaf));
  }
  return tree;
}

Body read_tree_reshard(const Node& node) {
  allow_case_fields(node, {"meshes", "tree", "to", "donate"});
  TreeReshardCase body;
  for (const Node& mesh : node.at("meshes").map()) {
    mesh.allow_fields({"mesh", "devices"});
    if (mesh.key.empty()) mesh.fail("a mesh needs a name");
    body.meshes[mesh.key] = read_mesh(mesh);
  }
  body.tree = read_tree<SourceLeaf>(node.at("tree"), [&](const Node& leaf) {
    const auto [notation, mesh] = split_at_mesh(leaf, body.meshes);
    const ArrayType type = parse_type(notation);
    if (mesh.empty() && names_axes(type.spec))
      bad_input("{} is sharded, so it needs 'on' and a mesh's name", notation);
    return SourceLeaf{type, mesh};
  });
  body.to = read_tree<Destination>(node.at("to"), [&](const Node& leaf) {
    const auto [notation, mesh] = split_at_mesh(leaf, body.meshes);
    const PartitionSpec spec = parse_spec(notation);
    if (mesh.empty()) bad_input("the destination {} needs 'on' and a mesh's name", notation);
    return Destination{spec, mesh};
  });
  if (const Node* donate = node.find("donate")) body.donate = donate->boolean();
  return body;
}

std::map<int, Box> read_shards(const Node& node, const ArrayType& array) {
  const std::set<int> on_mesh(array.mesh.devices().begin(), array.mesh.devices().end());
  std::map<int, Box> shards;
  for (const Node& entry : node.map()) {
    const Node id{
        .kind = Node::Kind::Scalar, .line = entry.line, .file = entry.file, .scalar = entry.key};
    const auto [shard, is_new] = shards.try_emplace(read_device(id));
    auto& [device, box] = *shard;
    if (!is_new) entry.fail(fmt::format("device {} is given twice", device));
    if (!on_mesh.contains(device)) entry.fail(fmt::format("device {} is not on the mesh", device));
    for (const Node& range : entry.list()) {
      if (range.list().size() != 2) range.fail("write each dimension of a shard as [begin, end]");
      box.push_back({range.children[0].integer(), range.children[1].integer()});
    }
    if (std::ssize(box) != array.rank()) {
      entry.fail(fmt::format("a shard of {} has {} ranges, not {}", to_text(array), array.rank(),
                             box.size()));
    }
  }
  return shards;
}

std::vector<Sharding> read_shardings(const Node& node, const std::vector<BoundaryValue>& values) {
  if (node.list().size() != values.size()) {
    node.fail(fmt::format("`expect.{0}` has {1} entries, but `{0}` has {2}", node.key,
                          node.list().size(), values.size()));
  }
  std::vector<Sharding> shardings;
  for (const Node& item : node.list()) shardings.push_back(read_sharding(item));
  return shardings;
}

Groups read_groups(const Node& node, const Shapes& leaves) {
  Groups groups;
  for (const Node& group : node.list()) {
    groups.push_back(read_names(group));
    for (const std::string& path : groups.back()) look_up(leaves, "leaf", path, group);
  }
  return groups;
}

// Only what a case of this kind can check, so that no expectation is passed over in silence.
void allow_expect_fields(const Node& node, CaseKind kind) {
  switch (kind) {
    case CaseKind::Layout:
      return node.allow_fields({"rejected", "rule", "shards"});
    case CaseKind::EvenExport:
      return node.allow_fields({"rejected", "rule", "arguments", "results"});
    case CaseKind::TreeReshard:
      return node.allow_fields({"rejected", "rule", "types", "values", "groups"});
    default:
      return node.allow_fields({"rejected", "rule", "types", "values"});
  }
}

Expectation read_expectation(const Node& node, const Case& c) {
  allow_expect_fields(node, c.kind());
  Expectation expect;
  if (const Node* rejected = node.find("rejected")) expect.rejected = rejected->boolean();
  if (const Node* rule = node.find("rule")) expect.rule = rule->text();
  for (const Node& field : node.map()) {
    if (field.key != "rejected" && (field.key == "rule") != expect.rejected) {
      field.fail(fmt::format("`{}` {} `rejected: true`", field.key,
                             expect.rejected ? "cannot go with" : "needs"));
    }
  }
  const Shapes results =
      c.kind() == CaseKind::ExportCall ? only(case_shapes(c), result_names(c)) : case_shapes(c);
  for (const Node& entry : optional_map(node, "types")) {
    look_up(results, "result", entry.key, entry);
    expect.types[entry.key] = read_type(entry);
  }
  for (const Node& entry : optional_map(node, "values")) {
    expect.values[entry.key] = read_values(entry, look_up(results, "result", entry.key, entry));
  }
  if (const Node* shards = node.find("shards"))
    expect.shards = read_shards(*shards, c.as<LayoutCase>().array);
  if (const Node* listed = node.find("arguments"))
    expect.arguments = read_shardings(*listed, c.as<EvenExportCase>().arguments);
  if (const Node* listed = node.find("results"))
    expect.results = read_shardings(*listed, c.as<EvenExportCase>().results);
  if (const Node* groups = node.find("groups")) expect.groups = read_groups(*groups, results);
  return expect;
}

Body read_body(const Node& node) {
  const Node& kind = node.at("kind");
  switch (kind.located([&] { return parse_case_kind(kind.text()); })) {
    case CaseKind::Layout:
      return read_layout(node);
    case CaseKind::Program:
      return read_program_case(node);
    case CaseKind::EvenExport:
      return read_even_export(node);
    case CaseKind::ExportCall:
      return read_export_call(node);
    default:
      return read_tree_reshard(node);
  }
}

}  // namespace

Case read_case(const Node& node) {
  if (node.kind != Node::Kind::Map) node.fail("expected a case: a map with `kind` and its fields");
  check_format(node, kCaseFormat);
  Case c;
  c.origin = node.place();
  c.body = read_body(node);
  if (const Node* name = node.find("name")) c.name = name->text();
  if (const Node* note = node.find("note")) c.note = note->text();
  if (const Node* values = node.find("values")) {
    const Shapes inputs = shapes_of(case_inputs(c));
    for (const Node& entry : values->map())
      c.values[entry.key] = read_values(entry, look_up(inputs, "input", entry.key, entry));
  }
  if (const Node* expect = node.find("expect")) c.expect = read_expectation(*expect, c);
  return c;
}

std::vector<Case> parse_cases(std::string_view text, const std::string& path) {
  std::vector<Case> cases;
  for_each_document(text, path, [&](const Node& document) {
    if (document.kind != Node::Kind::List) return cases.push_back(read_case(document));
    for (const Node& item : document.children) cases.push_back(read_case(item));
  });
  // By position and not by line, so that comments and blank lines do not rename a case.
  const std::string file = path.substr(path.rfind('/') + 1);
  const std::string stem = file.substr(0, file.rfind('.'));
  for (size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].name.empty())
      cases[i].name = cases.size() == 1 ? stem : fmt::format("{}-{}", stem, i + 1);
  }
  return cases;
}

std::vector<Case> read_case_file(const std::string& path) {
  return parse_cases(read_file(path), path);
}

Case case_from_json(const nlohmann::ordered_json& json) {
  return read_case(node_from_json(json, "case"));
}

}  // namespace shardcheck
