#pragma once

#include <optional>

#include "spec/case.h"
#include "spec/errors.h"

namespace shardcheck {

// All that an export file must keep for a later call to be checked.
struct ExportFacts {
  int device_count = 1;
  // Whether an input, output or sharding_constraint annotation names an axis, even of size 1.
  bool names_axis = false;

  bool operator==(const ExportFacts&) const = default;
};

ExportFacts export_facts(const ExportCallCase& c);

// Why the export may not be called on that many devices, if it may not.
std::optional<Refusal> check_export_call(const ExportFacts& facts, int call_device_count);

// The same axes and devices, every axis auto: how an export and its call see their meshes.
Mesh with_auto_axes(const Mesh& mesh);

}  // namespace shardcheck
