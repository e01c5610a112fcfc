#include "targets/ranks/scratch.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "spec/errors.h"
#include "targets/ranks/rendezvous.h"

namespace shardcheck::ranks {
namespace {

constexpr double kSweeperStartSeconds = 60;

// Its input ends when we die. It has a session of its own, so that what kills us or our children
// spares it, and it pauses so that they are dead before it sweeps.
ChildOptions sweeper_of(const std::string& path) {
  return {.argv = {"setsid", "/bin/sh", "-c", R"(echo; read _; sleep 0.2; rm -rf "$@")", "sweeper",
                   path, shared_memory_twin(path)}};
}

}  // namespace

// Not under TMPDIR, which can be longer than a socket's address.
ScratchFolder::ScratchFolder()
    : path_("/tmp/shardcheck-" + random_hex()), sweeper_(sweeper_of(path_)) {
  sweeper_.read_frame(deadline_after(kSweeperStartSeconds), /*max_bytes=*/1);
  if (mkdir(path_.c_str(), S_IRWXU) != 0) {
    cannot_run("cannot make a folder in /tmp: {}", std::strerror(errno));
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  std::filesystem::remove_all(shared_memory_twin(path_), ignored);
}

std::string shared_memory_twin(const std::string& path) {
  return "/dev/shm" / std::filesystem::path(path).filename();
}

}  // namespace shardcheck::ranks
