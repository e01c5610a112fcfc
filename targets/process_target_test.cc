#include "targets/process_target.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "spec/case_file.h"
#include "spec/notation.h"

namespace shardcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr std::string_view kHandshake =
    R"({"protocol":1,"name":"toy","version":"1","kinds":["program"],"ops":["neg","abs"]})";

// An adapter in shell: it shakes hands, reads one request, and then does `rest`.
std::unique_ptr<Target> shell_adapter(std::string_view rest, double timeout_seconds = 20) {
  return make_target({.target = fmt::format("cmd:read _; echo '{}'; read _; {}", kHandshake, rest),
                      .timeout_seconds = timeout_seconds});
}

// An adapter that takes each request as one batch, and aborts when `dies` holds for its `ops`.
std::unique_ptr<Target> batching_adapter(std::string_view dies, double timeout_seconds = 30) {
  const std::string program = fmt::format(R"(
import json, os, sys, time
for request in map(json.loads, sys.stdin):
    cases = request.get("cases", [])
    print(json.dumps(dict(running=[c["id"] for c in cases], batched=True)) if cases else '{}', flush=True)
    ops = [c["program"][0]["op"] for c in cases]
    if {}:
        print("noise\nF0102 13:13:44.123456  99 xla/pad.cc:12] Check failed: low >= 0\n  @ 0x7f", file=sys.stderr)
        os._exit(134)
    for c in cases:
        print(json.dumps(dict(id=c["id"], outcome="accepted")), flush=True)
)",
                                          kHandshake, dies);
  return make_process_target({{"python3", "-S", "-c", program}},
                             {.timeout_seconds = timeout_seconds});
}

std::vector<Case> programs(const std::vector<std::string>& ops) {
  std::string text;
  for (const std::string& op : ops) {
    text += fmt::format(
        "- {{kind: program, mesh: x=2, inputs: {{a: 'f32[2]'}}, "
        "program: [{{op: {}, in: [a], out: b{}}}]}}\n",
        op, op == "rev" ? ", dimensions: []" : "");
  }
  return parse_cases(text);
}

std::vector<Outcome> outcomes(const std::vector<Answer>& answers) {
  std::vector<Outcome> result;
  for (const Answer& answer : answers) result.push_back(answer.outcome);
  return result;
}

void expect_protocol_error(std::string_view behaviour, const std::string& message) {
  const auto ask = [&] { shell_adapter(behaviour)->answer(programs({"neg", "abs"}), {}); };
  EXPECT_THAT(ask, ThrowsMessage<CannotRun>(HasSubstr(message))) << behaviour;
}

TEST(MakeTarget, RefusesUnknownAndIncompleteTargets) {
  for (const char* name : {"jxa", "cmd", "cmd:", "jax:", "engine:mpi", ""}) {
    EXPECT_THROW(make_target({.target = name}), InputError) << name;
  }
}

TEST(Handshake, SaysWhyAnAdapterDidNotStart) {
  const auto expect_failure = [](const TargetOptions& options, const std::string& message) {
    EXPECT_THAT([&] { make_target(options); }, ThrowsMessage<CannotRun>(HasSubstr(message)));
  };
  expect_failure({.target = "jax:/no/such/python"}, "pip install jax");
  expect_failure({.target = "cmd:echo no licence >&2; exit 4"}, "no licence");
  expect_failure({.target = R"(cmd:echo '{"error":"no GPU"}')"}, "no GPU");
  expect_failure({.target = R"(cmd:echo '{"protocol":2}')"}, "speaks protocol 2");
  expect_failure({.target = R"(cmd:echo '{"protocol":1,"name":"a"}')"}, "has no 'version'");
  expect_failure({.target = fmt::format("cmd:echo '{}'", kHandshake), .platform = "gpu"},
                 "runs on 'cpu', not on 'gpu'");
}

TEST(Protocol, BreachesGetAClearMessage) {
  expect_protocol_error("echo Compiling...", "\"Compiling...\"");
  expect_protocol_error("printf '\\377\\376\\n'", "not a JSON object");
  expect_protocol_error(R"(printf '{"id":0,')", "in the middle of a line");
  expect_protocol_error("cat /dev/zero", "without a newline");
  expect_protocol_error(R"(yes '{"running":[0]}')", "floods");
  expect_protocol_error(R"(yes '{"id":0,"outcome":"accepted"}')", "answered already");
  expect_protocol_error(R"(echo '{"id":7,"outcome":"accepted"}')", "case 7 was not asked");
  expect_protocol_error(R"(echo '{"id":0,"outcome":"acepted"}')", "did you mean 'accepted'");
  expect_protocol_error(
      R"(echo '{"id":0,"outcome":"accepted","values":[{"name":"b","dtype":"f32","shape":[2],)"
      R"("shards":[{"device":0,"box":[[0,2]],"data":"AAAA"}]}]}')",
      "the 8 bytes of f32[2]");
}

TEST(Protocol, CasesThatTheHandshakeRulesOutAreNotSent) {
  const std::vector<Answer> answers = shell_adapter("exit 1")->answer(programs({"rev"}), {});
  EXPECT_EQ(answers[0].outcome, Outcome::Skipped);
  EXPECT_EQ(answers[0].message, "has no op rev");
}

TEST(Protocol, AFloodOnStandardErrorDoesNoHarm) {
  const auto target =
      shell_adapter(R"(head -c 5000000 /dev/zero >&2; echo '{"id":0,"outcome":"refused"}')");
  EXPECT_THAT(outcomes(target->answer(programs({"neg"}), {})), ElementsAre(Outcome::Refused));
}

TEST(Loss, AHangIsTheAnswerToTheFirstUnansweredCase) {
  const auto target = shell_adapter(R"(echo '{"id":0,"outcome":"accepted"}'; sleep 60)", 1);
  EXPECT_THAT(outcomes(target->answer(programs({"neg", "abs"}), {})),
              ElementsAre(Outcome::Accepted, Outcome::Hung));
}

TEST(Loss, AWorkersDeathIsReadAfterHalfALine) {
  const auto target = shell_adapter(R"(echo '{"id":0,"val{"died":11}'; read _)");
  EXPECT_EQ(target->answer(programs({"neg"}), {})[0].message, "killed by SIGSEGV");
}

TEST(Loss, ADeathBetweenRequestsDoesNotEndTheRun) {
  const auto target = make_target({.target = R"(cmd:
      read _; echo '{"protocol":1,"name":"toy","version":"1","kinds":["program"],"requests":["restart"]}'
      read _; echo '{"id":0,"outcome":"refused"}'
      echo '{"died":9}'; read _)"});
  for (int request = 0; request < 2; ++request) {
    EXPECT_THAT(outcomes(target->answer(programs({"neg"}), {})), ElementsAre(Outcome::Refused));
    target->restart();
  }
}

TEST(Loss, ACrashInABatchGoesToTheCasesThatCauseIt) {
  std::vector<std::string> ops(20, "neg");
  ops[5] = ops[17] = "abs";
  const auto answers = batching_adapter("'abs' in ops")->answer(programs(ops), {.may_batch = true});
  for (size_t i = 0; i < ops.size(); ++i) {
    EXPECT_EQ(answers[i].outcome, ops[i] == "abs" ? Outcome::Crashed : Outcome::Accepted) << i;
  }
  EXPECT_THAT(answers[5].message, StartsWith("pad.cc:12] Check failed: low >= 0\n"));
}

TEST(Loss, ACrashThatNeedsCompanyIsKept) {
  const auto answers =
      batching_adapter("len(ops) > 1")->answer(programs({"neg", "abs"}), {.may_batch = true});
  EXPECT_THAT(outcomes(answers), ElementsAre(Outcome::Crashed, Outcome::Accepted));
  EXPECT_TRUE(answers[0].batched);
  EXPECT_THAT(answers[0].message, HasSubstr("only together"));
}

TEST(Loss, ABatchThatIsOnlySlowIsNoHang) {
  const auto target = batching_adapter("len(ops) > 1 and time.sleep(0.8)", 4);
  EXPECT_THAT(outcomes(target->answer(programs({"neg", "abs"}), {.may_batch = true})),
              ElementsAre(Outcome::Accepted, Outcome::Accepted));
}

TEST(Loss, AHangThatNeedsCompanyIsKept) {
  const auto target = batching_adapter("len(ops) > 1 and time.sleep(60)", 1.5);
  EXPECT_THAT(outcomes(target->answer(programs({"neg", "abs"}), {.may_batch = true})),
              ElementsAre(Outcome::Hung, Outcome::Accepted));
}

TEST(ChildProcess, TakesItsDescendantsWithIt) {
  std::string command_file;
  {
    ChildProcess child({.argv = {"sh", "-c", "sleep 60 & echo $!; wait"}});
    command_file = "/proc/" + child.read_frame(deadline_after(20), 100).text + "/cmdline";
  }
  // A zombie has no command line.
  const auto is_alive = [&] { return std::ifstream(command_file).peek() != EOF; };
  const Deadline deadline = deadline_after(20);
  while (is_alive() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  EXPECT_FALSE(is_alive());
}

TEST(Wire, RefusesDeepNestingButNotBracketsInText) {
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  EXPECT_THROW(wire::answer_from_frame(R"({"a":)" + deep + R"(,"outcome":"refused"})"), InputError);
  EXPECT_EQ(wire::answer_from_frame(R"({"outcome":"refused","message":"\")" + deep + "\"}").message,
            '"' + deep);
}

TEST(Wire, AnswersSurviveTheTrip) {
  Array data(DType::BF16, {3});
  data.set_real(1, -2.5);
  Answer answer{.outcome = Outcome::Accepted, .groups = Groups{{"a", "b/0"}}, .batched = true};
  answer.values.push_back({"b", parse_type("bf16[6@x]{U:y}"), {{4, {{3, 6}}, data, 1}}});
  answer.arguments.push_back(parse_sharding(R"([{"x":(1)2, ?}])"));
  answer.traffic = Traffic{8, 6, {{"b", "all-gather", 8}}, {{0, 1, 8}}};

  const std::string frame = wire::answer_to_frame(answer);
  const Answer back = wire::answer_from_frame(frame);
  EXPECT_EQ(back.values.at(0).type, answer.values[0].type);
  EXPECT_EQ(back.values[0].shards.at(0).data, data);
  EXPECT_EQ(back.values[0].shards[0].part, 1);
  EXPECT_EQ(back.arguments, answer.arguments);
  EXPECT_EQ(wire::answer_to_frame(back), frame);
}

TEST(Wire, PartitioningsSurviveTheTrip) {
  const Sharding split = parse_sharding(R"([{"x"}, {}])");
  const Sharding whole = parse_sharding("[{}, {}]");
  const CollectiveOp scatter{.name = "reduce_scatter",
                             .gathered = whole,
                             .sliced = split,
                             .summed = split.dims[0].axes,
                             .result = split};
  Answer answer{.outcome = Outcome::Accepted};
  answer.partitioning = Partitioning{.values = {{"result 0", {4, 2}, split, true}},
                                     .annotations = {{"result 0", whole, {split}}},
                                     .collectives = CollectiveProgram{{whole}, {scatter}, {1}}};

  const std::string frame = wire::answer_to_frame(answer);
  const Answer back = wire::answer_from_frame(frame);
  const Partitioning partitioning = back.partitioning.value_or(Partitioning());
  EXPECT_TRUE(partitioning.values.at(0).is_boundary);
  EXPECT_THAT(partitioning.annotations.at(0).became, ElementsAre(split));
  const CollectiveOp op = partitioning.collectives.value_or(CollectiveProgram()).ops.at(0);
  EXPECT_EQ(op.summed, scatter.summed);
  EXPECT_EQ(op.sliced, split);
  EXPECT_EQ(wire::answer_to_frame(back), frame);
}

}  // namespace
}  // namespace shardcheck
