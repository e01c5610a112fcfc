#pragma once

#include "spec/case.h"

namespace shardcheck {

// Whether the export has a shard_map, or an input, output or sharding_constraint annotation that
// names an axis, even of size 1.
bool names_own_axes(const ExportCallCase& c);

// The same axes and devices, every axis auto: how an export and its call see their meshes.
Mesh with_auto_axes(const Mesh& mesh);

}  // namespace shardcheck
