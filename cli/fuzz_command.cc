#include <fmt/core.h>

#include <cstdio>
#include <random>

#include "cli/campaign_flags.h"
#include "spec/numbers.h"
#include "suites/fuzz.h"
#include "suites/output.h"
#include "targets/engine_target.h"

namespace shardcheck {
namespace {

class Fuzz final : public Command {
 public:
  void declare(Flags& flags) override {
    GeneratorOptions& generator = options_.generator;
    flags.add("--seed", seed_, "The same seed gives the same cases; a fresh one by default");
    flags.add_at_least<int64_t>("--cases", options_.cases, 1, "Stop after this many cases");
    flags.add_duration("--time", options_.seconds,
                       "Stop after this long; a minute if nothing else stops the run");
    flags.add_list("--kinds", kinds_, "Only these kinds of case");
    flags.add_list("--ops", generator.ops, "Only programs of these ops");
    flags.add_choice("--data", data_, {"exact", "floats", "mixed"},
                     "Small integers, or real floats with infinities and NaN");
    flags.add_at_least("--max-devices", generator.max_devices, 1,
                       "The largest mesh; 8 for most targets");
    flags.add_at_least("--max-ops", generator.max_ops, 1, "The longest program");
    flags.add("--exhaustive", options_.exhaustive,
              "Every case of a small scope, in place of random ones");
    flags.add("--corpus", options_.campaign.corpus,
              "A folder that keeps findings, and is replayed first");
    flags.add("--shard", shard_, "This machine's share of the cases, such as 3/8");
    declare_campaign(flags, options_.campaign);
  }

  int run() override {
    if (const std::optional<int> status = serve_if_rank(options_.campaign.target)) return *status;
    for (const std::string& kind : kinds_)
      options_.generator.kinds.push_back(parse_case_kind(kind));
    for (const std::string& op : options_.generator.ops) OpSchemas::get(op);
    options_.generator.data = data_ == "exact"    ? DataMode::Exact
                              : data_ == "floats" ? DataMode::Floats
                                                  : DataMode::Mixed;
    if (!shard_.empty()) read_shard();
    if (options_.cases == 0 && options_.seconds == 0 && !options_.exhaustive) options_.seconds = 60;
    options_.seed = seed_.value_or(std::random_device()());

    start_campaign("fuzz", options_.campaign);
    fmt::print("Fuzzing with --seed {}\n", options_.seed);
    std::fflush(stdout);
    return conclude(fuzz(options_), options_.campaign.out);
  }

 private:
  void read_shard() {
    constexpr int64_t kMostShards = 1'000'000;
    const size_t slash = shard_.find('/');
    const int64_t index = parse_integer<int64_t>(shard_.substr(0, slash)).value_or(0);
    const int64_t count = slash == std::string::npos
                              ? 0
                              : parse_integer<int64_t>(shard_.substr(slash + 1)).value_or(0);
    if (index < 1 || index > count || count > kMostShards)
      bad_input("--shard takes a share such as 3/8, counted from 1, not '{}'", shard_);
    if (!seed_ && !options_.exhaustive)
      bad_input("--shard needs --seed, so that all machines split the same run");
    options_.shard = static_cast<int>(index);
    options_.shard_count = static_cast<int>(count);
  }

  FuzzOptions options_;
  std::optional<uint64_t> seed_;
  std::vector<std::string> kinds_;
  std::string data_ = "mixed";
  std::string shard_;
};

const AddCommand<Fuzz> kFuzz("fuzz", "Generate cases, judge them, and shrink those that fail");

}  // namespace
}  // namespace shardcheck
