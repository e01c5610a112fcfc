#include "targets/ranks/rank_group.h"

#include <fmt/ranges.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <numeric>
#include <sstream>

#include "spec/errors.h"

namespace shardcheck::ranks {
namespace {

using Clock = std::chrono::steady_clock;

// One rank's death can show first as an error on another.
constexpr double kFailureGraceSeconds = 0.25;
constexpr double kStopSeconds = 10;
constexpr double kKillSeconds = 1;
constexpr double kSilentSeconds = 1;

// "rank 2", "ranks 1, 3"
std::string name_ranks(const std::vector<int>& ranks) {
  return fmt::format("{} {}", ranks.size() == 1 ? "rank" : "ranks", fmt::join(ranks, ", "));
}

}  // namespace

// One request, from its sending to the last reply.
class RankGroup::Round {
 public:
  Round(RankGroup& group, double seconds, const std::string& task)
      : group_(group),
        seconds_(seconds),
        task_(task),
        deadline_(deadline_after(seconds)),
        states_(group.ranks_.size()) {}

  std::vector<Packet> run(const Packet& request) {
    for (int rank = 0; rank < size(); ++rank) send(rank, request);
    std::vector<pollfd> sockets;
    for (const Guest& guest : group_.ranks_) sockets.push_back({guest.connection.fd(), POLLIN, 0});
    while (replied_ < size()) {
      if (Clock::now() > deadline_) {
        if (failed_rank_) break;
        report_stall(suspects());
      }
      if (!any_becomes_ready(sockets, deadline_)) continue;
      for (int rank = 0; rank < size(); ++rank) {
        if (sockets[rank].revents != 0) hear(rank);
      }
    }
    if (failed_rank_) report_failure(*failed_rank_);

    std::vector<Packet> replies;
    for (State& state : states_) replies.push_back(std::move(*state.reply));
    return replies;
  }

 private:
  struct State {
    std::optional<Packet> reply;
    std::string gathered;
    bool is_waiting = false;
    Clock::time_point heard;
  };

  int size() const { return static_cast<int>(states_.size()); }

  void send(int rank, const Packet& packet) {
    try {
      group_.ranks_[rank].connection.send(packet, deadline_);
    } catch (const ConnectionLost& lost) {
      report_loss(rank, lost);
    }
  }

  Packet receive(int rank) {
    try {
      return group_.ranks_[rank].connection.receive(deadline_);
    } catch (const ConnectionLost& lost) {
      report_loss(rank, lost);
    }
  }

  void hear(int rank) {
    Packet packet = receive(rank);
    State& state = states_[rank];
    state.heard = Clock::now();
    state.is_waiting = packet.kind != Say::Working;
    if (packet.kind == Say::Working || packet.kind == Say::Waiting) return;
    if (packet.kind == Say::Gather || packet.kind == Say::AllGather) {
      state.gathered = std::move(packet.texts.at(0));
      if (++gathered_ == size()) hand_out(packet.kind);
      return;
    }
    if (packet.kind != Say::Done && !failed_rank_) {
      failed_rank_ = rank;
      deadline_ = deadline_after(kFailureGraceSeconds);
    }
    state.reply = std::move(packet);
    ++replied_;
  }

  void hand_out(Say kind) {
    Packet all{Say::Gathered};
    for (State& state : states_) all.texts.push_back(std::move(state.gathered));
    gathered_ = 0;
    for (int rank = 0; rank < size(); ++rank) {
      send(rank, all);
      if (kind == Say::Gather) all.texts.clear();
    }
  }

  // Those that the others are waiting for: silent, or still at work. If there are none, the ranks
  // wait for each other.
  std::vector<int> suspects() const {
    const Clock::time_point lately = deadline_after(-std::min(kSilentSeconds, seconds_ / 2));
    std::vector<int> silent;
    std::vector<int> working;
    std::vector<int> waiting;
    for (int rank = 0; rank < size(); ++rank) {
      const State& state = states_[rank];
      if (state.reply) continue;
      if (state.heard < lately) {
        silent.push_back(rank);
      } else {
        (state.is_waiting ? waiting : working).push_back(rank);
      }
    }
    if (!silent.empty()) return silent;
    return working.empty() ? waiting : working;
  }

  [[noreturn]] void report_stall(const std::vector<int>& ranks) {
    // A stopped process cannot notice that we hang up. While it is connected, its id is its own.
    for (const int rank : ranks) {
      if (group_.starts_all_) kill(group_.ranks_[rank].pid, SIGKILL);
    }
    cannot_run("{} stalled for {:g} s (see --timeout) during {}", name_ranks(ranks), seconds_,
               task_);
  }

  [[noreturn]] void report_loss(int rank, const ConnectionLost& lost) {
    if (lost.timed_out()) report_stall({rank});
    cannot_run("rank {} died during {}{}", rank, task_, group_.cause_of_death(rank));
  }

  [[noreturn]] void report_failure(int rank) {
    const Packet& reply = *states_[rank].reply;
    if (reply.kind == Say::Unable) {
      cannot_run("{} (rank {}, during {})", reply.texts.at(0), rank, task_);
    }
    throw RankFailed(fmt::format("{}\non rank {}", reply.texts.at(0), rank));
  }

  RankGroup& group_;
  double seconds_;
  const std::string& task_;
  Deadline deadline_;
  std::vector<State> states_;
  int replied_ = 0;
  int gathered_ = 0;
  std::optional<int> failed_rank_;  // the first
};

RankGroup::RankGroup(const Launch& launch, double seconds) : starts_all_(launch.starts_all) {
  const std::string folder = starts_all_ ? scratch_.emplace().path() : "";
  Listener listener(launch.reach, folder);
  for (ChildOptions options : launch.children) {
    options.env[kInvitationVariable] = listener.invitation();
    options.env[kScratchVariable] = folder;
    children_.push_back(std::make_unique<ChildProcess>(options));
  }
  admit_all(listener, launch.rank_count, seconds);
}

RankGroup::~RankGroup() {
  // A launcher kills us soon after a rank ends, and the reason is yet to be printed.
  if (!is_idle_ && !starts_all_) return;
  const Deadline deadline = deadline_after(is_idle_ ? kStopSeconds : kKillSeconds);
  for (Guest& guest : ranks_) {
    try {
      if (is_idle_) guest.connection.send({Say::Stop}, deadline);
    } catch (const ConnectionLost&) {
      is_idle_ = false;
    }
  }
  // A rank that finds its connection closed exits at once, whatever it is doing.
  for (Guest& guest : ranks_) {
    if (!is_idle_) shutdown(guest.connection.fd(), SHUT_WR);
  }
  for (Guest& guest : ranks_) {
    if (!guest.connection.await_close(deadline) && starts_all_) kill(guest.pid, SIGKILL);
  }
  // Lets mpirun reap its ranks.
  const Deadline reaped = std::max(deadline, deadline_after(kKillSeconds));
  for (const auto& child : children_) child->wait(reaped);
}

std::vector<Packet> RankGroup::ask(const Packet& request, double seconds, const std::string& task) {
  SHARDCHECK_ASSERT(is_idle_);
  is_idle_ = false;
  std::vector<Packet> replies = Round(*this, seconds, task).run(request);
  is_idle_ = true;
  return replies;
}

void RankGroup::admit_all(Listener& listener, int rank_count, double seconds) {
  const Deadline deadline = deadline_after(seconds);
  std::vector<int> missing(rank_count);
  std::iota(missing.begin(), missing.end(), 0);
  while (!missing.empty()) {
    std::optional<Guest> guest = listener.admit(deadline_after(0.02));
    if (guest && std::erase(missing, guest->rank) == 1) ranks_.push_back(std::move(*guest));
    for (const auto& child : children_) {
      if (const std::optional<int> status = child->wait()) {
        cannot_run("the ranks did not start: {}", last_words(*child, describe_exit(*status)));
      }
    }
    if (!missing.empty() && Clock::now() > deadline) {
      cannot_run("{} did not start within {:g} s: {}", name_ranks(missing), seconds,
                 last_words(*children_[0], "no reason was given"));
    }
  }
  std::sort(ranks_.begin(), ranks_.end(),
            [](const Guest& a, const Guest& b) { return a.rank < b.rank; });
}

// Empty, or some lines that each begin with a newline.
std::string RankGroup::cause_of_death(int rank) {
  if (!starts_all_ && rank != 0) return "";
  const bool is_child = children_.size() == ranks_.size();
  ChildProcess& child = *children_[is_child ? rank : 0];
  const std::optional<int> status = child.wait(deadline_after(kFailureGraceSeconds));
  std::string cause = is_child && status ? "\n" + describe_exit(*status) : "";
  std::istringstream lines(last_words(child, ""));
  for (std::string line; std::getline(lines, line);) {
    // Open MPI 4 says this whenever it outlives a rank, whatever the cause.
    if (!line.contains("PMIX ERROR: BAD-PARAM")) cause += "\n" + line;
  }
  return cause;
}

}  // namespace shardcheck::ranks
