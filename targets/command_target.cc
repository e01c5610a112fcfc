#include "targets/process_target.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

std::unique_ptr<Target> make_command(const TargetOptions& options, const std::string& command) {
  return make_process_target({.argv = {"/bin/sh", "-c", command},
                              .remedy = "docs/targets.md describes what an adapter must do."},
                             options);
}

const TargetKinds::Add kCommand({"cmd"}, {.usage = "cmd:COMMAND",
                                          .summary = "an adapter of your own",
                                          .make = make_command,
                                          .needs_argument = true});

}  // namespace
}  // namespace shardcheck
