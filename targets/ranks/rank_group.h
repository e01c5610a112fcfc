#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "targets/ranks/launch.h"
#include "targets/ranks/scratch.h"

namespace shardcheck::ranks {

// The engine threw on a rank. The others may be waiting for it, so the group is of no more use.
class RankFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Running ranks, each with a connection of its own, so that the harness sees which one dies or
// stalls. None outlives this object or this process.
class RankGroup {
 public:
  // Waits for all ranks to connect. Throws CannotRun.
  RankGroup(const Launch& launch, double seconds);
  RankGroup(const RankGroup&) = delete;
  RankGroup& operator=(const RankGroup&) = delete;
  ~RankGroup();

  // Every rank's reply. If a rank dies, stalls or lacks something, throws CannotRun, naming the
  // rank and `task`.
  std::vector<Packet> ask(const Packet& request, double seconds, const std::string& task);

 private:
  class Round;

  void admit_all(Listener& listener, int rank_count, double seconds);
  std::string cause_of_death(int rank);

  std::optional<ScratchFolder> scratch_;  // of ranks that we start; it outlives them
  std::vector<std::unique_ptr<ChildProcess>> children_;
  std::vector<Guest> ranks_;
  bool starts_all_;
  bool is_idle_ = true;  // every rank has answered every request
};

}  // namespace shardcheck::ranks
