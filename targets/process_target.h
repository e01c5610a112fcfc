#pragma once

#include <memory>
#include <string>
#include <vector>

#include "targets/adapter_link.h"
#include "targets/target.h"

namespace shardcheck {

// Why what a target says of itself rules a case out; empty if it does not.
std::string unsupported(const Case& c, const TargetInfo& info);

// A target that lives in a child process and speaks the protocol of docs/targets.md.
// Throws CannotRun if the adapter does not start.
std::unique_ptr<Target> make_process_target(AdapterCommand command, const TargetOptions& options);

// Starts a package under targets/adapters. An empty `python` means the default one.
std::vector<std::string> python_adapter_argv(const std::string& adapter, const std::string& python);

// The target for such a package. `packages` is what pip must install for it.
std::unique_ptr<Target> make_python_target(const std::string& adapter, const std::string& python,
                                           const std::string& packages,
                                           const TargetOptions& options);

}  // namespace shardcheck
