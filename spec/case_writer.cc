#include <cmath>
#include <nlohmann/json.hpp>

#include "spec/case_file.h"
#include "spec/notation.h"
#include "spec/numbers.h"
#include "spec/op_fields.h"

namespace shardcheck {
namespace {

using Json = nlohmann::ordered_json;

// JSON has no NaN or infinity, so those stay text.
Json number_json(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p53 &&
                        !(value == 0 && std::signbit(value));
  return is_whole ? Json(static_cast<int64_t>(value)) : Json(value);
}

// For a key that is known to be new. operator[] would first compare it with every other.
void append(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

template <class Items>
Json texts(const Items& items) {
  Json json = Json::array();
  for (const auto& item : items) json.push_back(to_text(item));
  return json;
}

template <class T>
Json named_texts(const ByName<T>& items) {
  Json json = Json::object();
  for (const auto& [name, item] : items) append(json, name, to_text(item));
  return json;
}

Json named_values(const ByName<Array>& arrays) {
  Json json = Json::object();
  for (const auto& [name, array] : arrays) append(json, name, values_to_json(array));
  return json;
}

void put_unless_empty(Json& json, const char* field, Json value) {
  if (!value.empty()) json[field] = std::move(value);
}

struct ParamWriter {
  ParamKind kind;

  template <class Plain>
  Json operator()(const Plain& value) const {
    return value;
  }
  Json operator()(double value) const { return number_json(value); }
  Json operator()(DType dtype) const { return short_name(dtype); }
  Json operator()(const PartitionSpec& spec) const { return to_text(spec); }
  Json operator()(const std::vector<PartitionSpec>& specs) const { return texts(specs); }
  Json operator()(const Mesh& mesh) const { return to_text(mesh); }
  Json operator()(const DotDims& dims) const {
    return std::vector<DimsList>{{dims.lhs_contracting, dims.rhs_contracting},
                                 {dims.lhs_batch, dims.rhs_batch}};
  }
  Json operator()(const IndexDims& dims) const {
    constexpr size_t kAlwaysWritten = 3;
    Json json;
    for (size_t i = 0; i < kIndexDimsMembers.size(); ++i) {
      const Dims& member = dims.*kIndexDimsMembers[i];
      if (i < kAlwaysWritten || !member.empty())
        json[std::string(index_dims_fields(kind)[i])] = member;
    }
    return json;
  }
};

Json program_json(const Program& program) {
  Json ops = Json::array();
  for (const Op& op : program) {
    Json json;
    json["op"] = op.name;
    json["in"] = op.in;
    json["out"] = op.out.size() == 1 ? Json(op.out[0]) : Json(op.out);
    const OpSchema& schema = OpSchemas::get(op.name);
    for (const ParamSchema& param : schema.params) {
      if (const Param* value = op.params.find(param.name))
        json[std::string(param.name)] = std::visit(ParamWriter{param.kind}, *value);
    }
    if (schema.has_body) {
      json["body"] = program_json(op.body);
      json["results"] = op.results;
    }
    ops.push_back(std::move(json));
  }
  return ops;
}

void put_mesh(Json& json, const Mesh& mesh) {
  if (!mesh.empty()) json["mesh"] = to_text(mesh);
  if (!mesh.has_default_devices()) json["devices"] = mesh.devices();
}

Json inputs_json(const std::vector<Input>& inputs) {
  Json json = Json::object();
  for (const Input& input : inputs) append(json, input.name, to_text(input.type));
  return json;
}

Json boundary_json(const std::vector<BoundaryValue>& values) {
  Json list = Json::array();
  for (const BoundaryValue& value : values) {
    Json& json = list.emplace_back();
    json["array"] = to_text(replicated_type(value.array.dtype, value.array.shape));
    json["sharding"] = to_text(value.sharding);
  }
  return list;
}

std::string leaf_text(const SourceLeaf& leaf) {
  return to_text(leaf.type) + (leaf.mesh.empty() ? "" : " on " + leaf.mesh);
}
std::string leaf_text(const Destination& leaf) { return to_text(leaf.spec) + " on " + leaf.mesh; }

template <class Leaf>
Json tree_json(const Tree<Leaf>& tree) {
  if (tree.kind == TreeKind::Null) return nullptr;
  if (tree.kind == TreeKind::Leaf) return leaf_text(tree.leaf);
  Json json = tree.kind == TreeKind::Map ? Json::object() : Json::array();
  for (size_t i = 0; i < tree.children.size(); ++i) {
    if (tree.kind == TreeKind::Map) {
      append(json, tree.keys[i], tree_json(tree.children[i]));
    } else {
      json.push_back(tree_json(tree.children[i]));
    }
  }
  return json;
}

void put_body(Json& json, const LayoutCase& body) {
  put_mesh(json, body.array.mesh);
  json["array"] = to_text(body.array);
}

void put_body(Json& json, const ProgramCase& body) {
  put_mesh(json, body.mesh);
  json["inputs"] = inputs_json(body.inputs);
  for (const Input& input : body.inputs) {
    if (input.type.mesh.empty()) json["unplaced"].push_back(input.name);
  }
  json["program"] = program_json(body.program);
  put_unless_empty(json, "results", body.results);
}

void put_body(Json& json, const EvenExportCase& body) {
  put_mesh(json, body.mesh);
  json["arguments"] = boundary_json(body.arguments);
  json["results"] = boundary_json(body.results);
}

void put_body(Json& json, const ExportCallCase& body) {
  put_mesh(json, body.mesh);
  json["inputs"] = inputs_json(body.inputs);
  put_unless_empty(json, "in_shardings", named_texts(body.in_shardings));
  put_unless_empty(json, "out_shardings", named_texts(body.out_shardings));
  json["program"] = program_json(body.program);
  put_mesh(json["call"], body.call_mesh);
  put_unless_empty(json["call"], "shardings", named_texts(body.call_shardings));
}

void put_body(Json& json, const TreeReshardCase& body) {
  json["meshes"] = Json::object();
  for (const auto& [name, mesh] : body.meshes) put_mesh(json["meshes"][name], mesh);
  json["tree"] = tree_json(body.tree);
  json["to"] = tree_json(body.to);
  if (body.donate) json["donate"] = true;
}

Json expectation_json(const Expectation& expect) {
  Json json = Json::object();
  if (expect.rejected) json["rejected"] = true;
  if (!expect.rule.empty()) json["rule"] = expect.rule;
  put_unless_empty(json, "types", named_texts(expect.types));
  put_unless_empty(json, "values", named_values(expect.values));
  if (expect.shards) {
    Json& shards = json["shards"] = Json::object();
    for (const auto& [device, box] : *expect.shards) {
      DimsList ranges;
      for (const Range& range : box) ranges.push_back({range.begin, range.end});
      append(shards, std::to_string(device), ranges);
    }
  }
  if (expect.arguments) json["arguments"] = texts(*expect.arguments);
  if (expect.results) json["results"] = texts(*expect.results);
  if (expect.groups) json["groups"] = *expect.groups;
  return json;
}

}  // namespace

Json values_to_json(const Array& array) {
  Json json = Json::array();
  for (int64_t index = 0; index < array.size(); ++index) {
    if (is_complex(array.dtype())) {
      json.push_back(array.element_text(index));
    } else if (is_float(array.dtype())) {
      // Through text, so that an f32's 0.1 is not written as 0.10000000149011612.
      json.push_back(number_json(*parse_real(array.element_text(index))));
    } else if (array.dtype() == DType::U64) {
      json.push_back(static_cast<uint64_t>(array.integer(index)));
    } else {
      json.push_back(array.integer(index));
    }
  }
  return json;
}

Json case_to_json(const Case& c) {
  Json json;
  json["format"] = kCaseFormat;
  json["kind"] = to_text(c.kind());
  if (!c.name.empty()) json["name"] = c.name;
  if (!c.note.empty()) json["note"] = c.note;
  std::visit([&](const auto& body) { put_body(json, body); }, c.body);
  put_unless_empty(json, "values", named_values(c.values));
  put_unless_empty(json, "expect", expectation_json(c.expect));
  return json;
}

std::string case_to_yaml(const Case& c) { return to_yaml(case_to_json(c)); }

}  // namespace shardcheck
