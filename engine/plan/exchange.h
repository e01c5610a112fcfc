#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/backends/backend.h"
#include "engine/plan/layout.h"
#include "spec/answer.h"

// The one way that data moves: "these devices have these boxes, and those need those".
namespace shardcheck {

// One array's share of an exchange.
struct Move {
  DType dtype = DType::F32;
  Layout has;  // each part covers all that is needed of it
  Layout needs;
  // Without a reducer, a needed tile is filled from the tiles of its own part. With one, it is the
  // reduction of every part p for which folds_into[p] is its part, and replicas get equal bits.
  std::optional<Reducer> reducer;
  std::vector<int> folds_into;

  // Sets both, for layouts with a tile for each position of one mesh: the part that a position has
  // folds into the part that it needs.
  void reduce_by_position(Reducer with);

  bool operator==(const Move&) const = default;
};

// A buffer for each tile of a layout; null for the tiles that other ranks host.
using Buffers = std::vector<Buffer>;

// One rank's plan: immutable, and runnable any number of times.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // Takes and gives one entry for each move. Every needed tile is written to a buffer of its own.
  virtual std::vector<Buffers> run(Backend& backend, std::span<const Buffers> sources) const = 0;

  // Adds what this rank's devices receive from other devices in one run; with `detailed`, also
  // its links, and one step, the same on all ranks, unless no device on any rank receives a byte.
  virtual void add_traffic(Traffic& traffic, bool detailed) const = 0;
};

// The moves share messages. Each device receives only the bytes that it lacks. Besides the tiles, a
// run takes three buffers of about `staging_bytes` at most, to send, receive and reduce in; 0 suits
// the back end. Each thread keeps its recent plans.
std::shared_ptr<const Exchange> plan_exchange(const Backend& backend, std::vector<Move> moves,
                                              int64_t staging_bytes = 0);

// Empties this thread's cache of plans, so that planning can be timed.
void forget_plans();

}  // namespace shardcheck
