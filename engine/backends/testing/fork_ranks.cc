#include "engine/backends/testing/fork_ranks.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "engine/backends/testing/post.h"
#include "spec/errors.h"
#include "spec/files.h"

namespace shardcheck::test {
namespace {

class PostChannel : public SideChannel {
 public:
  PostChannel(const std::string& address, int rank, int rank_count)
      : post_(address, rank), rank_(rank), rank_count_(rank_count) {}

  int rank() const override { return rank_; }

  std::vector<std::string> gather(std::string bytes) override {
    std::vector<std::string> all = all_gather(std::move(bytes));
    if (rank_ != 0) all.clear();
    return all;
  }

  std::vector<std::string> all_gather(std::string bytes) override {
    for (int peer = 0; peer < rank_count_; ++peer) post_.send(peer, bytes);
    std::vector<std::string> all;
    while (std::ssize(all) < rank_count_) {
      if (auto letter = post_.try_receive(static_cast<int>(all.size()))) all.push_back(*letter);
    }
    return all;
  }

 private:
  Post post_;
  int rank_;
  int rank_count_;
};

// An exception ends the process here, and never reaches the parent's frames.
[[noreturn]] void be_rank(const std::string& folder, int rank, int rank_count,
                          const std::function<bool(SideChannel&)>& body) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setenv("TMPDIR", folder.c_str(), 1);
  SHARDCHECK_ASSERT(std::freopen((folder + "/errors").c_str(), "a", stderr) != nullptr);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  PostChannel channel(folder + "/channel", rank, rank_count);
  std::exit(body(channel) ? 0 : 1);
}

}  // namespace

RanksOutcome fork_ranks(int rank_count, const std::function<bool(SideChannel&)>& body) {
  const std::string folder = Post::new_address();
  write_file(folder + "/errors", "");
  std::fflush(nullptr);
  std::set<pid_t> running;
  for (int rank = 0; rank < rank_count; ++rank) {
    const pid_t pid = fork();
    SHARDCHECK_ASSERT(pid >= 0);
    if (pid == 0) be_rank(folder, rank, rank_count, body);
    running.insert(pid);
  }

  RanksOutcome outcome;
  while (!running.empty()) {
    int status = 0;
    running.erase(wait(&status));
    if (status == 0) continue;
    outcome.succeeded = false;
    for (const pid_t pid : running) kill(pid, SIGKILL);
  }
  outcome.errors = read_file(folder + "/errors");
  std::filesystem::remove_all(folder);
  return outcome;
}

}  // namespace shardcheck::test
