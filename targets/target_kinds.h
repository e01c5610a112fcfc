#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "spec/registry.h"
#include "targets/target.h"

namespace shardcheck {

// One value of --target, by the name before the colon. Each registers itself in its own file:
//   const TargetKinds::Add kJax({"jax"}, {"jax[:PYTHON]", "JAX and XLA", make_jax});
struct TargetKind {
  std::string_view usage;
  std::string_view summary;
  // `argument` is what follows the colon, if anything.
  std::unique_ptr<Target> (*make)(const TargetOptions& options, const std::string& argument);
  bool needs_argument = false;
};

using TargetKinds = Registry<TargetKind>;

}  // namespace shardcheck
