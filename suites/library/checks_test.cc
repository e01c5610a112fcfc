#include "suites/library/checks.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "suites/library/shardcheck.h"

namespace shardcheck::library {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The engine, with something done to its answers to programs that hold a `neg`.
class Planted final : public Target {
 public:
  using Bug = std::function<void(Answer&)>;

  explicit Planted(Bug bug) : bug_(std::move(bug)), info_(engine_->info()) {
    info_.kinds = {CaseKind::Program};
  }

  const TargetInfo& info() override { return info_; }
  TargetInfo& mutable_info() { return info_; }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::puts("a log line that is no frame");
    std::fflush(stdout);
    std::vector<Answer> answers = engine_->answer(cases, options);
    const Program& program = case_program(cases[0]);
    if (std::any_of(program.begin(), program.end(), [](const Op& op) { return op.name == "neg"; }))
      bug_(answers[0]);
    return answers;
  }

  std::optional<Reproducer> reproducer(const Case& /*c*/, const TrafficLimits& /*most*/) override {
    return Reproducer{".txt", "text", "replay-it {}"};
  }

 private:
  Bug bug_;
  std::unique_ptr<Target> engine_ = make_target({});
  TargetInfo info_;
};

CheckResult run(const Check& check, const TargetFactory& make, const TestOptions& options) {
  const char* name = testing::UnitTest::GetInstance()->current_test_info()->name();
  return run_check(check, make, options, std::string("Library.") + name);
}

CheckResult fuzz_with(const Planted::Bug& bug, TestOptions options = {}) {
  options.fuzz_cases = 2;
  options.generator = {.ops = {"neg"}, .max_devices = 2, .max_ops = 1, .near_misses = false};
  return run({.kind = CaseKind::Program}, [&] { return std::make_unique<Planted>(bug); }, options);
}

TEST(Library, EveryKindOfCaseAndAnswerSurvivesTheTripToTheHost) {
  for (const CaseKind kind : all_case_kinds()) {
    const CheckResult result =
        run({.kind = kind}, [] { return make_target({}); }, {.fuzz_cases = 300});
    EXPECT_THAT(result.failures, IsEmpty());
    EXPECT_THAT(result.summary, HasSubstr("300 passed"));
  }
}

TEST(Library, ACrashIsAShrunkFindingWithItsReproducer) {
  const auto crash = [](Answer&) {
    std::fputs("Check failed: halo fits\n", stderr);
    std::abort();
  };
  EXPECT_THAT(fuzz_with(crash, {.out = testing::TempDir() + "shardcheck-library"}).failures,
              ElementsAre(AllOf(HasSubstr("crash"), HasSubstr("Check failed: halo fits"),
                                HasSubstr("op: neg"), HasSubstr("replay-it"))));
}

TEST(Library, AnExceptionIsAnInternalErrorAlsoInProcess) {
  const auto fail = [](Answer&) { throw std::out_of_range("no such tile"); };
  EXPECT_THAT(fuzz_with(fail, {.in_process = true}).failures,
              ElementsAre(AllOf(HasSubstr("internal-error"), HasSubstr("no such tile"))));
  // NOLINTNEXTLINE(bugprone-std-exception-baseclass)
  EXPECT_THAT(fuzz_with([](Answer&) { throw 7; }, {.in_process = true}).failures,
              ElementsAre(HasSubstr("internal-error")));
}

TEST(Library, AKeptExportIsCalledOnOtherDevices) {
  const Case c = parse_cases(R"({kind: export_call, inputs: {a: "f32[8]"}, call: {mesh: i=1},
                                 program: [{op: neg, in: [a], out: b}]})")[0];
  const std::string path = testing::TempDir() + "shardcheck-library/function.json";
  save_export(export_of(c.as<ExportCallCase>()), path);
  const Case call = export_call(load_export(path), parse_mesh("i=4:auto"),
                                {{"a", parse_spec("P('i')")}}, /*arguments=*/{});
  const RunRecord run = run_cases({call}, {});
  EXPECT_EQ(run.counts.passed, 1);
  EXPECT_EQ(run.counts.executed, 1);
}

TEST(Library, AMalformedAnswerIsAFinding) {
  const auto add_range = [](Answer& answer) { answer.values[0].shards[0].box.push_back({0, 1}); };
  EXPECT_THAT(fuzz_with(add_range).failures, ElementsAre(HasSubstr("one range a dimension")));
}

TEST(Library, SkippingAllOfAKindThatItTakesFails) {
  const auto skip = [](Answer& answer) { answer = {.outcome = Outcome::Skipped, .message = "no"}; };
  EXPECT_THAT(fuzz_with(skip).failures, ElementsAre(HasSubstr("proves nothing")));
}

TEST(Library, NarrowedCasesKeepToTheTargetsDevices) {
  const auto make = [] {
    auto target = std::make_unique<Planted>([](Answer& answer) {
      if (answer.values.at(0).shards.size() > 2) throw std::runtime_error("only two devices");
    });
    target->mutable_info().max_devices = 2;
    return target;
  };
  const CheckResult result =
      run({.kind = CaseKind::Program}, make,
          {.fuzz_cases = 200, .generator = {.ops = {"neg"}, .near_misses = false}});
  EXPECT_THAT(result.failures, IsEmpty());
  EXPECT_THAT(result.summary, HasSubstr("200 passed"));
}

TEST(Library, AMisspeltOpOfTheTargetFails) {
  const auto make = [] {
    auto target = std::make_unique<Planted>(nullptr);
    target->mutable_info().ops = {"add", "reshrad"};
    return target;
  };
  EXPECT_THAT(run({.kind = CaseKind::Program}, make, {}).failures,
              ElementsAre(HasSubstr("did you mean 'reshard'")));
}

TEST(Library, AKindThatItDoesNotTakeIsSkipped) {
  const auto make = [] { return std::make_unique<Planted>(nullptr); };
  for (const Check& check :
       {Check{.sources = {"rules/even_export"}}, Check{.kind = CaseKind::EvenExport}}) {
    const CheckResult result = run(check, make, {});
    EXPECT_THAT(result.failures, IsEmpty());
    EXPECT_THAT(result.skipped, HasSubstr("takes no even_export cases"));
  }
}

}  // namespace
}  // namespace shardcheck::library
