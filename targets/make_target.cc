#include "targets/engine_target.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

std::unique_ptr<Target> make_engine(const TargetOptions& options, const std::string& argument) {
  if (!argument.empty()) {
    bad_input("the target 'engine' takes no ':{}'; choose a back end with --backend", argument);
  }
  return make_engine_target(options);
}

const TargetKinds::Add kEngine({"engine"}, {"engine", "the reference engine", make_engine});

}  // namespace

std::unique_ptr<Target> make_target(const TargetOptions& options) {
  const size_t colon = options.target.find(':');
  const std::string name = options.target.substr(0, colon);
  const TargetKind* kind = TargetKinds::find(name);
  if (kind == nullptr) unknown_name("target", name, TargetKinds::names());

  const bool has_colon = colon != std::string::npos;
  const std::string argument = has_colon ? options.target.substr(colon + 1) : "";
  // An empty shell variable after the colon must not quietly select the default install.
  if (argument.empty() && (has_colon || kind->needs_argument)) {
    bad_input("the target '{}' is incomplete; write {}", options.target, kind->usage);
  }
  return kind->make(options, argument);
}

}  // namespace shardcheck
