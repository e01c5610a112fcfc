#include "suites/judge.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spec/case_file.h"
#include "spec/notation.h"
#include "suites/case_sources.h"
#include "suites/judging/message_key.h"

// Each test spoils a right answer in one way, to prove that the judge notices.
namespace shardcheck {
namespace {

using testing::HasSubstr;

constexpr const char* kNeg = R"yaml(
kind: program
mesh: x=2, y=2
inputs: {a: "f32[4@x]"}
values: {a: [1, 2, 3, 4]}
program: [{op: neg, in: [a], out: b}]
)yaml";

constexpr const char* kPartialSums = R"yaml(
kind: program
mesh: x=2, y=2
inputs: {a: "f32[3]{U:x}"}
program: [{op: add, in: [a, a], out: b}]
)yaml";

constexpr const char* kOverAuto = R"yaml(
kind: program
mesh: x=2:auto
inputs: {a: "f32[4@x]"}
program: [{op: sharding_constraint, in: [a], out: b, sharding: "P('x')"}]
)yaml";

constexpr const char* kUnevenReshard = R"yaml(
kind: program
mesh: x=2
inputs: {a: "f32[3]"}
program: [{op: reshard, in: [a], out: b, out_sharding: "P('x')"}]
)yaml";

struct Bench {
  explicit Bench(const std::string& yaml) : c(parse_cases(yaml).at(0)) {
    complete_values(c, 1);
    const std::unique_ptr<Target> engine = make_target({});
    target = engine->info();
    answer = engine->answer({&c, 1}, {}).at(0);
    EXPECT_EQ(judged().verdict, Verdict::Passed);
  }

  Judgement judged() const { return judge(c, type_case(c), answer, target, options); }
  std::vector<Shard>& shards() { return answer.values.at(0).shards; }

  // "wrong-value: every value is ...", or the verdict if there is no fault.
  std::string outcome() const {
    const Judgement judgement = judged();
    if (!judgement.fault) return std::string(to_text(judgement.verdict));
    return std::string(to_text(judgement.fault->fault)) + ": " + judgement.fault->description;
  }

  Case c;
  TargetInfo target;
  Answer answer;
  JudgeOptions options;
};

void scale(Shard& shard, double factor) {
  for (int64_t i = 0; i < shard.data->size(); ++i)
    shard.data->set_real(i, factor * shard.data->real(i));
}

TEST(Judge, DescribesDoubledValues) {
  Bench bench(kNeg);
  for (Shard& shard : bench.shards()) scale(shard, 2);
  EXPECT_EQ(bench.outcome(), "wrong-value: every value is twice the expected");
}

TEST(Judge, ComparesEveryReplica) {
  for (int device = 0; device < 4; ++device) {
    Bench bench(kNeg);
    bench.shards()[device].data->set_real(1, 0);
    EXPECT_EQ(bench.outcome(), "wrong-value: 1 of 8 values is zero, on 1 of 4 devices");
  }
}

TEST(Judge, NoticesShardsOnTheWrongDevices) {
  Bench bench(kNeg);
  std::swap(bench.shards()[0].device, bench.shards()[3].device);
  EXPECT_EQ(bench.outcome(), "wrong-layout: 'b': device 0 holds [2:4], not [0:2]");
  bench.shards().pop_back();
  EXPECT_THAT(bench.outcome(), HasSubstr("the shards are on devices [1,2,3], not [0,1,2,3]"));
}

TEST(Judge, NoticesABufferThatIsNotWhatItsShardingPromises) {
  Bench bench(kNeg);
  bench.shards()[2].data = Array(DType::F32, {4});
  EXPECT_THAT(bench.outcome(), HasSubstr("has shape [4], but its sharding promises [2]"));
  bench.shards()[2].data.reset();
  EXPECT_THAT(bench.outcome(), HasSubstr("returned no data"));
}

TEST(Judge, NoticesAWrongOrMissingType) {
  Bench bench(kNeg);
  bench.answer.values[0].type = parse_type("f32[4@y]");
  EXPECT_EQ(bench.outcome(), "wrong-type: 'b' has the type f32[4@y], not f32[4@x]");
  bench.answer.values.clear();
  EXPECT_EQ(bench.outcome(), "internal-error: the answer lacks 'b'");
}

TEST(Judge, AcceptsAnyLayoutOverAutoAxesThatCoversTheArray) {
  Bench bench(kOverAuto);
  std::swap(bench.shards()[0].device, bench.shards()[1].device);
  EXPECT_EQ(bench.outcome(), "passed");
  bench.shards()[1].box = bench.shards()[0].box;
  bench.shards()[1].data = bench.shards()[0].data;
  EXPECT_THAT(bench.outcome(), HasSubstr("some elements are on no device"));
}

TEST(Judge, WantsAnExportsResultsOnTheCallersDevices) {
  Bench bench(R"yaml(
kind: export_call
inputs: {a: "f32[4]"}
program: [{op: neg, in: [a], out: b}]
call: {mesh: "i=2:auto", devices: [3, 2]}
)yaml");
  bench.shards()[0].device = 0;
  EXPECT_THAT(bench.outcome(), HasSubstr("the shards are on devices [0,2], not [2,3]"));
}

TEST(Judge, AddsUpPartialSumsAndComparesTheirReplicas) {
  Bench bench(kPartialSums);
  scale(bench.shards()[0], 3);
  EXPECT_THAT(bench.outcome(), HasSubstr("the replicas of one partial sum differ"));
  scale(bench.shards()[1], 3);
  EXPECT_THAT(bench.outcome(), HasSubstr("wrong-value: added over the partial sums"));
}

TEST(Judge, HoldsTheTargetToTheCasesOwnExpectation) {
  Bench bench(kNeg);
  bench.c.expect.values["b"] = bench.c.values.at("a");
  EXPECT_EQ(bench.outcome(), "wrong-value: every value is of the wrong sign");
  EXPECT_THAT(bench.judged().fault->detail, HasSubstr("The oracle agrees with the target"));
}

TEST(Judge, ExpectsADepartureButStillChecksItsValues) {
  Bench bench(kUnevenReshard);
  const std::string rule = bench.answer.rule;
  const Array& a = bench.c.values.at("a");
  bench.answer = {.values = {{"b", parse_type("f32[3]"), {{0, {{0, 3}}, a}, {1, {{0, 3}}, a}}}}};
  EXPECT_THAT(bench.outcome(), HasSubstr("wrongly-accepted: accepted against " + rule));
  bench.target.departures[rule] = "on purpose";
  EXPECT_EQ(bench.outcome(), "expected");
  scale(bench.shards()[1], 5);
  EXPECT_THAT(bench.outcome(), HasSubstr("wrong-value"));
  bench.options.strict_spec = true;
  EXPECT_THAT(bench.outcome(), HasSubstr("wrongly-accepted"));
}

TEST(Judge, ClassesRefusalsCrashesHangsAndSkips) {
  Bench bench(kNeg);
  for (const auto& [outcome, text] : {std::pair{Outcome::Refused, "wrongly-refused: why"},
                                      {Outcome::InternalError, "internal-error: why"},
                                      {Outcome::Crashed, "crash: why"},
                                      {Outcome::Hung, "hang: why"},
                                      {Outcome::Skipped, "skipped"}}) {
    bench.answer = {.outcome = outcome, .message = "why\nand more"};
    EXPECT_EQ(bench.outcome(), text);
    EXPECT_FALSE(bench.judged().executed);
  }
}

TEST(Judge, FlagsWasteOnlyPastTheLimit) {
  Bench bench(R"yaml({kind: program, mesh: x=4, inputs: {a: "f32[4@x,4]"},
                      program: [{op: reshard, in: [a], out: b, out_sharding: "P(None,'x')"}]})yaml");
  EXPECT_EQ(bench.judged().least_bytes, 48);
  bench.answer.traffic->received_bytes = 192;
  EXPECT_EQ(bench.outcome(), "passed");
  bench.options.max_waste = 3.5;
  EXPECT_THAT(bench.outcome(), HasSubstr("waste: devices receive 192 bytes where 48 would do"));
}

TEST(Judge, ChecksThePromiseOfEvenExport) {
  const std::string yaml =
      R"yaml({kind: even_export, mesh: x=4, arguments: [{array: "f32[6]", sharding: '[{"x"}]'}]})yaml";
  Bench kept(yaml);
  kept.answer.arguments[0] = parse_sharding(R"([{"x"}])");
  EXPECT_THAT(kept.outcome(), HasSubstr(R"(exported as [{"x"}], not [{"x":(1)2}])"));

  Bench rounded_up(yaml);
  for (AnsweredValue& value : rounded_up.answer.values) {
    for (Shard& shard : value.shards) {
      if (value.name.ends_with("inner"))
        shard.box = {{std::min(2 * shard.device, 6), std::min(2 * shard.device + 2, 6)}};
    }
  }
  EXPECT_THAT(rounded_up.outcome(),
              HasSubstr("device 1 holds [2:4] inside, which is not within its [0:3]"));

  Bench moving(yaml);
  moving.answer.traffic->received_bytes += 4;
  EXPECT_THAT(moving.outcome(), HasSubstr("the boundaries move 4 bytes"));
}

TEST(Judge, ChecksWhichLeavesShareACall) {
  Bench bench(R"yaml({kind: tree_reshard, meshes: {m: {mesh: x=2}, n: {mesh: x=2, devices: [2, 3]}},
                      tree: ["f32[2] on m", "f32[2] on n"], to: "P('x') on m"})yaml");
  bench.answer.groups = Groups{{"0", "1"}};
  EXPECT_EQ(bench.outcome(), "wrong-layout: the reshard calls are [0, 1], not [0] [1]");
}

// Sends a[4@x] to b[4@y] on x=2, y=2 by a gather and a slice.
Bench partitioned() {
  Bench bench(R"yaml({kind: program, mesh: "x=2, y=2", inputs: {a: "f32[4@x]"},
                      program: [{op: reshard, in: [a], out: b, out_sharding: "P('y')"}]})yaml");
  const Sharding whole = parse_sharding("[{}]");
  const Sharding x = parse_sharding(R"([{"x"}])");
  const Sharding y = parse_sharding(R"([{"y"}])");
  const CollectiveProgram collectives{
      .inputs = {x},
      .ops = {{.name = "all_gather", .gathered = x, .sliced = whole, .result = whole},
              {.name = "all_slice", .operand = 1, .gathered = whole, .sliced = y, .result = y}},
      .results = {2}};
  bench.answer = {.partitioning = Partitioning{
                      {{"result 0", {4}, y, true}}, {{"result 0", y, {y}}}, collectives}};
  return bench;
}

TEST(Judge, ChecksThePartitionersShardings) {
  const auto outcome_with = [](const Dims& shape, const char* sharding, const char* given) {
    Bench bench = partitioned();
    const Sharding got = parse_sharding(sharding);
    bench.answer.partitioning->values[0] = {"result 0", shape, got, true};
    bench.answer.partitioning->annotations[0] = {"result 0", parse_sharding(given), {got}};
    return bench.outcome();
  };
  EXPECT_EQ(outcome_with({4}, R"([{"y", "x"}])", R"([{"y", ?}])"), "passed");
  EXPECT_THAT(outcome_with({4}, R"([{"y", "x"}])", R"([{"y"}])"), HasSubstr("was given"));
  EXPECT_THAT(outcome_with({4}, R"([{"x", "y"}])", R"([{"y", ?}])"), HasSubstr("was given"));
  EXPECT_THAT(outcome_with({4}, R"([{"y", "y"}])", "[{?}]"), HasSubstr("breaks even_export.C5"));
  EXPECT_THAT(outcome_with({3}, R"([{"y"}])", "[{?}]"), HasSubstr("does not divide"));
}

TEST(Judge, RunsThePartitionersCollectives) {
  const Judgement right = partitioned().judged();
  EXPECT_EQ(right.verdict, Verdict::Passed);
  EXPECT_TRUE(right.executed);
  EXPECT_EQ(right.received_bytes, 32);
  EXPECT_EQ(right.least_bytes, 16);

  const auto outcome_after = [](const std::function<void(std::vector<CollectiveOp>&)>& spoil) {
    Bench bench = partitioned();
    spoil(bench.answer.partitioning->collectives->ops);
    return bench.outcome();
  };
  EXPECT_THAT(outcome_after([](auto& ops) { ops[0].gathered = ops[1].sliced; }),
              HasSubstr("wrong-value"));
  EXPECT_THAT(outcome_after([](auto& ops) { ops[1].sliced = ops[0].gathered; }),
              HasSubstr("wrong-value"));
  EXPECT_THAT(outcome_after([](auto& ops) { ops[1].summed = {{"x"}}; }), HasSubstr("twice"));
  EXPECT_THAT(outcome_after([](auto& ops) { ops[0].gathered = ops[0].sliced; }),
              HasSubstr("all_gather cannot turn"));
  EXPECT_THAT(outcome_after([](auto& ops) { ops[0].operand = 1; }), HasSubstr("undefined value"));
}

TEST(MessageKey, KeepsOnlyWhatSurvivesShrinking) {
  EXPECT_EQ(judging::message_key("lost (" + std::string(230, '1') + ") dimensions"),
            "lost dimensions");
  EXPECT_EQ(judging::message_key(
                "F0102 13:00:01.5 77 shape.cc:166] Check failed: size >= 0 (-1 vs. 0)\nstack"),
            "Check failed size");
  EXPECT_EQ(judging::message_key("can't add f32[4@x] to 'bias' of pred[2]"),
            judging::message_key("can't add bf16[8,2] to 'w' of i8[]"));
}

}  // namespace
}  // namespace shardcheck
