#include "suites/fuzz.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "generators/features.h"
#include "spec/case_file.h"
#include "spec/lists.h"
#include "suites/campaign/campaign.h"
#include "suites/case_sources.h"

namespace shardcheck {
namespace {

using campaign::Batch;
using campaign::Campaign;

// Batching and our flags can hide a fault, so one case in this many runs as a user's would.
constexpr int64_t kAloneOneIn = 256;
// Of the cases that would be avoided, some still run, so that the odds stay true.
constexpr int64_t kUnavoidedOneIn = 32;

GeneratorOptions narrowed_to(const TargetInfo& target, GeneratorOptions options) {
  for (const CaseKind kind : options.kinds) {
    if (!contains(target.kinds, kind))
      cannot_run("{} {} does not take {} cases", target.name, target.version, to_text(kind));
  }
  if (options.kinds.empty() && options.ops.empty()) options.kinds = target.kinds;
  for (const std::string_view op : OpSchemas::names()) {
    if (target.ops.empty() || contains(target.ops, op)) continue;
    if (contains(options.ops, op))
      cannot_run("{} {} does not take the op {}", target.name, target.version, op);
    options.no_ops.emplace_back(op);
  }
  if (options.max_devices == 0)
    options.max_devices =
        target.max_devices > 0 ? target.max_devices : GeneratorOptions().max_devices;
  options.explicit_axes &= target.explicit_axes;
  options.auto_axes &= target.auto_axes;
  options.uneven_shards |= target.uneven_shards;
  options.near_misses &= target.follows_typing_rules;
  return options;
}

std::vector<Case> load_corpus(const std::string& folder, uint64_t seed) {
  std::vector<Case> cases;
  if (folder.empty() || !std::filesystem::exists(folder)) return cases;
  for (const std::string& file : case_files_in(folder)) {
    for (Case& c : read_case_file(file)) {
      check_memory(c);
      complete_values(c, seed);
      cases.push_back(std::move(c));
    }
  }
  return cases;
}

void replay(Campaign& campaign, const std::vector<Case>& corpus) {
  std::atomic<size_t> next_case = 0;
  const auto next = [&]() -> std::vector<Batch> {
    const size_t index = next_case++;
    if (index >= corpus.size()) return {};
    return {Batch{.cases = {corpus[index]}, .is_shrunk = true}};
  };
  campaign.work(next, std::ssize(corpus));
}

// Hands this machine's blocks to the jobs.
class Blocks {
 public:
  Blocks(const FuzzOptions& options, GeneratorOptions generator, Campaign& campaign)
      : options_(options),
        generator_(std::move(generator)),
        campaign_(campaign),
        case_count_(options.cases > 0 ? options.cases : std::numeric_limits<int64_t>::max()) {
    if (!options.exhaustive) return;
    enumerate_small_cases(generator_, [&](Case c) {
      enumerated_.push_back(std::move(c));
      return std::ssize(enumerated_) == case_count_;
    });
    case_count_ = std::ssize(enumerated_);
  }

  int64_t count() const { return case_count_ / kBlockSize / options_.shard_count + 1; }

  std::vector<Batch> next() {
    const int64_t block = handed_out_++ * options_.shard_count + options_.shard - 1;
    const int64_t first = block * kBlockSize;
    if (first >= case_count_ || (options_.seconds > 0 && campaign_.seconds() >= options_.seconds))
      return {};
    const int64_t size = std::min<int64_t>(kBlockSize, case_count_ - first);
    std::vector<Case> cases =
        options_.exhaustive
            ? std::vector(enumerated_.begin() + first, enumerated_.begin() + first + size)
            : generate_block(generator_, options_.seed, block);
    // With a set number of cases, which ones are judged must not hang on timing.
    const bool may_avoid = options_.cases == 0 && !options_.exhaustive;
    std::vector<Batch> batches(2);
    batches[0].may_batch = true;
    batches[0].cases.reserve(size);
    for (int64_t i = 0; i < size; ++i) {
      // Offset by the block, so that it is not always a block's first case.
      const int64_t turn = first + i + block * 7;
      const bool is_avoidable = may_avoid && campaign_.leads_to_known_fault(cases[i]);
      if (is_avoidable && turn % kUnavoidedOneIn != 0) {
        campaign_.count_avoided();
      } else {
        batches[is_avoidable || turn % kAloneOneIn == 0 ? 1 : 0].cases.push_back(
            std::move(cases[i]));
      }
    }
    return batches;
  }

 private:
  const FuzzOptions& options_;
  GeneratorOptions generator_;
  Campaign& campaign_;
  int64_t case_count_;
  std::vector<Case> enumerated_;
  std::atomic<int64_t> handed_out_ = 0;
};

void list_unreached(const GeneratorOptions& generator, RunRecord& record) {
  for (const std::string& feature : reachable_features(generator)) {
    record.features.emplace(feature, 0);
    if (feature.starts_with("op:")) record.ops.emplace(feature.substr(3), Counts());
    if (feature.starts_with("kind:")) record.kinds.emplace(feature.substr(5), Counts());
  }
}

std::string never_judged(const FuzzOptions& options, const TargetInfo& target,
                         const RunRecord& record) {
  const auto counts_of = [](const ByName<Counts>& counts, std::string_view name) {
    const auto found = counts.find(name);
    return found == counts.end() ? Counts() : found->second;
  };
  for (const std::string& op : options.generator.ops) {
    // A target that refuses the near misses and skips the rest has shown nothing of the op.
    const Counts counts = counts_of(record.ops, op);
    const bool runs = target.runs_programs && !options.campaign.judge.types_only;
    const int64_t passed = runs ? counts.executed : counts.passed;
    if (passed + counts.failed + counts.expected == 0)
      return fmt::format("no case with the op {} was judged", op);
  }
  for (const CaseKind kind : options.generator.kinds) {
    const Counts counts = counts_of(record.kinds, to_text(kind));
    if (counts.total() == counts.skipped)
      return fmt::format("no {} case was judged", to_text(kind));
  }
  return "";
}

}  // namespace

RunRecord fuzz(const FuzzOptions& options) {
  const std::vector<Case> corpus = load_corpus(options.campaign.corpus, options.seed);
  const std::string shard =
      options.shard_count > 1 ? fmt::format("{}/{}", options.shard, options.shard_count) : "";
  Campaign campaign(options.campaign, {.command = "fuzz", .seed = options.seed, .shard = shard});
  if (options.seconds > 0) campaign.wind_up_at(options.seconds);
  const GeneratorOptions generator = narrowed_to(campaign.capabilities(), options.generator);

  campaign.check_expectations();
  replay(campaign, corpus);
  Blocks blocks(options, generator, campaign);
  campaign.work([&] { return blocks.next(); }, blocks.count());

  RunRecord record = campaign.finish();
  list_unreached(generator, record);
  if (record.inconclusive.empty())
    record.inconclusive = never_judged(options, campaign.capabilities(), record);
  return record;
}

}  // namespace shardcheck
