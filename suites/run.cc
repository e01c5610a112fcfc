#include "suites/run.h"

#include <algorithm>

#include "generators/generate.h"
#include "suites/campaign/campaign.h"
#include "suites/case_sources.h"

namespace shardcheck {
namespace {

// Where each batch starts, and then the end. A batch's values and answers are in memory together.
std::vector<size_t> batch_bounds(const std::vector<Case>& cases, size_t most_cases) {
  constexpr double kMostElements = 1 << 20;
  std::vector<size_t> bounds = {0};
  double elements = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    for (const auto& [name, shaped] : case_shapes(cases[i]))
      elements += element_count(shaped.shape);
    if (i + 1 - bounds.back() == most_cases || elements > kMostElements || i + 1 == cases.size()) {
      bounds.push_back(i + 1);
      elements = 0;
    }
  }
  return bounds;
}

}  // namespace

RunRecord run_cases(const std::vector<Case>& cases, const RunOptions& options) {
  const bool needs_values = !options.campaign.judge.types_only;
  if (needs_values) std::for_each(cases.begin(), cases.end(), check_memory);
  constexpr size_t kCasesAskedAlone = 16;
  const std::vector<size_t> bounds =
      batch_bounds(cases, options.batch ? kBlockSize : kCasesAskedAlone);

  campaign::Campaign campaign(options.campaign, {.command = "run", .seed = options.seed});
  campaign.check_expectations();
  std::atomic<size_t> next_batch = 0;
  const auto next = [&]() -> std::vector<campaign::Batch> {
    const size_t index = next_batch++;
    if (index + 1 >= bounds.size()) return {};
    std::vector<campaign::Batch> batches(1);
    batches[0] = {.cases = {cases.begin() + bounds[index], cases.begin() + bounds[index + 1]},
                  .may_batch = options.batch,
                  .position = bounds[index]};
    for (Case& c : batches[0].cases) {
      if (needs_values) complete_values(c, options.seed);
    }
    return batches;
  };
  campaign.work(next, std::ssize(bounds) - 1);
  RunRecord record = campaign.finish();
  // Features measure a generator's reach; given cases have no goal to be counted against.
  record.features.clear();
  return record;
}

}  // namespace shardcheck
