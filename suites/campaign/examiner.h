#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "suites/campaign/options.h"

namespace shardcheck::campaign {

// One case, asked once.
struct Trial {
  RuleLabels rules;
  std::vector<std::string> features;
  // With a baseline, failed only if the baseline passed.
  Judgement judgement;
  std::optional<Verdict> baseline;
  bool batched = false;

  bool failed() const { return judgement.verdict == Verdict::Failed; }
  const Fault& fault() const { return *judgement.fault; }
};

// One job's target and baseline.
class Examiner {
 public:
  explicit Examiner(const CampaignOptions& options);

  Target& target() { return *target_; }
  // Null without one.
  Target* baseline() { return baseline_.get(); }

  std::vector<Trial> examine(std::span<const Case> cases, bool may_batch);
  Trial examine(const Case& c, bool may_batch = false);
  void restart();

 private:
  void hold_against_baseline(const Case& c, const Typing& typing, const Answer& answer,
                             Trial& trial);

  JudgeOptions judge_options_;
  std::unique_ptr<Target> target_;
  std::unique_ptr<Target> baseline_;
};

}  // namespace shardcheck::campaign
