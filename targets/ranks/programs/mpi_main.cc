// shardcheck-mpi, which only shardcheck starts.
//   start N COMMAND   runs mpirun with N ranks on this machine
//   serve             is one of those ranks
//   join [PROGRAM]    is a rank of the user's launcher; PROGRAM, if given, serves in its place

#include <mpi.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "engine/backends/mpi/mpi_backend.h"
#include "spec/errors.h"
#include "targets/ranks/launch.h"
#include "targets/ranks/programs/isolate.h"
#include "targets/ranks/scratch.h"
#include "targets/ranks/serve.h"

namespace shardcheck::ranks {
namespace {

// Each yields to a variable of the user's.
constexpr std::array<std::array<const char*, 2>, 10> kOneMachineSettings{{
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    // Without it, ranks that outnumber the cores are a hundred times slower.
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    // mpirun insists on finding a remote shell, though it needs none.
    {"OMPI_MCA_plm_rsh_agent", "false"},
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    // Spares a scan for GPUs, which is slow.
    {"HWLOC_COMPONENTS", "-gl,-opencl,-cuda,-nvml"},
    // Spares each rank the loading of fabric libraries.
    {"OMPI_MCA_osc", "sm"},
}};

void keep_files_in(const std::string& scratch) {
  setenv("TMPDIR", scratch.c_str(), 1);
  const std::string segments = shared_memory_twin(scratch);
  if (mkdir(segments.c_str(), S_IRWXU) == 0) {
    setenv("OMPI_MCA_btl_vader_backing_directory", segments.c_str(), 0);
  }
}

[[noreturn]] void start(std::span<const std::string> count_and_command) {
  for (const auto& [name, value] : kOneMachineSettings) setenv(name, value, 0);
  // Inside an allocation, mpirun would spread the ranks over its machines.
  unsetenv("SLURM_JOBID");
  // A killed mpirun leaves its files, so they go where they vanish with the ranks.
  if (isolate()) {
    setenv("TMPDIR", "/dev/shm", 1);
  } else if (const char* scratch = std::getenv(kScratchVariable)) {
    keep_files_in(scratch);
  }
  std::vector<std::string> command{SHARDCHECK_MPIRUN, "--oversubscribe", "--bind-to", "none",
                                   "-np"};
  command.append_range(count_and_command);
  become(command);
}

// Only the main thread calls MPI.
void initialise_mpi() {
  int initialised = 0;
  int provided = 0;
  MPI_Initialized(&initialised);
  if (initialised == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

void serve_with_mpi(int rank) {
  serve(rank, [](SideChannel&, int threads) {
    initialise_mpi();
    return make_mpi_backend(threads);
  });
  MPI_Finalize();
}

// Rank 0 is the harness's child, and has it.
void share_invitation(const LaunchedAs& launched) {
  int rank_count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  if (rank_count != launched.rank_count) {
    cannot_run("MPI sees {} of the launcher's {} ranks; use Open MPI's mpirun or srun --mpi=pmix",
               rank_count, launched.rank_count);
  }
  std::array<char, 512> invitation{};
  if (const char* own = std::getenv(kInvitationVariable)) {
    std::strncpy(invitation.data(), own, invitation.size() - 1);
  }
  MPI_Bcast(invitation.data(), invitation.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  setenv(kInvitationVariable, invitation.data(), 1);
}

void run(std::span<const std::string> arguments) {
  if (arguments.size() > 2 && arguments[0] == "start") start(arguments.subspan(1));
  const std::optional<LaunchedAs> launched = launched_as();
  if (!launched || arguments.empty()) cannot_run("use: shardcheck run --backend mpi");
  if (arguments[0] == "join") {
    initialise_mpi();
    share_invitation(*launched);
  }
  if (arguments.size() == 1) return serve_with_mpi(launched->rank);
  MPI_Finalize();
  become({arguments[1], "serve", std::to_string(launched->rank)});
}

}  // namespace
}  // namespace shardcheck::ranks

int main(int argc, char** argv) {
  return shardcheck::ranks::run_rank_program(argc, argv, shardcheck::ranks::run);
}
