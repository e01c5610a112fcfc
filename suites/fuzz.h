#pragma once

#include <cstdint>

#include "generators/generate.h"
#include "reports/run_record.h"
#include "suites/campaign/options.h"

namespace shardcheck {

struct FuzzOptions {
  CampaignOptions campaign;
  // Narrowed to what the target takes. A max_devices of 0 leaves the choice to the target.
  GeneratorOptions generator{.max_devices = 0};
  uint64_t seed = 0;
  // The run ends at whichever limit comes first; 0 for none.
  int64_t cases = 0;
  double seconds = 0;
  // This machine's share of the cases, from 1.
  int shard = 1;
  int shard_count = 1;
  bool exhaustive = false;  // every case of a small scope, in place of random ones
};

// Replays the corpus, and then judges generated cases. Case n depends on the seed and the
// generator's options alone.
RunRecord fuzz(const FuzzOptions& options);

}  // namespace shardcheck
