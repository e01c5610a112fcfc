#include "targets/engine_target.h"

#include <cstdlib>

#include "spec/errors.h"
#include "spec/files.h"
#include "targets/engine/local_target.h"
#include "targets/ranks/ranks_target.h"

namespace shardcheck {

std::unique_ptr<Target> make_engine_target(const TargetOptions& options) {
  if (options.backend != "cpu") {
    return ranks::make_ranks_target(options, ranks::plan_launch(options, program_dir()));
  }
  if (options.ranks > 1) bad_input("--ranks needs --backend mpi or --backend nccl");
  return make_local_target(options.threads);
}

std::optional<int> serve_if_rank(const TargetOptions& options) {
  if (options.target != "engine" || options.backend == "cpu") return std::nullopt;
  const std::optional<ranks::LaunchedAs> launched = ranks::launched_as();
  if (!launched || launched->rank == 0) return std::nullopt;
  for (const auto& [name, value] : options.env) setenv(name.c_str(), value.c_str(), 1);
  ranks::become(ranks::join_command(options, program_dir()));
}

}  // namespace shardcheck
