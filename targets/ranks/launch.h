#pragma once

#include <optional>
#include <string>
#include <vector>

#include "targets/child_process.h"
#include "targets/ranks/rendezvous.h"
#include "targets/target.h"

// Ranks are programs of their own, shardcheck-mpi and shardcheck-nccl, so that shardcheck needs
// neither library and never blocks in one.
namespace shardcheck::ranks {

inline constexpr int kMaxRanks = 256;  // that we start on one machine

// This process's place in a job of mpirun or srun.
struct LaunchedAs {
  int rank = 0;
  int rank_count = 0;
  bool one_machine = false;
};

std::optional<LaunchedAs> launched_as();

// What to start to get ranks.
struct Launch {
  int rank_count = 0;
  std::vector<ChildOptions> children;  // where there are several, child i is rank i
  Reach reach = Reach::Files;
  // If not, a launcher started all ranks but the first, and they can be joined only once.
  bool starts_all = true;
};

// The rank programs are in `folder`. Throws CannotRun, with the remedy, if the back end cannot run.
Launch plan_launch(const TargetOptions& options, const std::string& folder);

// What a process that a launcher started runs to be a rank.
std::vector<std::string> join_command(const TargetOptions& options, const std::string& folder);

// Replaces this process. Throws CannotRun.
[[noreturn]] void become(const std::vector<std::string>& command);

// The end of what a child wrote to standard error, or `otherwise` if it wrote nothing.
std::string last_words(ChildProcess& child, const std::string& otherwise);

}  // namespace shardcheck::ranks
