#include "suites/campaign/tally.h"

#include <fmt/core.h>

namespace shardcheck::campaign {
namespace {

template <class T>
T& entry(ByName<T>& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? found->second : map[std::string(name)];
}

}  // namespace

void add_to_record(const Case& c, const Trial& trial, RunRecord& record) {
  const Judgement& judgement = trial.judgement;
  Counts one{.executed = judgement.executed ? 1 : 0};
  one.add(judgement.verdict);
  record.counts += one;
  entry(record.kinds, to_text(c.kind())) += one;
  for (const std::string_view rule : trial.rules) entry(record.rules, rule) += one;
  const bool is_skipped = judgement.verdict == Verdict::Skipped;
  if (is_skipped) ++record.skip_reasons[judgement.reason];
  for (const std::string& feature : trial.features) {
    if (!is_skipped) ++record.features[feature];
    if (feature.starts_with("op:")) entry(record.ops, std::string_view(feature).substr(3)) += one;
  }
}

void Proof::add(const Trial& trial) {
  if (trial.baseline) {
    const bool both_skip =
        trial.baseline == Verdict::Skipped && trial.judgement.verdict == Verdict::Skipped;
    if (!both_skip) ++baseline_judged_;
    if (!both_skip && (trial.baseline == Verdict::Failed || trial.baseline == Verdict::Skipped))
      ++baseline_failed_;
  }
  if (trial.judgement.least_bytes) ++waste_measured_;
}

std::string Proof::flaw(const RunRecord& record, const CampaignOptions& options) const {
  if (record.counts.total() == record.counts.skipped) return "no case was judged";
  if (2 * baseline_failed_ > baseline_judged_) {
    return fmt::format(
        "the baseline fails or skips {} of {} cases, so it can excuse almost anything",
        baseline_failed_, baseline_judged_);
  }
  if (options.judge.max_waste > 0 && waste_measured_ == 0)
    return "--max-waste was given, but the target's traffic was measured on no case that only "
           "moves data";
  return "";
}

}  // namespace shardcheck::campaign
