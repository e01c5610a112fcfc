#pragma once

#include <algorithm>

#include "spec/mesh.h"

namespace shardcheck {

inline bool has_axis_type(const Mesh& mesh, AxisType type) {
  return std::any_of(mesh.axes().begin(), mesh.axes().end(),
                     [&](const MeshAxis& axis) { return axis.type == type; });
}

// True of the empty mesh.
inline bool all_axes_are(const Mesh& mesh, AxisType type) {
  return std::all_of(mesh.axes().begin(), mesh.axes().end(),
                     [&](const MeshAxis& axis) { return axis.type == type; });
}

}  // namespace shardcheck
