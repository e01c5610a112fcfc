#include "engine/rules/checker.h"

#include <algorithm>

namespace shardcheck {
namespace {

RuleLabels& defined_labels() {
  static RuleLabels labels;
  return labels;
}

}  // namespace

std::span<const std::string_view> all_rule_labels() { return defined_labels(); }

namespace rules {

Rule::Rule(std::string_view label) : label_(label) {
  RuleLabels& labels = defined_labels();
  const auto place = std::lower_bound(labels.begin(), labels.end(), label);
  SHARDCHECK_ASSERT(place == labels.end() || *place != label);
  labels.insert(place, label);
}

void Checker::cite(const Rule& rule) {
  if (labels_ == nullptr || refused()) return;
  for (const std::string_view cited : *labels_) {
    if (cited.data() == rule.label().data()) return;
  }
  labels_->push_back(rule.label());
}

}  // namespace rules
}  // namespace shardcheck
