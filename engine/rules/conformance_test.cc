#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "engine/rules/op_rule.h"
#include "engine/rules/typing.h"
#include "spec/case_file.h"
#include "spec/files.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

using Labels = std::set<std::string>;

std::vector<Case> cases_under(const std::string& folder) {
  std::vector<Case> cases;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".yaml" && entry.path().extension() != ".jsonl") continue;
    for (Case& c : read_case_file(entry.path())) cases.push_back(std::move(c));
  }
  return cases;
}

std::set<Labels> as_sets(const Groups& groups) {
  std::set<Labels> sets;
  for (const auto& group : groups) sets.emplace(group.begin(), group.end());
  return sets;
}

std::vector<std::string> as_text(const std::vector<Sharding>& shardings) {
  std::vector<std::string> texts;
  for (const Sharding& sharding : shardings) texts.push_back(to_text(sharding));
  return texts;
}

void expect_refused(const Expectation& expect, const Typing& typing) {
  ASSERT_TRUE(typing.refusal);
  if (!expect.rule.empty()) {
    EXPECT_EQ(typing.refusal->rule, expect.rule) << typing.refusal->message;
  }
  EXPECT_THAT(typing.labels, testing::Contains(typing.refusal->rule));
  // A way forward follows the cause.
  EXPECT_THAT(typing.refusal->message, testing::HasSubstr("; "));
}

void expect_accepted(const Expectation& expect, const Typing& typing) {
  ASSERT_FALSE(typing.refusal) << typing.refusal->rule << ": " << typing.refusal->message;
  for (const auto& [name, type] : expect.types) {
    EXPECT_EQ(to_text(typing.types.at(name)), to_text(type));
  }
  if (expect.arguments) {
    EXPECT_EQ(as_text(typing.arguments), as_text(*expect.arguments));
  }
  if (expect.results) {
    EXPECT_EQ(as_text(typing.results), as_text(*expect.results));
  }
  if (expect.groups) {
    EXPECT_EQ(as_sets(typing.groups), as_sets(*expect.groups));
  }
}

TEST(Conformance, EveryCaseIsTypedAsExpected) {
  const std::vector<Case> cases = cases_under(data_path("conformance"));
  EXPECT_GT(cases.size(), 6000);
  for (const Case& c : cases) {
    SCOPED_TRACE(c.origin);
    (c.expect.rejected ? expect_refused : expect_accepted)(c.expect, type_case(c));
  }
}

TEST(Conformance, EveryOpHasARule) { EXPECT_EQ(rules::OpRules::names(), OpSchemas::names()); }

Labels labels_in_code() { return {all_rule_labels().begin(), all_rule_labels().end()}; }

// "conv.C1-sharded-kernel" shows conv.C1.
std::string label_shown_by(const Case& c) { return c.name.substr(0, c.name.find('-')); }

TEST(Labels, TheProseStatesEachRuleOnce) {
  constexpr std::string_view kStart = "- **";
  std::istringstream prose(read_file(RULES_PROSE_PATH));
  std::vector<std::string> stated;
  for (std::string line; std::getline(prose, line);) {
    if (!line.starts_with(kStart)) continue;
    line.erase(0, kStart.size());
    stated.push_back(line.substr(0, line.find('*')));
  }
  std::sort(stated.begin(), stated.end());
  EXPECT_THAT(stated, testing::ElementsAreArray(labels_in_code()));
}

TEST(Labels, EachRuleHasACaseThatCitesIt) {
  Labels shown;
  for (const Case& c : cases_under(data_path("conformance") + "/rules")) {
    const std::string label = label_shown_by(c);
    EXPECT_THAT(type_case(c).labels, testing::Contains(label)) << c.origin;
    const bool is_constraint = label.contains(".C");
    // Only a refusal proves that a constraint is checked.
    if (!is_constraint || c.expect.rule == label) shown.insert(label);
  }
  EXPECT_EQ(shown, labels_in_code());
}

}  // namespace
}  // namespace shardcheck
