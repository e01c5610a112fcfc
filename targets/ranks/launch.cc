#include "targets/ranks/launch.h"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "spec/errors.h"

namespace shardcheck::ranks {
namespace {

// The fewest that have subgroups.
constexpr int kDefaultMpiRanks = 4;
constexpr double kCountSeconds = 60;

std::optional<int> number_in(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<int> number_in_variable(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? std::nullopt : number_in(text);
}

std::string rank_program(const std::string& backend, const std::string& folder) {
  std::string path = folder + "/shardcheck-" + backend;
  if (access(path.c_str(), X_OK) == 0) return path;
  cannot_run("{} is missing: this build has no {} back end. Install {}, run cmake and build again",
             path, backend,
             backend == "mpi" ? "Open MPI (libopenmpi-dev)" : "the CUDA toolkit and NCCL");
}

int count_gpus(const std::string& program, const ByName<std::string>& env) {
  ChildProcess child({.argv = {program, "count"}, .env = env});
  const Deadline deadline = deadline_after(kCountSeconds);
  if (const auto count = number_in(child.read_frame(deadline, 100).text)) return *count;
  const std::optional<int> status = child.wait(deadline);
  cannot_run("the nccl back end cannot run: {}",
             last_words(child, status ? describe_exit(*status) : "the GPU driver does not answer"));
}

}  // namespace

std::optional<LaunchedAs> launched_as() {
  const auto mpi_rank = number_in_variable("OMPI_COMM_WORLD_RANK");
  const auto mpi_count = number_in_variable("OMPI_COMM_WORLD_SIZE");
  if (mpi_rank && mpi_count) {
    return LaunchedAs{*mpi_rank, *mpi_count,
                      number_in_variable("OMPI_COMM_WORLD_LOCAL_SIZE") == mpi_count};
  }
  // A batch script or an interactive shell is a step of one task, and starts its own ranks.
  const auto slurm_rank = number_in_variable("SLURM_PROCID");
  const auto slurm_count = number_in_variable("SLURM_STEP_NUM_TASKS");
  if (slurm_rank && slurm_count > 1) {
    return LaunchedAs{*slurm_rank, *slurm_count, number_in_variable("SLURM_STEP_NUM_NODES") == 1};
  }
  return std::nullopt;
}

std::vector<std::string> join_command(const TargetOptions& options, const std::string& folder) {
  // MPI carries the invitation to the other ranks, for either back end.
  std::vector<std::string> command{rank_program("mpi", folder), "join"};
  if (options.backend != "mpi") command.push_back(rank_program(options.backend, folder));
  return command;
}

Launch plan_launch(const TargetOptions& options, const std::string& folder) {
  if (const std::optional<LaunchedAs> launched = launched_as()) {
    if (options.ranks != 0 && options.ranks != launched->rank_count) {
      bad_input("--ranks is {}, but the launcher started {}; leave --ranks out", options.ranks,
                launched->rank_count);
    }
    return {.rank_count = launched->rank_count,
            .children = {{join_command(options, folder), options.env}},
            .reach = launched->one_machine ? Reach::Loopback : Reach::Network,
            .starts_all = false};
  }
  if (options.ranks > kMaxRanks) {
    bad_input("--ranks is at most {}; any mesh runs on fewer ranks than it has devices", kMaxRanks);
  }

  const std::string program = rank_program(options.backend, folder);
  Launch launch{.rank_count = options.ranks};
  if (options.backend == "mpi") {
    if (launch.rank_count == 0) launch.rank_count = kDefaultMpiRanks;
    ChildOptions mpirun{{program, "start", std::to_string(launch.rank_count), program, "serve"},
                        options.env};
    // When one rank dies the others then live on, so that we see which it was.
    mpirun.env.emplace("OMPI_MCA_orte_enable_recovery", "1");
    launch.children = {mpirun};
    return launch;
  }
  if (launch.rank_count == 0) launch.rank_count = count_gpus(program, options.env);
  for (int rank = 0; rank < launch.rank_count; ++rank) {
    launch.children.push_back({{program, "serve", std::to_string(rank)}, options.env});
  }
  return launch;
}

void become(const std::vector<std::string>& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());
  cannot_run("cannot start '{}': {}", command[0], std::strerror(errno));
}

std::string last_words(ChildProcess& child, const std::string& otherwise) {
  constexpr size_t kMostBytes = 2000;
  std::string text = child.take_stderr();
  text.erase(text.find_last_not_of(" \n") + 1);
  if (text.size() > kMostBytes) text.erase(0, text.size() - kMostBytes);
  return text.empty() ? otherwise : text;
}

}  // namespace shardcheck::ranks
