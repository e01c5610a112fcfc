#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

#include "spec/case_file.h"
#include "spec/files.h"
#include "suites/case_sources.h"
#include "suites/fuzz.h"
#include "suites/run.h"

// Whole runs against the engine, with faults planted in its answers.
namespace shardcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Tamper = std::function<void(const Case&, const AskOptions&, Answer&)>;

class Tampered final : public Target {
 public:
  Tampered(Tamper tamper, bool simulates_batches) : tamper_(std::move(tamper)) {
    info_.simulates_batches = simulates_batches;
  }

  const TargetInfo& info() override { return info_; }
  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::vector<Answer> answers = engine_->answer(cases, options);
    for (size_t i = 0; i < cases.size(); ++i) {
      answers[i].batched = options.may_batch;
      if (answers[i].outcome == Outcome::Accepted) tamper_(cases[i], options, answers[i]);
    }
    return answers;
  }

 private:
  std::unique_ptr<Target> engine_ = make_target({});
  TargetInfo info_ = engine_->info();
  Tamper tamper_;
};

bool has_op(const Case& c, std::string_view name,
            const std::function<bool(const Op&)>& narrow = {}) {
  const Program& program = case_program(c);
  return std::any_of(program.begin(), program.end(),
                     [&](const Op& op) { return op.name == name && (!narrow || narrow(op)); });
}

bool is_sharded(const Case& c) {
  const std::vector<Input> inputs = case_inputs(c);
  return std::any_of(inputs.begin(), inputs.end(),
                     [](const Input& input) { return names_axes(input.type.spec); });
}

Tamper crash_if(std::function<bool(const Case&, const AskOptions&)> holds) {
  return [holds = std::move(holds)](const Case& c, const AskOptions& ask, Answer& answer) {
    if (holds(c, ask))
      answer = {.outcome = Outcome::Crashed,
                .message = "Check failed: planted",
                .batched = answer.batched};
  };
}

Tamper crash_in_sharded(const char* op) {
  return crash_if(
      [op](const Case& c, const AskOptions&) { return has_op(c, op) && is_sharded(c); });
}

Tamper both(const Tamper& first, const Tamper& second) {
  return [=](const Case& c, const AskOptions& ask, Answer& answer) {
    first(c, ask, answer);
    second(c, ask, answer);
  };
}

void spoil(Answer& answer) {
  Array& data = *answer.values[0].shards[0].data;
  if (data.size() > 0) data.set_integer(0, data.real(0) == 0 ? 1 : 0);
}

// Of pads whose padding_config has an entry with this sign in this column.
Tamper spoil_pads(int column, int sign) {
  return [=](const Case& c, const AskOptions&, Answer& answer) {
    const auto is_narrow = [=](const Op& op) {
      const auto& config = op.params.get<DimsList>("padding_config");
      return std::any_of(config.begin(), config.end(),
                         [=](const Dims& dim) { return dim[column] * sign > 0; });
    };
    if (has_op(c, "pad", is_narrow)) spoil(answer);
  };
}

const Tamper kHonest = [](const Case&, const AskOptions&, Answer&) {};

class Campaigns : public testing::Test {
 protected:
  Campaigns() { std::filesystem::remove_all(dir_); }
  ~Campaigns() override { std::filesystem::remove_all(dir_); }

  RunRecord fuzz_with(const Tamper& target, const Tamper& baseline = {}) {
    options_.campaign.baseline.target = baseline ? "baseline" : "";
    options_.campaign.make = [=, this](const TargetOptions& side) {
      return std::make_unique<Tampered>(side.target == "baseline" ? baseline : target,
                                        simulates_batches_);
    };
    return fuzz(options_);
  }

  const std::string dir_ = fmt::format("{}shardcheck-{}", testing::TempDir(), getpid());
  bool simulates_batches_ = false;
  FuzzOptions options_{.campaign = {.jobs = 1},
                       .generator = {.ops = {"pad", "neg", "rev"}, .data = DataMode::Exact},
                       .seed = 1,
                       .cases = 400};
};

TEST_F(Campaigns, TheBuiltInSuitePassesOnTheEngineWithTheLeastTraffic) {
  const RunRecord run = run_cases(load_cases({}), {});
  EXPECT_EQ(run.counts.passed, run.counts.total());
  EXPECT_GT(run.counts.executed, 3000);
  int reshards = 0;
  for (const CaseRecord& c : run.cases) {
    if (!c.least_bytes) continue;
    EXPECT_EQ(c.received_bytes, c.least_bytes) << c.name;
    ++reshards;
  }
  EXPECT_GT(reshards, 300);
}

TEST_F(Campaigns, FuzzingTheEngineFindsNothing) {
  const RunRecord run = fuzz({.seed = 1, .cases = 30'000});
  EXPECT_EQ(run.counts.passed, 30'000);
  EXPECT_EQ(run.inconclusive, "");
}

TEST_F(Campaigns, ASeedGivesTheSameCasesHoweverTheRunIsSplit) {
  const auto cases_of = [&](int jobs, int shard_count) {
    std::mutex mutex;
    std::multiset<std::string> seen;
    options_.campaign.jobs = jobs;
    options_.shard_count = shard_count;
    for (options_.shard = 1; options_.shard <= shard_count; ++options_.shard) {
      fuzz_with([&](const Case& c, const AskOptions&, Answer&) {
        const std::lock_guard lock(mutex);
        seen.insert(case_to_yaml(c));
      });
    }
    return seen;
  };
  const auto alone = cases_of(1, 1);
  EXPECT_GT(alone.size(), 300);
  EXPECT_TRUE(alone == cases_of(4, 1));
  EXPECT_TRUE(alone == cases_of(2, 3));
}

TEST_F(Campaigns, ACauseIsReportedOnceShrunkAndReplayable) {
  options_.campaign.out = dir_;
  const RunRecord run = fuzz_with(crash_in_sharded("rev"));
  ASSERT_EQ(run.findings.size(), 1);
  const Finding& finding = run.findings[0];
  EXPECT_EQ(finding.signature, "crash in rev: Check failed planted");
  EXPECT_EQ(finding.count, run.counts.failed);
  EXPECT_GT(finding.count, 20);
  EXPECT_THAT(finding.labels, IsEmpty());
  EXPECT_EQ(case_program(finding.shrunk).size(), 1);
  EXPECT_LE(finding.shrunk.as<ProgramCase>().mesh.size(), 2);
  EXPECT_EQ(
      run_cases(read_case_file(dir_ + "/" + finding.case_file), {options_.campaign}).counts.failed,
      1);
}

TEST_F(Campaigns, AFaultThatNeedsAnOpTwiceDoesNotHideOneInTheOpAlone) {
  const Tamper twice = [](const Case& c, const AskOptions&, Answer& answer) {
    const Program& ops = case_program(c);
    if (std::count_if(ops.begin(), ops.end(), [](const Op& op) { return op.name == "pad"; }) > 1)
      spoil(answer);
  };
  const RunRecord run = fuzz_with(both(twice, spoil_pads(2, 1)));
  const auto has_ops = [](size_t count) {
    return [count](const Finding& finding) { return case_program(finding.shrunk).size() == count; };
  };
  EXPECT_TRUE(std::any_of(run.findings.begin(), run.findings.end(), has_ops(1)));
  EXPECT_TRUE(std::any_of(run.findings.begin(), run.findings.end(), has_ops(2)));
}

TEST_F(Campaigns, OneErrorInManyOpsIsOneFinding) {
  const RunRecord run = fuzz_with([](const Case& c, const AskOptions&, Answer& answer) {
    if (is_sharded(c)) answer = {.outcome = Outcome::InternalError, .message = "lost f32[4@x]"};
  });
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].signature, "internal-error: lost");
  EXPECT_EQ(run.findings[0].count, run.counts.failed);
}

TEST_F(Campaigns, FindingsAreLabelledByHowTheyShow) {
  const auto labels = [&](const std::function<bool(const Case&, const AskOptions&)>& holds) {
    return fuzz_with(crash_if([&](const Case& c, const AskOptions& ask) {
             return has_op(c, "rev") && holds(c, ask);
           }))
        .findings.at(0)
        .labels;
  };
  EXPECT_THAT(labels([](const Case&, const AskOptions&) { return true; }),
              ElementsAre("also-unsharded"));
  EXPECT_THAT(labels([](const Case&, const AskOptions& ask) { return ask.may_batch; }),
              ElementsAre("only-in-batch"));
  int calls = 0;
  EXPECT_THAT(labels([&](const Case&, const AskOptions&) { return calls++ == 0; }),
              ElementsAre("intermittent"));
}

TEST_F(Campaigns, WhatFailsOnlyInASimulatorIsNoFinding) {
  simulates_batches_ = true;
  const RunRecord run =
      fuzz_with(crash_if([](const Case&, const AskOptions& ask) { return ask.may_batch; }));
  EXPECT_THAT(run.findings, IsEmpty());
  EXPECT_GT(run.counts.expected, 0);
  EXPECT_EQ(fuzz_with(crash_in_sharded("rev")).findings.size(), 1);
}

TEST_F(Campaigns, InASimulatorTheFirstOpThatFailsIsTheCause) {
  simulates_batches_ = true;
  const RunRecord run = fuzz_with([](const Case& c, const AskOptions&, Answer& answer) {
    if (!has_op(c, "rev")) return;
    answer.outcome = Outcome::InternalError;
    answer.message = "bad operand of " + case_program(c).back().name;
  });
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].description, "bad operand of rev");
}

TEST_F(Campaigns, ACrashThatABatchPinsOnABystanderJoinsItsCause) {
  int batched = 0;
  const RunRecord run = fuzz_with(crash_if([&](const Case& c, const AskOptions& ask) {
    if (has_op(c, "rev")) return is_sharded(c);
    return ask.may_batch && batched++ == 0;
  }));
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].signature, "crash in rev: Check failed planted");
}

TEST_F(Campaigns, SomeCasesRunAloneSinceABatchCanHideAFault) {
  options_.cases = 2000;
  EXPECT_GT(fuzz_with(crash_if([](const Case&, const AskOptions& ask) {
              return !ask.may_batch;
            })).counts.failed,
            0);
}

TEST_F(Campaigns, TheCorpusIsReplayedFirst) {
  options_.campaign.corpus = dir_;
  fuzz_with(crash_in_sharded("rev"));
  options_.generator.ops = {"abs"};
  EXPECT_EQ(fuzz_with(crash_in_sharded("rev")).findings.size(), 1);
}

TEST_F(Campaigns, AGateFailsOnlyWhatTheChangeBroke) {
  const Tamper old_fault = crash_if([](const Case& c, const AskOptions&) {
    return has_op(c, "rev") && case_program(c).size() == 1;
  });
  const RunRecord same = fuzz_with(old_fault, old_fault);
  EXPECT_THAT(same.findings, IsEmpty());
  EXPECT_GT(same.counts.expected, 0);
  EXPECT_THAT(same.notes, Contains(HasSubstr("the same install")));

  const RunRecord changed = fuzz_with(both(old_fault, crash_in_sharded("neg")), old_fault);
  ASSERT_EQ(changed.findings.size(), 1);
  EXPECT_THAT(changed.findings[0].signature, HasSubstr("crash in neg"));
}

TEST_F(Campaigns, AGateIsNotRedByChance) {
  uint64_t state = 1;
  const Tamper flaky = crash_if([&](const Case& c, const AskOptions&) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return has_op(c, "rev") && case_program(c).size() == 1 && (state >> 63U) == 1;
  });
  EXPECT_THAT(fuzz_with(flaky, flaky).findings, IsEmpty());
  EXPECT_FALSE(fuzz_with(flaky, kHonest).findings.empty());
}

TEST_F(Campaigns, AGateIsNotGreenForNothing) {
  const Tamper skips_rev = [](const Case& c, const AskOptions&, Answer& answer) {
    if (has_op(c, "rev")) answer = {.outcome = Outcome::Skipped, .message = "no rev"};
  };
  EXPECT_THAT(fuzz_with(skips_rev, kHonest).findings.at(0).description,
              HasSubstr("the target skips it"));
  EXPECT_THAT(fuzz_with(skips_rev).inconclusive, HasSubstr("no case with the op rev was judged"));
  const Tamper broken = crash_if([](const Case&, const AskOptions&) { return true; });
  EXPECT_THAT(fuzz_with(broken, broken).inconclusive, HasSubstr("the baseline fails"));
}

TEST_F(Campaigns, ExpectationsExcuseKnownFaultsOnly) {
  const Tamper interior = spoil_pads(2, 1);
  options_.campaign.expectations = dir_ + "/known.yaml";
  options_.campaign.update_expectations = true;
  EXPECT_GT(fuzz_with(interior).counts.failed, 0);

  options_.campaign.update_expectations = false;
  const RunRecord known = fuzz_with(interior);
  EXPECT_EQ(known.counts.failed, 0);
  EXPECT_GT(known.counts.expected, 0);
  EXPECT_GT(fuzz_with(both(interior, spoil_pads(0, -1))).counts.failed, 0)
      << "a new fault in the same op";
  EXPECT_THAT(fuzz_with(kHonest).notes, Contains(HasSubstr("this entry now passes")));

  options_.campaign.update_expectations = true;
  fuzz_with(kHonest);
  EXPECT_THAT(read_file(options_.campaign.expectations), testing::EndsWith("faults:\n"));
}

constexpr std::string_view kFixedEntry =
    "{class: crash, when: [op:neg], case: {kind: layout, mesh: x=2, array: 'f32[2@x]'}}";

TEST_F(Campaigns, UpdatingExpectationsKeepsWhatTheUserWrote) {
  const std::string head = "# Ours.\nfaults:\n";
  const std::string open = "# Still open.\n- {class: hang, when: [op:sort]}  # slow\n";
  const std::string& path = options_.campaign.expectations = dir_ + "/known.yaml";
  write_file(path, fmt::format("{}# Fixed.\n- {}\n{}", head, kFixedEntry, open));
  options_.campaign.update_expectations = true;
  fuzz_with(crash_in_sharded("rev"));
  EXPECT_THAT(read_file(path), testing::StartsWith(head + open + "- class: crash\n"));
  options_.campaign.update_expectations = false;
  EXPECT_EQ(fuzz_with(crash_in_sharded("rev")).counts.failed, 0);
}

TEST_F(Campaigns, AFixedEntryTakesNoOtherOnItsLineWithIt) {
  const std::string& path = options_.campaign.expectations = dir_ + "/known.yaml";
  write_file(path, fmt::format("{{faults: [{}, {{class: crash, message: Check failed planted}}]}}",
                               kFixedEntry));
  options_.campaign.update_expectations = true;
  EXPECT_EQ(fuzz_with(crash_in_sharded("rev")).counts.failed, 0);
  EXPECT_THAT(read_file(path),
              testing::EndsWith("faults:\n  - class: crash\n    message: Check failed planted\n"));
}

TEST_F(Campaigns, AFailureThatCannotBeSavedIsInTheError) {
  options_.campaign.out = dir_;
  write_file(dir_ + "/findings", "a file in the folder's way");
  try {
    fuzz_with(crash_in_sharded("rev"));
    FAIL() << "the run went on";
  } catch (const CannotRun& error) {
    const std::string message = error.what();
    EXPECT_TRUE(has_op(parse_cases(message.substr(message.find("format: 1"))).at(0), "rev"));
  }
}

}  // namespace
}  // namespace shardcheck
