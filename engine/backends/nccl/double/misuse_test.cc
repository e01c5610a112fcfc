#include <gmock/gmock.h>
#include <nccl.h>

#include <cstring>
#include <thread>

#include "engine/backends/nccl/nccl_backend.h"
#include "engine/backends/testing/fork_ranks.h"

// Each test plants one misuse on two ranks, and shows that the double notices.
namespace shardcheck::test {
namespace {

using testing::HasSubstr;

ncclUniqueId shared_id(SideChannel& channel) {
  ncclUniqueId id{};
  ncclGetUniqueId(&id);
  channel.all_gather(id.internal).at(0).copy(id.internal, sizeof id.internal);
  return id;
}

// A rank that has started properly.
struct Rank {
  explicit Rank(SideChannel& channel) : me(channel.rank()), peer(1 - me) {
    setenv("NCCL_HOSTID", std::to_string(me).c_str(), 1);
    cudaSetDevice(0);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocAsync(reinterpret_cast<void**>(&a), 64, stream);
    cudaMallocAsync(reinterpret_cast<void**>(&b), 64, stream);
    ncclCommInitRank(&world, 2, shared_id(channel), me);
  }

  void wait() const {
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
  }
  void sum(ncclComm_t comm, size_t count = 4) const {
    ncclAllReduce(a, b, count, ncclFloat32, ncclSum, comm, stream);
  }
  void send(size_t count, ncclDataType_t type = ncclUint8) const {
    ncclSend(a, count, type, peer, world, stream);
  }
  void receive(size_t count, ncclDataType_t type = ncclUint8) const {
    ncclRecv(b, count, type, peer, world, stream);
  }
  template <class Calls>
  void grouped(const Calls& calls) const {
    ncclGroupStart();
    calls();
    ncclGroupEnd();
  }
  ncclComm_t split(ncclConfig_t* config = nullptr) const {
    ncclComm_t child = nullptr;
    ncclCommSplit(world, 0, me, &child, config);
    return child;
  }

  int me;
  int peer;
  cudaStream_t stream = nullptr;
  char* a = nullptr;
  char* b = nullptr;
  ncclComm_t world = nullptr;
};

RanksOutcome outcome_of(void (*calls)(Rank&)) {
  return fork_ranks(2, [&](SideChannel& channel) {
    Rank rank(channel);
    calls(rank);
    rank.wait();
    return true;
  });
}

std::string errors_of(void (*calls)(Rank&)) { return outcome_of(calls).errors; }

std::string errors_at_start(void (*calls)(SideChannel&)) {
  return fork_ranks(2, [&](SideChannel& channel) { return calls(channel), true; }).errors;
}

TEST(Double, AllowsProperUse) {
  const RanksOutcome outcome = outcome_of([](Rank& r) {
    r.sum(r.split());
    r.grouped([&] { r.send(0), r.send(4), r.receive(0), r.receive(4); });
    ncclAllGather(r.a + 8 * r.me, r.a, 8, ncclUint8, r.world, r.stream);
    ncclReduceScatter(r.a, r.a + 8 * r.me, 8, ncclUint8, ncclMax, r.world, r.stream);
    if (r.me == 0) r.sum(r.world, 0);
  });
  EXPECT_TRUE(outcome.succeeded) << outcome.errors;
}

TEST(Double, RanksThatShareAGpuMustPoseAsHostsInTime) {
  EXPECT_THAT(errors_at_start([](SideChannel& channel) {
                ncclComm_t world = nullptr;
                cudaSetDevice(0);
                ncclCommInitRank(&world, 2, shared_id(channel), channel.rank());
              }),
              HasSubstr("two ranks on a host's GPU"));
  EXPECT_THAT(errors_at_start([](SideChannel& channel) { shared_id(channel), Rank{channel}; }),
              HasSubstr("NCCL_HOSTID was set after"));
  EXPECT_THAT(errors_at_start([](SideChannel& channel) {
                setenv("NCCL_COMM_ID", "unused", 1);
                shared_id(channel);
              }),
              HasSubstr("NCCL_COMM_ID"));
  EXPECT_THAT(errors_of([](Rank& r) { ncclCommInitRank(&r.world, 2, {}, r.peer); }),
              HasSubstr("a second rank in one process"));
}

TEST(Double, CallsComeInOneOrderFromOneThreadOnOneStream) {
  EXPECT_THAT(errors_of([](Rank& r) {
                const std::array comms{r.world, r.split()};
                r.sum(comms[r.me]);
                r.sum(comms[r.peer]);
              }),
              HasSubstr("calls differ"));
  EXPECT_THAT(errors_of([](Rank& r) { r.sum(r.world, 1 + r.me); }), HasSubstr("calls differ"));
  EXPECT_THAT(errors_of([](Rank& r) { std::thread([&] { r.sum(r.world); }).join(); }),
              HasSubstr("a second thread"));
  EXPECT_THAT(errors_of([](Rank& r) { cudaStreamCreateWithFlags(&r.stream, 0); }),
              HasSubstr("a second stream"));
  EXPECT_THAT(errors_of([](Rank& r) { r.stream = nullptr; }), HasSubstr("not the rank's stream"));
}

TEST(Double, MessagesAreGroupedAndMatch) {
  EXPECT_THAT(errors_of([](Rank& r) { r.send(4); }), HasSubstr("outside a group"));
  EXPECT_THAT(errors_of([](Rank& r) { r.grouped([&] { r.send(4), r.receive(5); }); }),
              HasSubstr("calls differ"));
  EXPECT_THAT(errors_of([](Rank& r) { r.grouped([&] { r.send(4), r.receive(4, ncclInt8); }); }),
              HasSubstr("calls differ"));
  EXPECT_THAT(errors_of([](Rank& r) { r.grouped([&] { r.send(0), r.send(4), r.receive(4); }); }),
              HasSubstr("calls differ"));
  EXPECT_THAT(errors_of([](Rank& r) {
                r.peer = r.me;
                r.grouped([&] { r.send(4); });
              }),
              HasSubstr("a self-send without its receive"));
  EXPECT_THAT(
      errors_of([](Rank& r) { r.grouped([&] { r.send(4), cudaFreeAsync(r.a, r.stream); }); }),
      HasSubstr("open group"));
}

TEST(Double, BuffersOverlapOnlyAsDocumented) {
  EXPECT_THAT(errors_of([](Rank& r) { ncclAllGather(r.a, r.a, 8, ncclUint8, r.world, r.stream); }),
              HasSubstr("buffers overlap"));
  EXPECT_THAT(errors_of([](Rank& r) {
                ncclReduceScatter(r.a, r.a, 8, ncclUint8, ncclSum, r.world, r.stream);
              }),
              HasSubstr("buffers overlap"));
  EXPECT_THAT(errors_of([](Rank& r) { r.b = r.a + 4, r.sum(r.world); }),
              HasSubstr("buffers overlap"));
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 28, 3)
  EXPECT_THAT(errors_of([](Rank& r) { ncclAlltoAll(r.a, r.a, 8, ncclUint8, r.world, r.stream); }),
              HasSubstr("an all-to-all in place"));
#endif
}

TEST(Double, ReductionsKeepOurSemantics) {
  EXPECT_THAT(errors_of([](Rank& r) {
                ncclAllReduce(r.a, r.b, 4, ncclFloat32, ncclMax, r.world, r.stream);
              }),
              HasSubstr("discard NaN"));
  EXPECT_THAT(errors_of([](Rank& r) {
                ncclAllReduce(r.a, r.b, 4, ncclNumTypes, ncclSum, r.world, r.stream);
              }),
              HasSubstr("a type that"));
}

TEST(Double, CommunicatorsAreSplitAndDestroyedWhenIdleAndByAll) {
  EXPECT_THAT(errors_of([](Rank& r) { r.sum(r.world), r.split(); }), HasSubstr("splitting a busy"));
  EXPECT_THAT(errors_of([](Rank& r) { r.sum(r.world), ncclCommDestroy(r.world); }),
              HasSubstr("destroying a busy"));
  EXPECT_THAT(errors_of([](Rank& r) { ncclCommDestroy(r.world), r.sum(r.world); }),
              HasSubstr("not a live communicator"));
  EXPECT_THAT(errors_of([](Rank& r) {
                setenv("DOUBLE_PATIENCE_MS", "20", 1);
                if (r.me == 0) r.split();
              }),
              HasSubstr("a hang"));
  EXPECT_THAT(errors_of([](Rank& r) {
                ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
                config.blocking = 0;
                r.split(&config);
              }),
              HasSubstr("non-blocking split"));
  EXPECT_THAT(errors_of([](Rank& r) { ncclCommAbort(r.world); }), HasSubstr("aborting a blocking"));
  EXPECT_THAT(errors_of([](Rank& r) { cudaStreamSynchronize(r.stream); }),
              HasSubstr("a blocking wait"));
}

TEST(Double, DeviceMemoryIsBoundedAndOutOfTheHostsReach) {
  EXPECT_THAT(errors_of([](Rank& r) { r.sum(r.world, 17); }), HasSubstr("outside live"));
  EXPECT_THAT(errors_of([](Rank& r) { cudaFreeAsync(r.a, r.stream), r.sum(r.world); }),
              HasSubstr("outside live"));
  EXPECT_THAT(errors_of([](Rank& r) { cudaStreamDestroy(r.stream); }), HasSubstr("leaked"));
  EXPECT_FALSE(outcome_of([](Rank& r) { r.wait(), *r.a = 1; }).succeeded);
}

TEST(NcclBackend, RefusesAKernelThatWasNotCompiledForTheGpu) {
  const RanksOutcome outcome = fork_ranks(1, [](SideChannel& channel) {
    make_nccl_backend(channel).backend->run(kernel_call([](int64_t) {}, 1));
    return true;
  });
  EXPECT_THAT(outcome.errors, HasSubstr("lacks SHARDCHECK_KERNEL"));
}

}  // namespace
}  // namespace shardcheck::test
