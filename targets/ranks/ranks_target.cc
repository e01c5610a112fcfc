#include "targets/ranks/ranks_target.h"

#include <algorithm>

#include "spec/errors.h"
#include "targets/engine/local_target.h"
#include "targets/ranks/rank_group.h"

namespace shardcheck::ranks {
namespace {

// NCCL takes tens of seconds to start on a large machine.
constexpr double kLeastStartSeconds = 60;

// A generated case has no file, so the message is the only record of it.
std::string describe_task(const Case& c, const Packet& request) {
  return fmt::format("case '{}' ({})", c.name, c.origin.empty() ? case_text(request) : c.origin);
}

// The slowest and largest of the ranks.
void merge(Timing& into, const Timing& other) {
  into.run_seconds = std::max(into.run_seconds, other.run_seconds);
  into.compile_seconds = std::max(into.compile_seconds, other.compile_seconds);
  into.bare_seconds = std::max(into.bare_seconds, other.bare_seconds);
  for (const auto& [name, value] : other.counters) {
    into.counters[name] = std::max(into.counters[name], value);
  }
}

class RanksTarget : public Target {
 public:
  RanksTarget(const TargetOptions& options, Launch launch)
      : options_(options), launch_(std::move(launch)), local_(make_local_target(1)) {
    const TargetInfo started = start();
    info_ = local_->info();
    info_.settings = options.env;
    info_.settings.insert(started.settings.begin(), started.settings.end());
    info_.settings["backend"] = options.backend;
    info_.settings["ranks"] = std::to_string(launch_.rank_count);
    info_.ranks_share_gpu = started.ranks_share_gpu;
    if (info_.ranks_share_gpu) {
      info_.notes.emplace_back("ranks share a GPU, so timings are not bandwidth figures");
    }
  }

  const TargetInfo& info() override { return info_; }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    if (options.types_only) return local_->answer(cases, options);
    std::vector<Answer> answers;
    for (const Case& c : cases) {
      try {
        answers.push_back(read_answer(ask(Say::Run, c, options.traffic ? 1 : 0).at(0)));
      } catch (const RankFailed& failure) {
        answers.push_back({.outcome = Outcome::InternalError, .message = failure.what()});
      }
    }
    return answers;
  }

  std::optional<Timing> time(const Case& c, int64_t iterations) override {
    Timing slowest;
    for (const Packet& reply : ask(Say::Time, c, iterations)) {
      const std::optional<Timing> timing = read_timing(reply);
      if (!timing) return std::nullopt;
      merge(slowest, *timing);
    }
    return slowest;
  }

 private:
  TargetInfo start() {
    const double seconds = std::max(options_.timeout_seconds, kLeastStartSeconds);
    const std::string task = fmt::format("the start of the {} back end", options_.backend);
    auto group = std::make_unique<RankGroup>(launch_, seconds);
    try {
      const Packet request{Say::Start, {std::to_string(threads_a_rank())}};
      TargetInfo started = read_info(group->ask(request, seconds, task).at(0));
      group_ = std::move(group);
      return started;
    } catch (const RankFailed& failure) {
      cannot_run("{}, during {}", failure.what(), task);
    }
  }

  int threads_a_rank() const { return std::max(1, options_.threads / launch_.rank_count); }

  std::vector<Packet> ask(Say kind, const Case& c, int64_t argument) {
    if (!group_) {
      if (!launch_.starts_all) cannot_run("the launcher's ranks have ended");
      start();
    }
    const Packet request = request_packet(kind, c, argument);
    const std::string task = describe_task(c, request);
    try {
      return group_->ask(request, options_.timeout_seconds, task);
    } catch (const RankFailed& failure) {
      group_.reset();
      if (launch_.starts_all) throw;
      cannot_run("{}, during {}", failure.what(), task);
    } catch (const CannotRun&) {
      group_.reset();
      throw;
    }
  }

  TargetOptions options_;
  Launch launch_;
  std::unique_ptr<Target> local_;  // for cases that are only typed
  TargetInfo info_;
  std::unique_ptr<RankGroup> group_;
};

}  // namespace

std::unique_ptr<Target> make_ranks_target(const TargetOptions& options, Launch launch) {
  return std::make_unique<RanksTarget>(options, std::move(launch));
}

}  // namespace shardcheck::ranks
