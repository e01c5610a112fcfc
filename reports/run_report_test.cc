#include "reports/run_report.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>

#include "reports/collection_report.h"
#include "reports/json_input.h"
#include "reports/json_output.h"
#include "reports/merge_runs.h"
#include "reports/page/text.h"
#include "reports/run_sections.h"
#include "reports/samples_test.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

using testing::HasSubstr;
using testing::Not;

RunRecord shard(const std::string& share, int findings) {
  RunRecord run = sample_run(findings);
  run.shard = share;
  return run;
}

TEST(Results, HaveTheDocumentedFields) {
  RunRecord run = sample_run(1);
  run.command = "run";
  run.cases = {{.name = "one", .received_bytes = 512, .least_bytes = 256}};
  const Node root = only_document(json_text(run), "results.json");
  EXPECT_EQ(root.at("format").integer(), 1);
  EXPECT_EQ(root.at("counts").at("executed").integer(), 9000);
  const Node& record = root.at("cases").list().at(0);
  EXPECT_EQ(record.at("verdict").text(), "passed");
  EXPECT_EQ(record.at("received_bytes").integer(), 512);
  EXPECT_EQ(record.at("least_bytes").integer(), 256);
  const Node& finding = root.at("findings").list().at(0);
  EXPECT_EQ(finding.at("class").text(), "wrong-value");
  EXPECT_EQ(read_case(finding.at("case")).body, run.findings[0].shrunk.body);
}

TEST(Results, ReadBackToTheSameReport) {
  const std::string dir = scratch_dir();
  RunRecord run = sample_run(10);
  for (Finding& finding : run.findings) finding.shrunk.name = "named";
  write_results(run, dir);
  const RunRecord again = read_results(dir + "/results.json");
  EXPECT_EQ(json_text(again), json_text(run));
  EXPECT_EQ(finding_for_terminal(again.findings[0], false),
            finding_for_terminal(run.findings[0], false));
}

TEST(Results, OfANewerFormatAreRefused) {
  const std::string path = scratch_dir() + "/results.json";
  write_file(path, R"({"format": 2})");
  EXPECT_THAT([&] { read_results(path); },
              testing::ThrowsMessage<InputError>(HasSubstr("results.json:1: this is format 2")));
}

TEST(Results, WithATimeThatCouldNotBeWrittenBackAreRefused) {
  const std::string path = scratch_dir() + "/results.json";
  write_file(path, R"({"command": "run", "seed": 1, "seconds": NaN})");
  EXPECT_THAT([&] { read_results(path); },
              testing::ThrowsMessage<InputError>(HasSubstr("'seconds' must be finite")));
}

TEST(Evidence, ShowsExpectedAgainstGotOnTheWrongReplica) {
  EXPECT_THAT(finding_for_terminal(sample_finding(0), false),
              HasSubstr("    device 3 at [2:4, 0:6]: 2 wrong\n"
                        "      [2,0:6]  expected  13  14  15  16  17  18\n"
                        "               got       13  28* 30* 16  17  18\n"
                        "    devices 0-2: right\n"));
}

TEST(Evidence, OfAHugeArrayIsCutAroundTheWrongElement) {
  Finding finding = sample_finding(0);
  finding.evidence = {"b", counting({500, 500})};
  for (int device = 0; device < 100; ++device) {
    finding.evidence->devices.push_back(
        {{device, whole_box(Dims{500, 500}), finding.evidence->expected}});
  }
  Evidence::OnDevice& last = finding.evidence->devices.back();
  last.wrong = {400 * 500 + 499};
  last.shard.data->set_real(last.wrong[0], -7);
  EXPECT_THAT(finding_for_terminal(finding, false),
              testing::AllOf(HasSubstr("device 99"), HasSubstr("200500\n"), HasSubstr("-7*\n")));
  EXPECT_LT(json_text(RunRecord{.findings = {finding}}).size(), 50'000);
}

TEST(Evidence, MayBeAScalarEmptyOrMisshapen) {
  const std::string dir = scratch_dir();
  RunRecord run = sample_run(3);
  run.findings[0].evidence = {"s", counting({}), {{{-1, {}, Array(DType::F32, {})}, {0}}}};
  run.findings[1].evidence = {"e", counting({3, 0}), {{{0, {{0, 3}, {0, 0}}, counting({3, 0})}}}};
  run.findings[2].evidence->devices[0].shard.data = counting({5});
  write_run_reports(run, dir);
  EXPECT_THAT(finding_for_terminal(run.findings[0], false), HasSubstr("the sum of the parts"));
  EXPECT_THAT(read_file(dir + "/report.html"), HasSubstr("a buffer of shape [5]"));
  EXPECT_EQ(read_results(dir + "/results.json").findings.size(), 3);
}

TEST(Reports, KeepTextAsText) {
  const std::string dir = scratch_dir();
  RunRecord run = sample_run(1);
  Finding& finding = run.findings[0];
  run.target.version = finding.signature = finding.description = finding.detail = kAwkward;
  finding.evidence->value = kAwkward;
  run.ops[kAwkward] = run.rules[kAwkward] = {};
  write_run_reports(run, dir);

  EXPECT_THAT(read_file(dir + "/report.html"), Not(HasSubstr("<b onclick")));
  EXPECT_THAT(summary_for_terminal(run, false) + finding_for_terminal(finding, false),
              Not(HasSubstr("\033")));
  const std::string markdown = read_file(dir + "/summary.md");
  EXPECT_THAT(markdown, HasSubstr(R"(\>a\|b\</b\> \]\]\> \`\`\` \[x\](y) @&#8203;all)"));
  EXPECT_THAT(markdown, HasSubstr("\n````\n<b onclick"));
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_file((dir + "/junit.xml").c_str()));
  EXPECT_EQ(
      junit.child("testsuites").child("testsuite").child("testcase").attribute("name").value(),
      printable(kAwkward));
  EXPECT_THAT(read_results(dir + "/results.json").findings[0].signature, HasSubstr("a|b</b>"));
}

TEST(Text, SpellsOutWhatIsNotPlainUtf8) {
  EXPECT_EQ(printable("é✓😀\r\n\t"), "é✓😀\n\t");
  EXPECT_EQ(printable("\xc0\x80 \xed\xa0\x80 \xc2\x9b \xe2"),
            R"(\xc0\x80 \xed\xa0\x80 \xc2\x9b \xe2)");
  EXPECT_EQ(one_line("éééé", 2), "éé…");
}

TEST(Text, KeepsItsCountOfLinesLeftOutWhenAbridgedAgain) {
  EXPECT_EQ(abridged(abridged("1\n2\n3\n4\n5", 2), 2), "1\n… 3 lines left out …\n5");
}

TEST(Text, RoundsBytesUpToTheNextUnit) { EXPECT_EQ(bytes_text(1024 * 1024 - 1), "1 MiB"); }

TEST(Reports, StayShortWithManyFindings) {
  const std::string dir = scratch_dir();
  write_run_reports(sample_run(300), dir);
  EXPECT_LT(read_file(dir + "/summary.md").size(), 8000);
  EXPECT_THAT(read_file(dir + "/junit.xml"),
              HasSubstr(R"(failures="270" errors="0" skipped="30")"));
}

TEST(JUnit, ShowsACaseItsOwnFindingAndRepeatsItOnlyAFewTimes) {
  const std::string dir = scratch_dir();
  RunRecord run = sample_run(2);
  run.findings[1].signature = "fault-0";
  run.findings[1].expected_because = "listed";
  for (int i = 0; i < 1000; ++i)
    run.cases.push_back({fmt::format("case-{}", i), Verdict::Failed, "wrong", "fault-0"});
  write_run_reports(run, dir);
  const std::string junit = read_file(dir + "/junit.xml");
  EXPECT_THAT(junit, testing::AllOf(HasSubstr("twice the expected"), Not(HasSubstr("aborts")),
                                    HasSubstr("The same cause as case-0")));
  EXPECT_LT(junit.size(), 200'000);
}

TEST(Reports, SayWhatWasTestedAndWhatWasNot) {
  RunRecord run = sample_run(0);
  EXPECT_THAT(summary_for_terminal(run, false),
              testing::AllOf(HasSubstr("fuzz on jax 0.10.2: no findings"),
                             HasSubstr("2 of 3; never reached: sort\n")));
  run.inconclusive = "sort was never judged";
  const std::string dir = scratch_dir();
  write_run_reports(run, dir);
  EXPECT_THAT(read_file(dir + "/junit.xml"), HasSubstr("<error message=\"sort was never judged\""));
  EXPECT_THAT(read_file(dir + "/summary.md"), Not(HasSubstr("✅")));
}

TEST(Reports, OnGivenCasesMissOnlyTheRulesThatTheTargetSkipped) {
  RunRecord run = sample_run(0);
  EXPECT_THAT(summary_for_terminal(run, false), HasSubstr("never reached: sort.C1\n"));
  run.command = "run";
  EXPECT_THAT(summary_for_terminal(run, false), HasSubstr("  conv.C1, conv.C2\n"));
  run.rules["sort.C1"].skipped = 1;
  EXPECT_THAT(summary_for_terminal(run, false), HasSubstr("never reached: sort.C1\n"));
}

TEST(Merge, JoinsFindingsBySignatureAndCountsARepeatedShardOnce) {
  const std::vector<RunRecord> merged =
      merge_runs({shard("1/2", 2), shard("2/2", 3), shard("2/2", 3)});
  ASSERT_EQ(merged.size(), 1);
  EXPECT_EQ(merged[0].counts.passed, 24000);
  ASSERT_EQ(merged[0].findings.size(), 3);
  EXPECT_EQ(merged[0].findings[1].count, 4);
  EXPECT_THAT(merged[0].notes, testing::ElementsAre(HasSubstr("2/2 was given twice")));
  EXPECT_EQ(merged[0].inconclusive, "");
}

TEST(Merge, KeepsTheSmallestCaseOfAFinding) {
  std::vector<RunRecord> shards = {shard("1/3", 1), shard("2/3", 1), shard("3/3", 1)};
  shards[0].findings[0].shrunk.name = "a long name";
  shards[1].findings[0].shrunk.name = "short";
  shards[2].findings[0].shrunk.name = "longer";
  const Finding finding = merge_runs(shards).at(0).findings.at(0);
  EXPECT_EQ(finding.shrunk.name, "short");
  EXPECT_EQ(finding.count, 3);
}

TEST(Merge, KeepsARepeatedShardThatFoundSomethingElse) {
  EXPECT_EQ(merge_runs({shard("1/1", 0), shard("1/1", 1)})[0].findings.size(), 1);
}

TEST(Merge, NeverHidesANewFindingBehindAKnownOne) {
  RunRecord known = shard("1/2", 1);
  known.findings[0].expected_because = "listed";
  EXPECT_EQ(merge_runs({known, shard("2/2", 1)})[0].findings.size(), 2);
}

TEST(Collection, WithAMissingShardProvesNothing) {
  const std::string dir = scratch_dir();
  write_results(shard("1/3", 0), dir + "/a");
  write_results(shard("3/3", 0), dir + "/b");
  const auto report = [&] {
    return write_collection_reports(collect({{dir}}), 0.05, dir + "/all", false);
  };
  EXPECT_THAT(report().for_terminal, HasSubstr("lacks shard 2/3"));
  EXPECT_EQ(report().exit_status, 3);
  write_results(shard("2/3", 0), dir + "/c");
  EXPECT_EQ(report().exit_status, 0);
  EXPECT_EQ(read_results(dir + "/all/results.json").counts.passed, 36000);
  EXPECT_THROW(collect({.sources = {dir}, .out = dir + "/a"}), InputError);
}

TEST(Collection, CountsNoCaseTwiceWhenItsOwnReportLiesAmongTheRuns) {
  const std::string dir = scratch_dir();
  write_results(shard("1/2", 0), dir + "/a");
  const auto report = [&] {
    return write_collection_reports(collect({.sources = {dir}, .out = dir}), 0.05, dir, false);
  };
  EXPECT_EQ(report().exit_status, 3);
  write_results(shard("2/2", 0), dir + "/b");
  EXPECT_EQ(report().exit_status, 0);
  EXPECT_EQ(read_results(dir + "/results.json").counts.passed, 24000);

  std::filesystem::remove_all(dir + "/a");
  std::filesystem::remove_all(dir + "/b");
  EXPECT_EQ(collect({{dir}}).runs.at(0).counts.passed, 24000);
  RunRecord engine = sample_run(0);
  engine.target = {"engine"};
  write_results(engine, dir + "/engine");
  EXPECT_THROW(collect({.sources = {dir + "/results.json", dir + "/engine"}, .out = dir}),
               InputError);
}

TEST(Collection, TakesSeveralMergedResultsOnlyByName) {
  const std::string dir = scratch_dir();
  for (const char* folder : {"/a", "/b"})
    write_file(dir + folder + "/results.json", json_text(sample_run(0), /*is_merged=*/true));
  EXPECT_THROW(collect({{dir}}), InputError);
  EXPECT_EQ(collect({{dir + "/a", dir + "/b/"}}).runs.at(0).counts.passed, 24000);
}

TEST(Collection, MissesNothingInTheFolderOfAnEarlierReport) {
  const std::string dir = scratch_dir();
  write_results(sample_run(0), dir + "/a");
  write_collection_reports(collect({{dir}}), 0.05, dir + "/b", false);
  write_run_reports(sample_run(2), dir + "/b");
  write_file(dir + "/b/bench.json", R"({"benchmarks": []})");
  write_file(dir + "/b/._a.night.json", "an archiver's own");
  const Collection collection = collect({{dir}});
  EXPECT_EQ(collection.runs.at(0).findings.size(), 2);
  EXPECT_EQ(collection.benches.size(), 1);
  EXPECT_THROW(collect({.sources = {dir + "/a"}, .out = dir + "/b"}), InputError);
}

TEST(Collection, NamesRunsApartByTheirBaselines) {
  std::vector<RunRecord> runs(2, sample_run(0));
  runs[0].baseline = {"jax", "0.6.2"};
  runs[1].baseline = {"jax", "0.7.2"};
  EXPECT_THAT(run_names(runs), testing::ElementsAre("jax 0.10.2 (against jax 0.6.2)",
                                                    "jax 0.10.2 (against jax 0.7.2)"));
}

TEST(Collection, SetsTargetsSideBySide) {
  const std::string dir = scratch_dir();
  RunRecord engine = sample_run(0);
  engine.target = {"engine"};
  write_results(engine, dir + "/a");
  write_results(sample_run(2), dir + "/b");
  EXPECT_EQ(write_collection_reports(collect({{dir}}), 0.05, dir, false).exit_status, 1);
  EXPECT_THAT(read_file(dir + "/conformance.md"),
              testing::AllOf(HasSubstr("| rules of | engine | jax 0.10.2 |"),
                             HasSubstr("| `conv` | 2 pass | **1 pass, 1 fail** |"),
                             HasSubstr("| `sort` | untested | untested |")));
}

}  // namespace
}  // namespace shardcheck::report
