#pragma once

#include <memory>

#include "spec/answer.h"

namespace shardcheck {

class Backend;
struct Typing;

// An accepted case, partitioned and planned. The first run puts its inputs on their devices.
// All ranks make the same calls; only rank 0's answer is complete.
class Execution {
 public:
  virtual ~Execution() = default;

  // Queues the work on the back end. Benchmarks call it many times.
  virtual void run() = 0;
  // Every shard of the last run's results, and its traffic.
  virtual Answer answer(bool detailed_traffic) = 0;
};

// The case has values for all its inputs. All three arguments outlive the execution.
std::unique_ptr<Execution> prepare(Backend& backend, const Case& c, const Typing& typing);

// The types of the case's results and, where the spec fixes them, their boxes. Nothing is run.
Answer answer_types(const Case& c);

// The detailed traffic of an accepted case, from its plan alone: it needs no values.
Traffic plan_traffic(const Case& c, const Typing& typing);

// Types the case and, if it is accepted, runs it once. A case that lacks values is only typed.
Answer run_case(Backend& backend, const Case& c, bool detailed_traffic = false);

}  // namespace shardcheck
