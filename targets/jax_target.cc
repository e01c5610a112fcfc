#include "targets/process_target.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

std::unique_ptr<Target> make_jax(const TargetOptions& options, const std::string& python) {
  const std::string jax = options.platform == "gpu" ? "'jax[cuda13]'" : "jax";
  return make_python_target("jax_adapter", python, jax + " flatbuffers pathwaysutils", options);
}

const TargetKinds::Add kJax({"jax"}, {"jax[:PYTHON]", "JAX and XLA", make_jax});

}  // namespace
}  // namespace shardcheck
