#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spec/answer.h"

namespace shardcheck {

// What a target says of itself.
struct TargetInfo {
  std::string name;                // "jax"
  std::string version;             // "0.10.2"
  std::string path;                // of the install
  ByName<std::string> settings;    // the user's, and named facts such as back end, ranks and GPU
  std::vector<std::string> notes;  // for every summary, such as that ranks share a GPU

  std::vector<CaseKind> kinds;   // those that it takes
  std::vector<std::string> ops;  // those that it takes; empty for all
  int max_devices = 0;           // that generated cases should use; 0 for no preference
  bool explicit_axes = true;
  bool auto_axes = true;
  bool uneven_shards = false;  // it splits them in a way of its own, so generate many
  bool runs_programs = true;   // if not, it answers them with a Partitioning
  // Its batches run in a simulator, so what fails only there is no finding.
  bool simulates_batches = false;
  // If not, the judge ignores its types and refusals, and checks values and reported shards.
  bool follows_typing_rules = true;
  // Rules that this release deliberately does not enforce: label to reason.
  ByName<std::string> departures;
  // Whether a case's answer can depend on what it was asked before, so that findings are confirmed
  // after a restart.
  bool is_process = false;
  bool ranks_share_gpu = false;
};

struct AskOptions {
  bool types_only = false;  // trace; do not compile or run
  // The target may compile cases together and with flags of ours. Otherwise each runs alone, as a
  // user would run it.
  bool may_batch = false;
  bool traffic = false;  // fill in Answer::traffic with its steps, even where that costs time
};

// One repetition of a benchmark. Times are those of the slowest rank, for one iteration.
struct Timing {
  double run_seconds = 0;
  double compile_seconds = 0;          // for the engine: typing, partitioning and planning
  std::optional<double> bare_seconds;  // a plain copy or collective of the same bytes
  ByName<double> counters;             // such as peak_bytes
};

// A program that shows a finding with the compiler alone.
struct Reproducer {
  std::string extension;  // ".py"
  std::string text;
  std::string command;  // with {} for the file
};

// For a waste finding: the most that its reproducer lets pass.
struct TrafficLimits {
  std::optional<int64_t> received_bytes;
  std::optional<int64_t> buffer_bytes;
};

// A sharding system under test. One thread uses an instance at a time.
class Target {
 public:
  virtual ~Target() = default;

  virtual const TargetInfo& info() = 0;

  // One answer a case, in order. A crash or hang is an answer, given to the case that caused it.
  // Unless `types_only`, the cases have values for all their inputs; a case without is only typed.
  virtual std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) = 0;

  // Makes the next answer come from a fresh process.
  virtual void restart() {}

  // Runs an accepted case `iterations` times back to back, after a warm-up; nothing if it cannot.
  virtual std::optional<Timing> time(const Case& /*c*/, int64_t /*iterations*/) {
    return std::nullopt;
  }

  // `c.expect` holds the right answer. The program exits non-zero while the fault is there.
  virtual std::optional<Reproducer> reproducer(const Case& /*c*/,
                                               const TrafficLimits& /*limits*/ = {}) {
    return std::nullopt;
  }
};

struct TargetOptions {
  std::string target = "engine";  // as given to --target
  ByName<std::string> env;
  std::string backend = "cpu";
  int ranks = 0;  // 0 for the back end's default
  std::string platform = "cpu";
  int threads = 1;  // that one instance may use
  double timeout_seconds = 30;
};

// Throws InputError for an unknown target, and CannotRun, with the remedy, for one that is missing.
std::unique_ptr<Target> make_target(const TargetOptions& options);

}  // namespace shardcheck
