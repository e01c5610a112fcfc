#include "suites/campaign/steering.h"

#include <algorithm>

#include "suites/campaign/cause.h"

namespace shardcheck::campaign {
namespace {

constexpr int64_t kLeastFaults = 3;

// A wrong value or type comes out of a batch like any other answer.
bool is_slow_to_meet(const Trial& trial) {
  if (!trial.judgement.fault) return false;
  const FaultClass fault = trial.fault().fault;
  return fault != FaultClass::WrongValue && fault != FaultClass::WrongType &&
         fault != FaultClass::WronglyAccepted && fault != FaultClass::Waste;
}

bool has_all(const std::vector<std::string>& features, const std::vector<std::string>& wanted) {
  return std::includes(features.begin(), features.end(), wanted.begin(), wanted.end());
}

}  // namespace

void Steering::Odds::add(bool is_fault) {
  ++cases;
  faults += is_fault ? 1 : 0;
}

bool Steering::Odds::are_high() const { return faults >= kLeastFaults && 4 * faults >= cases; }

void Steering::observe(const Trial& trial, bool is_shrunk) {
  const bool is_fault = is_slow_to_meet(trial);
  if (is_shrunk) {
    if (is_fault)
      triggers_.push_back({telling_features(trial.features), {kLeastFaults, kLeastFaults}});
    return;
  }
  for (const std::string& feature : trial.features) single_features_[feature].add(is_fault);
  for (Trigger& trigger : triggers_) {
    if (has_all(trial.features, trigger.features)) trigger.odds.add(is_fault);
  }
}

bool Steering::leads_to_known_fault(const std::vector<std::string>& features) const {
  const auto is_risky = [&](const std::string& feature) {
    const auto found = single_features_.find(feature);
    // Avoiding a whole op or kind would leave its other faults unfound.
    return found != single_features_.end() && found->second.are_high() &&
           !feature.starts_with("op:") && !feature.starts_with("kind:");
  };
  return std::any_of(features.begin(), features.end(), is_risky) ||
         std::any_of(triggers_.begin(), triggers_.end(), [&](const Trigger& trigger) {
           return trigger.odds.are_high() && has_all(features, trigger.features);
         });
}

}  // namespace shardcheck::campaign
