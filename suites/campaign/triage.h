#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>

#include "suites/campaign/cause.h"

namespace shardcheck::campaign {

using Clock = std::chrono::steady_clock;

// A failure, confirmed and shrunk.
struct Diagnosis {
  Case shrunk;
  Trial trial;
  bool is_minimal = false;  // shrinking came to its end
  Cause cause;
  std::vector<std::string> labels;  // as in Finding
  // What to run with --batch to see a failure that does not show alone.
  std::vector<Case> batch;
};

struct TriageOptions {
  bool may_batch = false;  // how the batch was asked
  bool is_shrunk = false;
  // Shrinking stops when it reaches a failure of a known cause, or when time is up.
  std::function<bool(const Trial&)> is_known;
  std::function<bool()> is_time_up;
};

// Looks into the failure of batch[index]. Gives nothing if, on being rerun, the target is no worse
// than the baseline, or only its simulator was at fault.
std::optional<Diagnosis> triage(Examiner& examiner, std::span<const Case> batch, size_t index,
                                const Trial& failed, const TriageOptions& options);

}  // namespace shardcheck::campaign
