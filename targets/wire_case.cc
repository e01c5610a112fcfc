#include "targets/wire_case.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "spec/notation.h"
#include "spec/ops/bodies.h"

namespace shardcheck::wire {
namespace {

// The case's own mesh, if it has one, comes first. Messages refer to meshes by their place here.
std::vector<Mesh> meshes_of(const Case& c) {
  std::vector<Mesh> meshes;
  const auto add = [&](const Mesh& mesh) {
    if (!mesh.empty() && std::count(meshes.begin(), meshes.end(), mesh) == 0)
      meshes.push_back(mesh);
  };
  if (const auto* body = std::get_if<LayoutCase>(&c.body)) add(body->array.mesh);
  if (const auto* body = std::get_if<ProgramCase>(&c.body)) add(body->mesh);
  if (const auto* body = std::get_if<EvenExportCase>(&c.body)) add(body->mesh);
  if (const auto* body = std::get_if<ExportCallCase>(&c.body)) {
    add(body->mesh);
    add(body->call_mesh);
  }
  if (const auto* body = std::get_if<TreeReshardCase>(&c.body)) {
    for (const auto& entry : body->meshes) add(entry.second);
  }
  for_each_op(case_program(c), [&](const Op& op) {
    if (const Mesh* mesh = op.params.find<Mesh>("mesh")) add(*mesh);
  });
  return meshes;
}

Json mesh_to_json(const Mesh& mesh) {
  Json json = Json::object();
  Json& axes = json["axes"] = Json::array();
  for (const MeshAxis& axis : mesh.axes()) {
    Json& entry = axes.emplace_back();
    entry["name"] = axis.name;
    entry["size"] = axis.size;
    entry["type"] = to_text(axis.type);
  }
  json["devices"] = mesh.devices();
  return json;
}

Json shaped_to_json(DType dtype, const Dims& shape) {
  Json json = Json::object();
  json["dtype"] = short_name(dtype);
  json["shape"] = shape;
  return json;
}

Json shapes_to_json(const Shapes& shapes) {
  Json json = Json::object();
  for (const auto& [name, shaped] : shapes) json[name] = shaped_to_json(shaped.dtype, shaped.shape);
  return json;
}

Json specs_to_json(const ByName<PartitionSpec>& specs) {
  Json json = Json::object();
  for (const auto& [name, spec] : specs) json[name] = spec_to_json(spec);
  return json;
}

Json boundary_to_json(const std::vector<BoundaryValue>& values) {
  Json json = Json::array();
  for (const BoundaryValue& value : values) {
    json.push_back(shaped_to_json(value.array.dtype, value.array.shape));
    json.back()["sharding"] = to_text(value.sharding);
  }
  return json;
}

template <class Leaf, class WriteLeaf>
Json tree_to_json(const Tree<Leaf>& tree, const WriteLeaf& write_leaf) {
  Json json;
  if (tree.kind == TreeKind::Leaf) json["leaf"] = write_leaf(tree.leaf);
  if (tree.kind == TreeKind::List) json["list"] = Json::array();
  if (tree.kind == TreeKind::Map) json["map"] = Json::object();
  for (size_t i = 0; i < tree.children.size(); ++i) {
    Json& child = tree.kind == TreeKind::Map ? json["map"][tree.keys[i]] : json["list"][i];
    child = tree_to_json(tree.children[i], write_leaf);
  }
  return json;
}

// An unknown axis is the target's to refuse, so it splits nothing here.
Json summands(const Array& whole, const ArrayType& type) {
  int64_t parts = 1;
  for (const MeshAxis& axis : type.mesh.axes()) {
    const Axes& unreduced = type.spec.unreduced;
    if (std::count(unreduced.begin(), unreduced.end(), axis.name) > 0) parts *= axis.size;
  }
  Json json = Json::array();
  for (int64_t i = 0; i < parts; ++i) json.push_back(encode_data(partial_sum(whole, i, parts)));
  return json;
}

class CaseWriter {
 public:
  CaseWriter(const Case& c, bool with_values)
      : case_(c), with_values_(with_values), meshes_(meshes_of(c)) {}

  Json write() {
    json_["kind"] = to_text(case_.kind());
    json_["meshes"] = Json::array();
    for (const Mesh& mesh : meshes_) json_["meshes"].push_back(mesh_to_json(mesh));
    std::visit([&](const auto& body) { add(body); }, case_.body);
    return std::move(json_);
  }

 private:
  void add(const LayoutCase& body) { json_["array"] = placed_type(body.array); }

  void add(const ProgramCase& body) {
    json_["mesh"] = to_json(body.mesh);
    add_program();
  }

  void add(const EvenExportCase& body) {
    json_["mesh"] = to_json(body.mesh);
    json_["boundary"]["arguments"] = boundary_to_json(body.arguments);
    json_["boundary"]["results"] = boundary_to_json(body.results);
  }

  void add(const ExportCallCase& body) {
    json_["mesh"] = to_json(body.mesh);
    add_program();
    json_["in_shardings"] = specs_to_json(body.in_shardings);
    json_["out_shardings"] = specs_to_json(body.out_shardings);
    json_["call_mesh"] = to_json(body.call_mesh);
    json_["call_shardings"] = specs_to_json(body.call_shardings);
  }

  void add(const TreeReshardCase& body) {
    add_inputs_and_results();
    int leaves = 0;
    json_["tree"] = tree_to_json(body.tree, [&](const SourceLeaf&) { return leaves++; });
    json_["to"] = tree_to_json(body.to, [&](const Destination& to) {
      Json json = Json::object();
      json["spec"] = spec_to_json(to.spec);
      json["mesh"] = to_json(body.meshes.at(to.mesh));
      return json;
    });
    json_["donate"] = body.donate;
  }

  void add_program() {
    add_inputs_and_results();
    const Shapes shapes = case_shapes(case_);
    json_["program"] =
        to_json(case_program(case_), {shapes, meshes_.empty() ? Mesh() : meshes_[0]});
    json_["shapes"] = shapes_to_json(shapes);
  }

  void add_inputs_and_results() {
    json_["results"] = result_names(case_);
    Json& inputs = json_["inputs"] = Json::array();
    for (const Input& input : case_inputs(case_)) {
      Json& json = inputs.emplace_back(placed_type(input.type));
      json["name"] = input.name;
      const auto values = case_.values.find(input.name);
      if (!with_values_ || values == case_.values.end()) continue;
      json["data"] = encode_data(values->second);
      if (!input.type.spec.unreduced.empty()) json["parts"] = summands(values->second, input.type);
    }
  }

  Json placed_type(const ArrayType& type) const {
    Json json = type_to_json(type);
    json["mesh"] = to_json(type.mesh);
    return json;
  }

  Json to_json(const Program& program, const ShapeScope& scope) const {
    Json json = Json::array();
    for (const Op& op : program) {
      Json& entry = json.emplace_back();
      entry["op"] = op.name;
      entry["in"] = op.in;
      entry["out"] = op.out;
      Json& params = entry["params"] = Json::object();
      for (const auto& [name, param] : op.params.entries()) {
        params[name] = std::visit([&](const auto& value) { return to_json(value); }, param);
      }
      if (op.results.empty()) continue;
      Shapes visible = scope.visible;
      for (const Op& later : std::span(program).subspan(&op - program.data())) {
        for (const std::string& name : later.out) visible.erase(name);
      }
      const BodyScope body = body_shapes(op, {visible, scope.mesh});
      entry["body"] = to_json(op.body, {body.visible, body.mesh});
      entry["shapes"] = shapes_to_json(body.visible);
      entry["results"] = op.results;
    }
    return json;
  }

  Json to_json(const Mesh& mesh) const {
    if (mesh.empty()) return nullptr;
    return std::find(meshes_.begin(), meshes_.end(), mesh) - meshes_.begin();
  }
  template <class Plain>
  static Json to_json(const Plain& value) {
    return value;
  }
  static Json to_json(double value) {
    return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value));
  }
  static Json to_json(DType dtype) { return short_name(dtype); }
  static Json to_json(const PartitionSpec& spec) { return spec_to_json(spec); }
  static Json to_json(const std::vector<PartitionSpec>& specs) {
    Json json = Json::array();
    for (const PartitionSpec& spec : specs) json.push_back(spec_to_json(spec));
    return json;
  }
  static Json to_json(const DotDims& dims) {
    return std::vector<DimsList>{{dims.lhs_contracting, dims.rhs_contracting},
                                 {dims.lhs_batch, dims.rhs_batch}};
  }
  static Json to_json(const IndexDims& dims) {
    return DimsList{dims.window, dims.collapsed, dims.index_map, dims.operand_batching,
                    dims.indices_batching};
  }

  const Case& case_;
  bool with_values_;
  std::vector<Mesh> meshes_;
  Json json_;
};

}  // namespace

Json case_for_adapter(const Case& c, bool with_values) {
  return CaseWriter(c, with_values).write();
}

Json expectation_to_json(const Expectation& expect) {
  Json json = Json::object();
  json["rejected"] = expect.rejected;
  json["types"] = Json::object();
  for (const auto& [name, type] : expect.types) json["types"][name] = type_to_json(type);
  json["values"] = Json::object();
  for (const auto& [name, array] : expect.values) {
    Json& value = json["values"][name] = shaped_to_json(array.dtype(), array.shape());
    value["data"] = encode_data(array);
  }
  for (const auto& [device, box] : expect.shards.value_or(std::map<int, Box>())) {
    Json& ranges = json["shards"][std::to_string(device)] = Json::array();
    for (const Range& range : box) ranges.push_back(Dims{range.begin, range.end});
  }
  const auto add_shardings = [&](const char* name, const auto& shardings) {
    if (!shardings) return;
    json[name] = Json::array();
    for (const Sharding& sharding : *shardings) json[name].push_back(to_text(sharding));
  };
  add_shardings("arguments", expect.arguments);
  add_shardings("results", expect.results);
  if (expect.groups) json["groups"] = *expect.groups;
  return json;
}

int devices_needed(const Case& c) {
  if (c.kind() == CaseKind::EvenExport) return 0;
  int64_t needed = 0;
  for (const Mesh& mesh : meshes_of(c)) {
    for (const int device : mesh.devices()) needed = std::max(needed, int64_t{device} + 1);
  }
  return static_cast<int>(std::min<int64_t>(needed, std::numeric_limits<int>::max()));
}

}  // namespace shardcheck::wire
