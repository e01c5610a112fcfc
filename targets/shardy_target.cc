#include "targets/process_target.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

std::unique_ptr<Target> make_shardy(const TargetOptions& options, const std::string& python) {
  return make_python_target("shardy_adapter", python, "jax", options);
}

// JAX still writes the programs, so this needs a Python too.
std::unique_ptr<Target> make_sdy_opt(const TargetOptions& options, const std::string& path) {
  TargetOptions with_path = options;
  with_path.env["SHARDCHECK_SDY_OPT"] = path;
  return make_process_target(
      {.argv = python_adapter_argv("shardy_adapter", ""),
       .remedy =
           "It needs a working sdy_opt, and a Python with jax; name one in SHARDCHECK_PYTHON."},
      with_path);
}

const TargetKinds::Add kShardy({"shardy"}, {"shardy[:PYTHON]", "jaxlib's Shardy", make_shardy});
const TargetKinds::Add kSdyOpt({"sdy-opt"},
                               {"sdy-opt:PATH", "your own build of Shardy", make_sdy_opt, true});

}  // namespace
}  // namespace shardcheck
