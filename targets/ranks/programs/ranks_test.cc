#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include "spec/case_file.h"
#include "spec/files.h"
#include "targets/engine/local_target.h"
#include "targets/ranks/ranks_target.h"
#include "targets/ranks/scratch.h"

// The real rank programs, with the nccl one linked against the double.
namespace shardcheck::ranks {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char* kGather = R"yaml(
name: gathering
kind: program
mesh: x=3
inputs: {a: "i32[21@x]"}
program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]
)yaml";

Case with_values(Case c) {
  for (const Input& input : case_inputs(c)) {
    Array array(input.type.dtype, input.type.shape);
    for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, i % 13);
    c.values.emplace(input.name, array);
  }
  return c;
}

Case gathering() { return with_values(parse_cases(kGather).at(0)); }

std::vector<Case> recorded_sample() {
  std::vector<Case> cases;
  for (const char* name : {"values", "reshard_traffic", "tree_reshard", "even_export", "layout"}) {
    std::istringstream lines(
        read_file(fmt::format("{}/recorded/{}.jsonl", data_path("conformance"), name)));
    std::string line;
    for (int i = 0; i < 12 && std::getline(lines, line); ++i) {
      cases.push_back(with_values(parse_cases(line, "recorded.jsonl").at(0)));
    }
  }
  return cases;
}

// Empty for a process that has ended.
std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class RanksFixture : public testing::Test {
 protected:
  RanksFixture() { fs::create_directories(folder_); }
  ~RanksFixture() override { fs::remove_all(folder_); }

  static std::string programs_of(const std::string& backend) {
    return program_dir() + (backend == "nccl" ? "/double" : "");
  }

  std::unique_ptr<Target> start(const std::string& backend, int rank_count,
                                ByName<std::string> env = {}, double timeout_seconds = 30) const {
    env["TMPDIR"] = folder_;
    env["STARTED_BY"] = folder_;
    const TargetOptions options{
        .env = env, .backend = backend, .ranks = rank_count, .timeout_seconds = timeout_seconds};
    return make_ranks_target(options, plan_launch(options, programs_of(backend)));
  }

  // Those that this test started.
  std::vector<fs::path> processes() const {
    std::vector<fs::path> found;
    for (const fs::path& entry : fs::directory_iterator("/proc")) {
      if (text_of(entry / "environ").contains("STARTED_BY=" + folder_)) {
        found.push_back(entry);
      }
    }
    return found;
  }

  void signal_rank(int rank, int signal) const {
    for (const fs::path& process : processes()) {
      const std::string text = text_of(process / "cmdline") + text_of(process / "environ");
      if (text.contains(fmt::format("serve{0}{1}{0}", '\0', rank)) ||
          text.contains(fmt::format("OMPI_COMM_WORLD_RANK={}", rank))) {
        kill(std::stoi(process.filename()), signal);
        return;
      }
    }
    ADD_FAILURE() << "no process is rank " << rank;
  }

  const std::string folder_ = fmt::format("{}ranks-test-{}/", testing::TempDir(), getpid());
};

class Ranks : public RanksFixture, public testing::WithParamInterface<std::string> {};

TEST_P(Ranks, AnswerAsTheCpuDoesAndLeaveNothingBehind) {
  const std::vector<Case> cases = recorded_sample();
  const std::vector<Answer> expected = make_local_target(1)->answer(cases, {});
  const std::vector<Answer> answers = start(GetParam(), 3)->answer(cases, {});
  ASSERT_EQ(answers.size(), cases.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    const Packet got = answer_packet(answers[i]);
    const Packet wanted = answer_packet(expected[i]);
    EXPECT_EQ(got.texts, wanted.texts) << cases[i].name;
    EXPECT_TRUE(got.arrays == wanted.arrays) << cases[i].name;
  }
  EXPECT_THAT(processes(), IsEmpty());
}

TEST_P(Ranks, TimeACaseBesideItsBareCollective) {
  const std::optional<Timing> timing = start(GetParam(), 3)->time(gathering(), 2);
  ASSERT_TRUE(timing);
  EXPECT_GT(timing->run_seconds, 0);
  EXPECT_GT(timing->bare_seconds.value_or(0), 0);
  EXPECT_EQ(timing->counters.at("peak_bytes"), (7 + 21) * 4);
}

TEST_P(Ranks, ADeadRankEndsTheRun) {
  const std::unique_ptr<Target> target = start(GetParam(), 3);
  signal_rank(2, SIGKILL);
  EXPECT_THAT([&] { target->answer(std::array{gathering()}, {}); },
              ThrowsMessage<CannotRun>(HasSubstr("rank 2 died during case 'gathering'")));
  EXPECT_THAT(processes(), IsEmpty());
}

TEST_P(Ranks, AStalledRankEndsTheRunAndThoseWaitingForItAreNotBlamed) {
  const std::unique_ptr<Target> target = start(GetParam(), 3, {}, 1);
  signal_rank(1, SIGSTOP);
  EXPECT_THAT([&] { target->answer(std::array{gathering()}, {}); },
              ThrowsMessage<CannotRun>(AllOf(HasSubstr("rank 1 stalled"), HasSubstr("gathering"))));
  EXPECT_THAT(processes(), IsEmpty());
}

TEST_P(Ranks, DieWithTheHarness) {
  const pid_t harness = fork();
  if (harness == 0) {
    const std::unique_ptr<Target> target = start(GetParam(), 2);
    raise(SIGKILL);
  }
  int status = 0;
  waitpid(harness, &status, 0);
  EXPECT_EQ(describe_exit(status), "killed by SIGKILL");
  for (int tries = 0; tries < 500 && !processes().empty(); ++tries) usleep(20'000);
  EXPECT_THAT(processes(), IsEmpty());
}

#ifdef SHARDCHECK_MPI
TEST_P(Ranks, JoinThoseOfALauncher) {
  fs::copy(program_dir() + "/shardcheck", folder_);
  for (const std::string& backend : std::set<std::string>{"mpi", GetParam()}) {
    fs::create_symlink(programs_of(backend) + "/shardcheck-" + backend,
                       folder_ + "shardcheck-" + backend);
  }
  write_file(folder_ + "case.yaml", kGather);
  ChildProcess launcher({{folder_ + "shardcheck-mpi", "start", "3", folder_ + "shardcheck", "run",
                          folder_ + "case.yaml", "--backend", GetParam(), "--out", folder_}});
  ASSERT_EQ(launcher.wait(deadline_after(60)), 0) << launcher.take_stderr();
  EXPECT_THAT(read_file(folder_ + "results.json"),
              AllOf(testing::ContainsRegex(R"("ranks": *"3")"),
                    testing::ContainsRegex(R"("executed": *1)")));
}

INSTANTIATE_TEST_SUITE_P(Mpi, Ranks, testing::Values("mpi"));
#endif

TEST_F(RanksFixture, AMissingBackEndSaysWhatToInstall) {
  EXPECT_THAT([&] { plan_launch({.backend = "mpi"}, folder_); },
              ThrowsMessage<CannotRun>(HasSubstr("Install Open MPI")));
}

std::vector<std::string> files_in(const ScratchFolder& scratch) {
  std::vector<std::string> folders{scratch.path(), shared_memory_twin(scratch.path())};
  for (const std::string& folder : folders) write_file(folder + "/file", "");
  return folders;
}

TEST(Scratch, GoesWithItsOwner) {
  const std::vector<std::string> folders = files_in(ScratchFolder());
  for (const std::string& folder : folders) EXPECT_FALSE(fs::exists(folder));
}

TEST_F(RanksFixture, ScratchGoesWhenOurWholeProcessGroupIsKilled) {
  const pid_t harness = fork();
  if (harness == 0) {
    const ScratchFolder scratch;
    write_file(folder_ + "scratch", files_in(scratch).at(0));
    if (setpgid(0, 0) == 0) kill(0, SIGKILL);
    _exit(1);
  }
  int status = 0;
  waitpid(harness, &status, 0);
  EXPECT_EQ(describe_exit(status), "killed by SIGKILL");
  const std::string path = read_file(folder_ + "scratch");
  const auto is_left = [&] { return fs::exists(path) || fs::exists(shared_memory_twin(path)); };
  for (int tries = 0; tries < 500 && is_left(); ++tries) usleep(20'000);
  EXPECT_FALSE(is_left());
}

TEST(Rendezvous, AdmitsOnlyThoseWithTheSecret) {
  for (const Reach reach : {Reach::Files, Reach::Loopback}) {
    const ScratchFolder scratch;
    Listener listener(reach, scratch.path());
    std::string wrong = listener.invitation();
    wrong[0] = 'x';
    const Connection stranger = accept_invitation(wrong, 0);
    EXPECT_FALSE(listener.admit(deadline_after(5)));
    const Connection invited = accept_invitation(listener.invitation(), 7);
    EXPECT_EQ(listener.admit(deadline_after(5)).value().rank, 7);
  }
}

TEST(Rendezvous, CarriesLargeAndSmallPartsInOrder) {
  const ScratchFolder scratch;
  Listener listener(Reach::Files, scratch.path());
  Connection rank = accept_invitation(listener.invitation(), 0);
  Guest guest = listener.admit(deadline_after(5)).value();
  Packet sent{Say::Run, {std::string(1 << 20, 'a'), "", "b"}};
  for (const Dims& shape : {Dims{300, 300}, Dims{}, Dims{0, 2}}) {
    Array& array = sent.arrays.emplace_back(DType::I16, shape);
    for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, i + 1);
  }
  const std::jthread sender([&] { rank.send(sent, deadline_after(30)); });
  const Packet received = guest.connection.receive(deadline_after(30));
  EXPECT_TRUE(received.kind == sent.kind && received.texts == sent.texts);
  EXPECT_TRUE(received.arrays == sent.arrays);
}

#ifdef SHARDCHECK_CUDA
INSTANTIATE_TEST_SUITE_P(Nccl, Ranks, testing::Values("nccl"));

TEST_F(RanksFixture, NcclTakesEveryGpuAndSaysWhenRanksShareOne) {
  const TargetInfo alone = start("nccl", 0, {{"DOUBLE_GPUS", "2"}})->info();
  EXPECT_EQ(alone.settings.at("ranks"), "2");
  EXPECT_FALSE(alone.ranks_share_gpu);
  const TargetInfo shared = start("nccl", 3, {{"DOUBLE_GPUS", "2"}})->info();
  EXPECT_TRUE(shared.ranks_share_gpu);
  EXPECT_THAT(shared.notes, testing::Contains(HasSubstr("not bandwidth figures")));
}

TEST_F(RanksFixture, NcclWithoutAGpuCannotRun) {
  for (const int rank_count : {0, 2}) {
    EXPECT_THAT(([&] { start("nccl", rank_count, {{"DOUBLE_GPUS", "0"}}); }),
                ThrowsMessage<CannotRun>(HasSubstr("no GPU is usable")));
  }
}

TEST_F(RanksFixture, AnErrorOnOneRankIsAnAnswerAndTheRunGoesOn) {
  Case wider = gathering();
  wider.as<ProgramCase>().inputs[0].type.dtype = DType::I64;
  wider.values.clear();
  const std::vector<Answer> answers = start("nccl", 3, {{"DOUBLE_FAILING_BYTES", "28"}})
                                          ->answer(std::array{gathering(), with_values(wider)}, {});
  EXPECT_EQ(answers.at(0).outcome, Outcome::InternalError);
  EXPECT_THAT(answers.at(0).message, HasSubstr("on rank 1"));
  EXPECT_EQ(answers.at(1).outcome, Outcome::Accepted);
}
#endif

}  // namespace
}  // namespace shardcheck::ranks
