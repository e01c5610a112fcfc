#include "suites/campaign/examiner.h"

#include <algorithm>

#include "generators/features.h"

namespace shardcheck::campaign {

Examiner::Examiner(const CampaignOptions& options)
    : judge_options_(options.judge),
      target_(options.make(options.target)),
      baseline_(options.has_baseline() ? options.make(options.baseline) : nullptr) {}

std::vector<Trial> Examiner::examine(std::span<const Case> cases, bool may_batch) {
  const AskOptions ask{.types_only = judge_options_.types_only,
                       .may_batch = may_batch,
                       .traffic = judge_options_.max_waste > 0};
  const std::vector<Answer> answers = target_->answer(cases, ask);
  SHARDCHECK_ASSERT(answers.size() == cases.size());
  std::vector<Trial> trials(cases.size());
  std::vector<Answer> baseline_answers;
  for (size_t i = 0; i < cases.size(); ++i) {
    Typing typing = type_case(cases[i]);
    Trial& trial = trials[i];
    trial.judgement = judge(cases[i], typing, answers[i], target_->info(), judge_options_);
    trial.features = case_features(cases[i], typing);
    trial.batched = answers[i].batched;
    // Most of a shrinker's candidates pass, and then the baseline's answer changes nothing.
    if (baseline_ && (cases.size() > 1 || trial.judgement.verdict != Verdict::Passed)) {
      if (baseline_answers.empty()) baseline_answers = baseline_->answer(cases, ask);
      hold_against_baseline(cases[i], typing, baseline_answers.at(i), trial);
    }
    trial.rules = std::move(typing.labels);
    std::sort(trial.rules.begin(), trial.rules.end());
    trial.rules.erase(std::unique(trial.rules.begin(), trial.rules.end()), trial.rules.end());
  }
  return trials;
}

Trial Examiner::examine(const Case& c, bool may_batch) {
  return std::move(examine({&c, 1}, may_batch)[0]);
}

void Examiner::hold_against_baseline(const Case& c, const Typing& typing, const Answer& answer,
                                     Trial& trial) {
  const Judgement theirs = judge(c, typing, answer, baseline_->info(), judge_options_);
  trial.baseline = theirs.verdict;
  // A departure whose values were checked is a right answer too.
  const bool baseline_is_right =
      theirs.verdict == Verdict::Passed || (theirs.verdict == Verdict::Expected && theirs.executed);
  Judgement& ours = trial.judgement;
  if (ours.verdict == Verdict::Failed && !baseline_is_right) {
    ours.verdict = Verdict::Expected;
    ours.reason = theirs.verdict == Verdict::Skipped ? "the baseline skips it"
                                                     : "the baseline does not pass it either";
  } else if (ours.verdict == Verdict::Skipped && baseline_is_right) {
    ours.verdict = Verdict::Failed;
    ours.fault =
        Fault{.fault = FaultClass::WronglyRefused,
              .description = "the baseline passes it, but the target skips it: " + ours.reason,
              .key = "skipped: " + ours.reason,
              .key_is_cause = true};
  }
}

void Examiner::restart() {
  target_->restart();
  if (baseline_) baseline_->restart();
}

}  // namespace shardcheck::campaign
