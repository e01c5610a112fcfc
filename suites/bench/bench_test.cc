#include "suites/bench/bench.h"

#include <gmock/gmock.h>

#include "spec/case_file.h"
#include "spec/files.h"
#include "suites/bench/bench_file.h"
#include "suites/bench/workloads.h"
#include "targets/engine_target.h"

namespace shardcheck::bench {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

std::string reshard_text(const std::string& name, const std::string& from, const std::string& to) {
  return fmt::format(R"x(- {{name: "{}", kind: program, mesh: "x=4, y=2", inputs: {{a: "{}"}},
    program: [{{op: reshard, in: [a], out: b, out_sharding: "{}"}}]}}
)x",
                     name, from, to);
}

std::vector<Case> gather_case(const std::string& name = "gather") {
  return parse_cases(reshard_text(name, "f32[8@x,8]", "P()"));
}

// The engine's answers, with times that are given.
class ScriptedTarget final : public Target {
 public:
  explicit ScriptedTarget(double seconds, std::string* turns = nullptr, char mark = ' ')
      : seconds_(seconds), turns_(turns), mark_(mark) {}

  bool corrupts = false;
  bool can_time = true;

  const TargetInfo& info() override { return engine_->info(); }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::vector<Answer> answers = engine_->answer(cases, options);
    if (corrupts) answers[0].values[0].shards.back().data->set_real(5, 0.5);
    return answers;
  }

  std::optional<Timing> time(const Case& /*c*/, int64_t /*iterations*/) override {
    if (turns_ != nullptr) *turns_ += mark_;
    if (!can_time) return std::nullopt;
    return Timing{seconds_, 0.25, seconds_ / 2};
  }

 private:
  std::unique_ptr<Target> engine_ = make_engine_target({});
  double seconds_;
  std::string* turns_;
  char mark_;
};

Benchmark measured(std::vector<Case> cases, Target& target) {
  const Measurements all = measure(std::move(cases), target, nullptr, {});
  return parse_bench(bench_json(all.target, target.info(), "abc"), "bench.json").benchmarks.at(0);
}

int status_of(Target& target, Target* baseline) {
  testing::internal::CaptureStdout();
  struct Release {
    ~Release() { testing::internal::GetCapturedStdout(); }
  } release;
  return run_bench(gather_case(), target, baseline,
                   {.out = testing::TempDir() + "shardcheck-bench"});
}

TEST(Bench, RecordsEachRepetitionUnderTheCasesName) {
  ScriptedTarget target(1e-3);
  const Benchmark benchmark = measured(gather_case("a <b>\\\"\\t/4KiB"), target);
  EXPECT_EQ(benchmark.name, "a <b>\"\t/4KiB");
  EXPECT_THAT(benchmark.seconds, SizeIs(15));
  EXPECT_THAT(benchmark.seconds, Each(testing::DoubleNear(1e-3, 1e-12)));
  EXPECT_THAT(benchmark.counters.at("compile_seconds"), Each(0.25));
  EXPECT_THAT(benchmark.counters.at("bare_seconds"), Each(5e-4));
  EXPECT_THAT(benchmark.counters.at("received_bytes"), Each(8 * 192));
  EXPECT_THAT(benchmark.counters.at("least_bytes"), Each(8 * 192));
}

TEST(Bench, BandwidthsAreThoseOfNcclTests) {
  const std::vector<std::tuple<const char*, const char*, double, double>> expected{
      {"f32[8@x,8]", "P()", 256, 3.0 / 4},
      {"f32[8,8]{U:x}", "P()", 256, 2 * 3.0 / 4},
      {"f32[8,8]{U:(x,y)}", "P(('x','y'))", 256, 7.0 / 8},
      {"f32[8@y,8]", "P(None, 'y')", 128, 1.0 / 2},
      {"f32[8@x,8@y]", "P('y', 'x')", 32, 1}};
  ScriptedTarget target(1e-6);
  for (const auto& [from, to, size_bytes, factor] : expected) {
    const auto counters = measured(parse_cases(reshard_text("r", from, to)), target).counters;
    EXPECT_EQ(counters.at("size_bytes")[0], size_bytes) << from;
    EXPECT_DOUBLE_EQ(counters.at("algbw_gbps")[0], size_bytes / 1e3) << from;
    EXPECT_DOUBLE_EQ(counters.at("busbw_gbps")[0], size_bytes / 1e3 * factor) << from;
  }
}

TEST(Bench, PlanningBenchmarksTimeCompilation) {
  ScriptedTarget target(1e-3);
  EXPECT_THAT(measured(gather_case("planning/8"), target).seconds, Each(0.25));
}

TEST(Bench, AWrongResultIsNeverTimed) {
  std::string turns;
  ScriptedTarget wrong(1e-3, &turns);
  wrong.corrupts = true;
  EXPECT_THAT(measured(gather_case(), wrong).error, HasSubstr("wrong-value"));
  EXPECT_EQ(status_of(wrong, nullptr), 1);
  ScriptedTarget right(1e-3);
  EXPECT_EQ(status_of(right, &wrong), 1);
  EXPECT_THAT(turns, IsEmpty());
}

TEST(Bench, TimingNothingProvesNothing) {
  ScriptedTarget target(1e-3);
  target.can_time = false;
  EXPECT_THROW(status_of(target, nullptr), CannotRun);
}

TEST(Bench, TargetAndBaselineTakeTurnsGoingFirst) {
  std::string turns;
  ScriptedTarget target(1e-3, &turns, 't');
  ScriptedTarget baseline(4e-3, &turns, 'b');
  const Measurements all = measure(gather_case(), target, &baseline, {.repetitions = 4});
  EXPECT_EQ(turns.substr(2), "tbbttbbt");
  EXPECT_THAT(all.baseline[0].repetitions, SizeIs(4));
  EXPECT_DOUBLE_EQ(all.target[0].statistics.at("median").counters.at("speedup"), 4);
  EXPECT_NEAR(all.target[0].statistics.at("mean").seconds, 1e-3, 1e-12);
}

TEST(Bench, ATargetSlowerThanItsBaselineFails) {
  ScriptedTarget quick(1e-3);
  ScriptedTarget slow(2e-3);
  EXPECT_EQ(status_of(quick, &slow), 0);
  EXPECT_EQ(status_of(slow, &quick), 1);
}

TEST(Bench, TimesTheEngine) {
  const auto engine = make_engine_target({});
  const Measurements all = measure(load_workloads({}, "^all-.*/4KiB$", true), *engine, nullptr,
                                   {.repetitions = 1, .repetition_seconds = 1e-4});
  ASSERT_THAT(all.target, SizeIs(3));
  for (const Measurement& each : all.target) EXPECT_GT(each.repetitions.at(0).seconds, 0);
}

TEST(Workloads, RefusesWhatCannotBeTimedOrCompared) {
  const std::string path = testing::TempDir() + "shardcheck-workloads.yaml";
  const auto expect_refused = [&](const std::string& text, const char* filter, const char* cause) {
    write_file(path, text);
    EXPECT_THAT([&] { load_workloads({path}, filter, true); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const std::string good = reshard_text("one", "f32[8@x]", "P()");
  expect_refused(good + good, "", "is also used at");
  expect_refused(reshard_text("one", "f32[6]", "P('x')"), "", "cannot be timed");
  expect_refused(good, "two", "matches the name of no benchmark");
  expect_refused(good, "(", "not a regular expression");
}

}  // namespace
}  // namespace shardcheck::bench
