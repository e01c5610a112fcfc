// Benchmark files, comparisons and histories.
#include "reports/compare.h"

#include <gmock/gmock.h>

#include "reports/collection_report.h"
#include "reports/samples_test.h"
#include "reports/statistics.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(BenchFile, ReadsRepetitionsAggregatesErrorsAndBareNaN) {
  const BenchRecord bench =
      parse_bench(R"({"context": {"num_cpus": 2.0, "PATH": "/bin"}, "benchmarks": [
    {"name": "a/8/iterations:5/manual_time", "real_time": 2, "time_unit": "us", "sent_bytes": 6.4e1},
    {"name": "a/8/iterations:5/manual_time", "real_time": 3, "time_unit": "ms", "rate": -Infinity},
    {"name": "a_cv", "run_name": "a/8/iterations:5/manual_time", "run_type": "aggregate",
     "aggregate_name": "cv", "real_time": NaN},
    {"name": "b_median", "run_name": "b \"NaN", "run_type": "aggregate", "aggregate_name": "median",
     "real_time": 7, "time_unit": "s"},
    {"name": "c", "error_occurred": true, "error_message": "wrong"},
    {"name": "d", "skipped": true, "skip_message": "no GPU"}]})",
                  "bench.json");
  EXPECT_THAT(bench.context, ElementsAre(testing::Pair("num_cpus", "2")));
  ASSERT_EQ(bench.benchmarks.size(), 4);
  EXPECT_EQ(bench.benchmarks[0].name, "a/8");
  EXPECT_THAT(bench.benchmarks[0].seconds, ElementsAre(DoubleEq(2e-6), DoubleEq(3e-3)));
  EXPECT_THAT(bench.benchmarks[0].counters.at("sent_bytes"), ElementsAre(64));
  EXPECT_EQ(bench.benchmarks[1].name, "b \"NaN");
  EXPECT_THAT(bench.benchmarks[1].seconds, ElementsAre(7));
  EXPECT_EQ(bench.benchmarks[2].error, "wrong");
  EXPECT_EQ(bench.benchmarks[3].skipped, "no GPU");
}

TEST(BenchFile, RefusesOtherFiles) {
  for (const char* text :
       {"", "[]", "{}", R"({"benchmarks": [{"name": "a"}]})",
        R"({"benchmarks": [{"name": "a", "real_time": -1}]})",
        R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]})"}) {
    EXPECT_THROW(parse_bench(text, "bench.json"), InputError) << text;
  }
}

// Of the 252 ways to split ten ranks in two, 1, 1, 2 and 3 put 0, 1, 2 and 3 pairs out of order.
TEST(Shift, MatchesTheExactDistribution) {
  const Shift shift({1, 2, 3, 4, 7}, {5, 6, 8, 9, 10});
  EXPECT_DOUBLE_EQ(shift.least_p(), 1.0 / 252);
  EXPECT_DOUBLE_EQ(shift.p_above(0), 4.0 / 252);
  EXPECT_EQ(shift.estimate(), 4);
  EXPECT_EQ(shift.interval(0.05), std::pair(1.0, 8.0));
  EXPECT_EQ(Shift({1, 2, 3}, {4, 5, 6}).interval(0.05), std::nullopt);
}

TEST(Shift, IntervalsCoverTheTrueShiftWithFewSamplesAndMany) {
  std::mt19937_64 random(1);
  std::exponential_distribution<double> skewed;
  for (const size_t count : {15, 50, 51}) {
    int covered = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::vector<double> before(count);
      std::vector<double> after(count);
      for (double& value : before) value = skewed(random);
      for (double& value : after) value = skewed(random) + 2;
      const auto [low, high] = *Shift(before, after).interval(0.05);
      covered += low <= 2 && 2 <= high;
    }
    EXPECT_NEAR(covered, 380, 13) << count;
  }
}

TEST(Holm, RaisesEachByItsRank) {
  EXPECT_THAT(holm_adjusted({0.04, 0.01, 0.03}),
              ElementsAre(DoubleEq(0.06), DoubleEq(0.03), DoubleEq(0.06)));
}

class Compare : public testing::Test {
 protected:
  Comparison compare() { return compare_benchmarks(before_, after_, options_); }

  std::mt19937_64 random_{1};
  BenchRecord before_ = sample_bench(random_);
  BenchRecord after_ = sample_bench(random_);
  CompareOptions options_;
};

TEST_F(Compare, RarelyCriesWolfAndCatchesFifteenPercent) {
  constexpr int kTrials = 1000;
  int false_alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    before_ = sample_bench(random_);
    after_ = sample_bench(random_);
    false_alarms += compare().exit_status() != 0;
    Benchmark& slowed = after_.benchmarks[trial % 30];
    slow_down(slowed, 1.15);
    const Comparison comparison = compare();
    caught += comparison.exit_status() == 1 && comparison.changes[0].name == slowed.name;
  }
  fmt::print("of {} comparisons: {} false alarms, {} slowdowns caught\n", kTrials, false_alarms,
             caught);
  EXPECT_LE(false_alarms, kTrials / 100);
  EXPECT_GE(caught, kTrials * 95 / 100);
}

TEST_F(Compare, TellsImprovedFromUnchanged) {
  after_ = before_;
  slow_down(after_.benchmarks[3], 0.7);
  const Comparison comparison = compare();
  EXPECT_EQ(comparison.exit_status(), 0);
  EXPECT_EQ(comparison.count(Change::Improved), 1);
  EXPECT_EQ(comparison.count(Change::Unchanged), 29);
  EXPECT_NEAR(*comparison.changes[0].change, -0.3, 1e-9);
}

TEST_F(Compare, OneMoreByteIsARegression) {
  after_.benchmarks[9].counters["received_bytes"][0] += 1;
  EXPECT_EQ(compare().exit_status(), 1);
  EXPECT_EQ(compare().changes[0].reason, "received_bytes went from 805306368 to 805306369");
}

TEST_F(Compare, OtherCountersAreExactOnRequest) {
  before_.benchmarks[0].counters["copies"] = {2};
  after_.benchmarks[0].counters["copies"] = {3};
  EXPECT_EQ(compare().exit_status(), 0);
  options_.exact_counters = {"copies"};
  EXPECT_EQ(compare().exit_status(), 1);
  options_.exact_counters = {"copys"};
  EXPECT_THROW(compare(), InputError);
}

TEST_F(Compare, AFailedBenchmarkIsARegression) {
  after_.benchmarks[0].error = "wrong result";
  EXPECT_EQ(compare().exit_status(), 1);
}

TEST_F(Compare, ABenchmarkThatFailedBeforeTooIsNoRegression) {
  before_.benchmarks[0].error = after_.benchmarks[0].error = "needs AVX-512";
  EXPECT_EQ(compare().exit_status(), 3);
  options_.allow_missing = true;
  EXPECT_EQ(compare().exit_status(), 0);
}

TEST_F(Compare, SaysWhyABenchmarkWasTimedOnOneSideOnly) {
  after_ = before_;
  before_.benchmarks[0].error = "wrong result";
  after_.benchmarks[1] = {.name = before_.benchmarks[1].name, .skipped = "no GPU"};
  const Comparison comparison = compare();
  EXPECT_EQ(comparison.changes[0].reason, "not timed in the old file");
  EXPECT_EQ(comparison.changes[1].reason, "skipped in the new file: no GPU");
  EXPECT_EQ(comparison.exit_status(), 3);
}

TEST_F(Compare, ANamedCounterIsJudgedWhateverItsName) {
  before_.benchmarks[0].counters["faults_per_second"] = {2};
  after_.benchmarks[0].counters["faults_per_second"] = {3};
  options_.exact_counters = {"faults_per_second"};
  EXPECT_EQ(compare().exit_status(), 1);
}

TEST_F(Compare, TooFewSamplesProveNothing) {
  after_ = before_ = sample_bench(random_, 30, 6);
  EXPECT_THAT(compare().obstacles, ElementsAre(HasSubstr("at least 7 a side")));
  options_.allow_few_samples = true;
  EXPECT_EQ(compare().exit_status(), 0);
  after_ = before_ = sample_bench(random_, 30, 7);
  slow_down(after_.benchmarks[0], 2);
  EXPECT_EQ(compare().exit_status(), 1);
}

TEST_F(Compare, VanishedBenchmarksProveNothing) {
  after_.benchmarks.pop_back();
  EXPECT_EQ(compare().exit_status(), 3);
  options_.allow_missing = true;
  EXPECT_EQ(compare().exit_status(), 0);
  after_.benchmarks.clear();
  EXPECT_EQ(compare().exit_status(), 3);
}

TEST_F(Compare, TimesFromOtherHardwareOrASharedGpuProveNothing) {
  slow_down(after_.benchmarks[0], 2);
  after_.context["num_cpus"] = "4";
  EXPECT_EQ(compare().exit_status(), 3);
  options_.allow_different_hardware = true;
  EXPECT_EQ(compare().exit_status(), 1);
  after_.context["ranks_share_gpu"] = "true";
  EXPECT_EQ(compare().exit_status(), 3);
}

TEST(History, PlacesAStepOfTenPercentWithinOneNight) {
  constexpr int kTrials = 200;
  std::mt19937_64 random(1);
  int placed = 0;
  int false_steps = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const int step_at = 2 + trial % 57;
    const std::vector<Night> nights = sample_nights(random, 60, step_at, 3);
    for (const Series& series : history_series(nights, 0.05)) {
      for (const Series::Step& step : series.steps) {
        const bool is_planted =
            series.benchmark == "sweep0/1024" && std::abs(static_cast<int>(step.at) - step_at) <= 1;
        ++(is_planted ? placed : false_steps);
      }
    }
  }
  fmt::print("of {} histories: {} steps placed, {} false steps\n", kTrials, placed, false_steps);
  EXPECT_GE(placed, kTrials * 99 / 100);
  EXPECT_LE(false_steps, kTrials / 100);
}

TEST(History, TakesOneBadNightForNoStep) {
  for (size_t night = 0; night < 20; ++night) {
    std::vector<double> level(20);
    level[night] = 1;
    EXPECT_THAT(change_points(level, 0.05, 0.01), ElementsAre()) << night;
  }
  EXPECT_THAT(change_points({0, 0, 0, 1, 1, 1, 0, 0, 0, 0}, 0.05, 0.01), ElementsAre(3, 6));
}

TEST(History, FailsOnlyWhileAStepIsNewAndNamesItsCommits) {
  const std::string dir = scratch_dir();
  std::mt19937_64 random(1);
  const std::vector<Night> nights = sample_nights(random, 20, 15, 2);
  const auto report_after = [&](int count) {
    for (int n = 0; n < count; ++n) add_to_history(nights[n], dir + "/history");
    return write_collection_reports(collect({{dir + "/history"}}), 0.05, dir + "/out", false);
  };
  EXPECT_EQ(report_after(15).exit_status, 0);
  EXPECT_EQ(report_after(17).exit_status, 1);
  EXPECT_EQ(report_after(20).exit_status, 0);
  EXPECT_THAT(report_after(20).for_terminal,
              testing::AllOf(HasSubstr("20 nights"), HasSubstr("c14..c15")));
}

TEST(History, KeepsDatesInUtc) {
  EXPECT_EQ(make_night("c", "2027-01-01T02:00:00+05:30", {}, {}).date, "2026-12-31T20:30:00Z");
  EXPECT_EQ(make_night("c", "2024-02-29", {}, {}).date, "2024-02-29T00:00:00Z");
  for (const char* date : {"01/02/2027", "31-01-27", "2027-02-29"})
    EXPECT_THROW(make_night("c", date, {}, {}), InputError) << date;
}

TEST(History, TakesOnePointFromANightThatTimedABenchmarkTwice) {
  std::mt19937_64 random(1);
  std::vector<Night> nights = sample_nights(random, 20, 20, 1);
  std::vector<BenchRecord> busy(2, sample_bench(random, 1));
  for (BenchRecord& bench : busy) slow_down(bench.benchmarks[0], 2);
  nights.push_back(make_night("c", "2026-04-01", busy, {}));
  const Series times = history_series(nights, 0.05).at(0);
  EXPECT_EQ(times.values.size(), 21);
  EXPECT_FALSE(times.has_new_regression());
  busy[1].context["target_version"] = "2";
  EXPECT_THROW(make_night("c", "", busy, {}), InputError);
}

TEST(History, StaysASmallPageWithManyBenchmarks) {
  const std::string dir = scratch_dir();
  std::mt19937_64 random(1);
  write_collection_reports({.nights = sample_nights(random, 100, 90, 1000)}, 0.05, dir, false);
  const std::string page = read_file(dir + "/report.html");
  EXPECT_LT(page.size(), 6'000'000);
  EXPECT_LT(page.find("<title>2026-06-01 c90: "), page.find("without a recent step"));
}

TEST(History, ShowsAStepOfOneByte) {
  std::mt19937_64 random(1);
  Collection collection{.nights = sample_nights(random, 2, 2, 1)};
  collection.nights[1].benches[0].received_bytes.at("sweep0/1024") += 1;
  EXPECT_THAT(write_collection_reports(collection, 0.05, scratch_dir(), false).for_terminal,
              HasSubstr("+1 B, new"));
}

TEST(History, KeepsMachinesApart) {
  std::mt19937_64 random(1);
  std::vector<Night> nights = sample_nights(random, 20, 10, 1);
  for (int n = 10; n < 20; ++n) nights[n].benches[0].hardware = "another";
  const std::vector<Series> all_series = history_series(nights, 0.05);
  EXPECT_EQ(all_series.size(), 4);
  for (const Series& series : all_series) EXPECT_TRUE(series.steps.empty());
}

TEST(History, TakesNoTimesFromASharedGpu) {
  const std::string dir = scratch_dir();
  write_file(dir + "/run/bench.json", R"({"context": {"ranks_share_gpu": "true"},
    "benchmarks": [{"name": "a", "real_time": 1, "received_bytes": 8}]})");
  CollectOptions options{{dir + "/run"}, dir + "/history"};
  EXPECT_THROW(collect(options), InputError);
  options.commit = "../abc";
  collect(options);
  const Collection again = collect(options);
  ASSERT_EQ(again.nights.size(), 1);
  EXPECT_TRUE(again.nights[0].benches[0].seconds.empty());
  EXPECT_EQ(again.nights[0].benches[0].received_bytes.at("a"), 8);
}

}  // namespace
}  // namespace shardcheck::report
