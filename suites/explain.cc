#include "suites/explain.h"

#include <algorithm>

#include "engine/engine.h"
#include "engine/plan/layout.h"
#include "engine/rules/typing.h"
#include "reports/page/text.h"
#include "spec/notation.h"
#include "suites/judging/waste.h"

namespace shardcheck {
namespace {

constexpr size_t kMostDrawnValues = 24;
// An all-gather has a link for every pair of devices.
constexpr size_t kMostPlannedDevices = 4096;

std::string mesh_text(const Mesh& mesh) {
  if (mesh.has_default_devices()) return to_text(mesh);
  std::vector<std::string> ids;
  for (const int device : mesh.devices()) ids.push_back(std::to_string(device));
  return to_text(mesh) + " on devices " + report::first_few(ids, 16);
}

bool has_auto_axes(const Mesh& mesh) {
  return std::any_of(mesh.axes().begin(), mesh.axes().end(), [](const MeshAxis& axis) {
    return axis.type == AxisType::Auto && axis.size > 1;
  });
}

class Explainer {
 public:
  explicit Explainer(const Case& c) : case_(c), typing_(type_case(c)) {}

  Explanation explain() {
    result_ = {.name = case_.name, .note = case_.note, .refusal = typing_.refusal};
    for (const std::string_view label : typing_.labels) {
      if (std::count(result_.rules.begin(), result_.rules.end(), label) == 0)
        result_.rules.emplace_back(label);
    }
    std::visit([this](const auto& body) { describe(body); }, case_.body);
    if (accepted() && case_.kind() != CaseKind::Layout) add_traffic();
    return std::move(result_);
  }

 private:
  // After a refusal no sharding is known to be valid, so nothing is laid out.
  bool accepted() const { return !typing_.refusal; }

  void describe(const LayoutCase& body) {
    result_.meshes = {mesh_text(body.array.mesh)};
    add("array", body.array, "");
  }

  void describe(const ProgramCase& body) {
    result_.meshes = {mesh_text(body.mesh)};
    for (const Input& input : body.inputs) add(input.name, input.type, "input");
    add_results(body.program);
  }

  void describe(const ExportCallCase& body) {
    result_.meshes = {"exported for " + (body.mesh.empty() ? "one device" : mesh_text(body.mesh)),
                      "called on " + mesh_text(body.call_mesh)};
    for (const Input& input : body.inputs) {
      ArrayType type = input.type;
      type.mesh = body.call_mesh;
      if (const auto spec = body.call_shardings.find(input.name);
          spec != body.call_shardings.end()) {
        type.spec = spec->second;
        type.spec.dims.resize(type.rank());
      }
      add(input.name, type, "input");
    }
    add_results(body.program);
  }

  void describe(const EvenExportCase& body) {
    result_.meshes = {mesh_text(body.mesh)};
    add_boundary("arguments", body.arguments, typing_.arguments, body.mesh);
    add_boundary("results", body.results, typing_.results, body.mesh);
  }

  void describe(const TreeReshardCase& body) {
    for (const auto& [name, mesh] : body.meshes)
      result_.meshes.push_back(name + ": " + mesh_text(mesh));
    for (const Input& leaf : case_inputs(case_)) {
      add(leaf.name, leaf.type, "source");
      if (accepted())
        add(leaf.name + " (moved)", typing_.destinations.at(leaf.name), "destination");
    }
    if (accepted()) result_.groups = typing_.groups;
  }

  void add_traffic() {
    if (most_tiles_ > kMostPlannedDevices) {
      result_.remarks.push_back(
          fmt::format("Traffic is planned for meshes of up to {} devices.", kMostPlannedDevices));
      return;
    }
    result_.traffic = plan_traffic(case_, typing_);
    if (const auto least = judging::least_cost(case_, typing_))
      result_.least_bytes = least->received_bytes;
  }

  void add_results(const Program& program) {
    bool any_auto = false;
    for (const Op& op : program) {
      for (const std::string& name : op.out) {
        const auto type = typing_.types.find(name);
        if (type == typing_.types.end()) continue;
        add(name, type->second, op.name + "(" + report::first_few(op.in, 4) + ")");
        any_auto = any_auto || has_auto_axes(type->second.mesh);
      }
    }
    if (any_auto) {
      result_.remarks.emplace_back(
          "Results are drawn by their types; a compiler may also split them over auto axes.");
    }
  }

  void add_boundary(const std::string& side, const std::vector<BoundaryValue>& values,
                    const std::vector<Sharding>& even, const Mesh& mesh) {
    for (size_t i = 0; i < values.size(); ++i) {
      const std::string name = fmt::format("{}/{}", side, i);
      const Shaped& array = values[i].array;
      const auto add_sharded = [&](const std::string& called, const Sharding& sharding,
                                   const char* source) {
        const std::string type =
            to_text(replicated_type(array.dtype, array.shape)) + " " + to_text(sharding);
        result_.values.push_back({called, type, source, array.shape});
        if (accepted()) lay_out(layout_of(mesh, array.shape, sharding));
      };
      add_sharded(name + "/inner", values[i].sharding, "inside the function");
      if (accepted()) add_sharded(name, even[i], "at the boundary");
    }
  }

  void add(const std::string& name, const ArrayType& type, const std::string& source) {
    result_.values.push_back({name, to_text(type), source, type.shape});
    if (type.mesh.empty()) {
      result_.values.back().remark = "on no mesh";
    } else if (accepted()) {
      lay_out(layout_of(type.mesh, type.shape, type.spec));
    }
  }

  // Of the latest value.
  void lay_out(Layout layout) {
    most_tiles_ = std::max(most_tiles_, layout.size());
    Explanation::Value& value = result_.values.back();
    const auto same = std::find_if(drawn_.begin(), drawn_.end(),
                                   [&](const auto& each) { return each.second == layout; });
    if (same != drawn_.end()) {
      value.remark = "laid out like " + same->first;
    } else if (drawn_.size() == kMostDrawnValues) {
      value.remark = "not drawn";
    } else {
      for (const Tile& tile : layout)
        value.shards.push_back({.device = tile.device, .box = tile.box, .part = tile.part});
      drawn_.emplace_back(value.name, std::move(layout));
    }
  }

  const Case& case_;
  Typing typing_;
  Explanation result_;
  size_t most_tiles_ = 0;
  std::vector<std::pair<std::string, Layout>> drawn_;
};

}  // namespace

Explanation explain(const Case& c) { return Explainer(c).explain(); }

}  // namespace shardcheck
