#pragma once

#include <string>
#include <vector>

#include "spec/case.h"

namespace shardcheck {

inline constexpr int kExportFormat = 1;

// A function, as it was exported. It returns the results of its last op.
struct Export {
  Mesh mesh;  // empty for a plain one-device export
  std::vector<Input> inputs;
  ByName<PartitionSpec> in_shardings;
  ByName<PartitionSpec> out_shardings;
  Program program;

  bool operator==(const Export&) const = default;
};

Export export_of(const ExportCallCase& c);

// The file is JSON, with the fields of an export_call case that describe the function.
void save_export(const Export& function, const std::string& path);
// Throws InputError with the file, line and cause.
Export load_export(const std::string& path);
// Saves the function to a temporary file, and loads it from there.
Export saved_and_loaded(const Export& function);

// A call, for run_cases. An argument without a sharding is replicated.
Case export_call(Export function, Mesh mesh, ByName<PartitionSpec> shardings,
                 ByName<Array> arguments);

}  // namespace shardcheck
