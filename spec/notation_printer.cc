#include "spec/notation.h"

namespace shardcheck {
namespace {

template <class Items, class Print>
std::string joined(const Items& items, const char* separator, const Print& print) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += separator;
    text += print(items[i]);
  }
  return text;
}

std::string quoted_names(const Axes& axes) {
  return joined(axes, ",", [](const std::string& name) { return "'" + name + "'"; });
}

std::string spec_entry(const Axes& axes) {
  if (axes.empty()) return "None";
  return axes.size() == 1 ? quoted_names(axes) : "(" + quoted_names(axes) + ")";
}

std::string axis_refs(const std::vector<AxisRef>& axes) {
  return joined(axes, ", ", [](const AxisRef& axis) { return to_text(axis); });
}

std::string dim_sharding(const DimSharding& dim) {
  std::string text = "{" + axis_refs(dim.axes);
  if (dim.open) text += dim.axes.empty() ? "?" : ", ?";
  text += "}";
  if (dim.priority) text += "p" + std::to_string(*dim.priority);
  return text;
}

}  // namespace

std::string_view to_text(AxisType type) {
  return type == AxisType::Explicit ? "explicit" : type == AxisType::Auto ? "auto" : "manual";
}

std::string to_text(const Mesh& mesh) {
  return joined(mesh.axes(), ", ", [](const MeshAxis& axis) {
    std::string text = axis.name + "=" + std::to_string(axis.size);
    if (axis.type != AxisType::Explicit) text.append(":").append(to_text(axis.type));
    return text;
  });
}

std::string to_text(const Axes& axes) {
  if (axes.size() == 1) return axes[0];
  return "(" + joined(axes, ",", [](const std::string& name) { return name; }) + ")";
}

std::string to_text(const ArrayType& type) {
  const PartitionSpec& spec = type.spec;
  std::string text = std::string(short_name(type.dtype)) + "[";
  for (size_t dim = 0; dim < type.shape.size(); ++dim) {
    text += (dim > 0 ? "," : "") + std::to_string(type.shape[dim]);
    if (dim < spec.dims.size() && !spec.dims[dim].empty()) text += "@" + to_text(spec.dims[dim]);
  }
  text += "]";
  if (spec.unreduced.empty() && spec.reduced.empty()) return text;
  text += "{";
  if (!spec.unreduced.empty())
    text += "U:" + to_text(spec.unreduced) + (spec.reduced.empty() ? "" : ", ");
  if (!spec.reduced.empty()) text += "R:" + to_text(spec.reduced);
  return text + "}";
}

std::string to_text(const PartitionSpec& spec) {
  std::string entries = joined(spec.dims, ", ", spec_entry);
  const auto add_set = [&](const char* keyword, const Axes& axes) {
    if (axes.empty()) return;
    entries.append(entries.empty() ? "" : ", ")
        .append(keyword)
        .append("={" + quoted_names(axes) + "}");
  };
  add_set("unreduced", spec.unreduced);
  add_set("reduced", spec.reduced);
  return "P(" + entries + ")";
}

std::string to_text(const AxisRef& axis) {
  std::string text = '"' + axis.name + '"';
  if (axis.sub)
    text += ":(" + std::to_string(axis.sub->pre_size) + ")" + std::to_string(axis.sub->size);
  return text;
}

std::string to_text(const Sharding& sharding) {
  std::string text = "[" + joined(sharding.dims, ", ", dim_sharding) + "]";
  if (!sharding.replicated.empty()) text += ", replicated={" + axis_refs(sharding.replicated) + "}";
  if (!sharding.unreduced.empty()) text += ", unreduced={" + axis_refs(sharding.unreduced) + "}";
  return text;
}

}  // namespace shardcheck
