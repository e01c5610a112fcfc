#include "targets/engine_target.h"

#include "spec/errors.h"
#include "targets/engine/local_target.h"

namespace shardcheck {

std::unique_ptr<Target> make_engine_target(const TargetOptions& options) {
  if (options.backend != "cpu") cannot_run("this build has no {} back end", options.backend);
  if (options.ranks > 1) bad_input("--ranks needs --backend mpi or --backend nccl");
  return make_local_target(options.threads);
}

std::optional<int> serve_if_rank(const TargetOptions& /*options*/) { return std::nullopt; }

}  // namespace shardcheck
