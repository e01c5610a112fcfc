#include "engine/plan/exchange.h"

#include <gmock/gmock.h>

#include <random>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/plan/checked_run_test.h"
#include "engine/plan/neighbourhood.h"
#include "oracles/oracles.h"

namespace shardcheck::plan {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

// Every way to put each axis on a dimension, in any order, or to leave it out.
std::vector<ArrayType> all_types(const Mesh& mesh, const Dims& shape) {
  std::vector<ArrayType> types{replicated_type(DType::U32, shape, mesh)};
  for (const MeshAxis& axis : mesh.axes()) {
    for (const ArrayType& before : std::vector(types)) {
      for (size_t dim = 0; dim < shape.size(); ++dim) {
        for (size_t place = 0; place <= before.spec.dims[dim].size(); ++place) {
          Axes& axes = types.emplace_back(before).spec.dims[dim];
          axes.insert(axes.begin() + place, axis.name);
        }
      }
    }
  }
  return types;
}

void for_each_pair(const Mesh& source, const Mesh& destination, const Dims& shape,
                   const std::function<void(const ArrayType&, const ArrayType&)>& check) {
  const std::vector<ArrayType> destinations = all_types(destination, shape);
  for (const ArrayType& from : all_types(source, shape)) {
    for (const ArrayType& to : destinations) {
      check(from, to);
      ASSERT_FALSE(testing::Test::HasFailure()) << to_text(from) << " to " << to_text(to);
    }
  }
}

void expect_least_bytes(const Mesh& source, const Mesh& destination, const Dims& shape,
                        const RunOptions& options) {
  for_each_pair(source, destination, shape, [&](const ArrayType& from, const ArrayType& to) {
    EXPECT_EQ(run_checked({reshard(from, to)}, options).traffic.received_bytes,
              least_bytes(from, to));
  });
}

void expect_least_bytes(const Mesh& mesh, const Dims& shape, const RunOptions& options) {
  expect_least_bytes(mesh, mesh, shape, options);
}

TEST(EveryPair, OnOneRank) {
  expect_least_bytes(parse_mesh("x=2, y=2, z=2"), {8, 8}, {.detailed = false});
  expect_least_bytes(parse_mesh("x=2, y=3"), {6, 6, 6}, {.detailed = false});
  expect_least_bytes(parse_mesh("x=3, y=2, z=2"), {12, 12}, {.detailed = false});
  expect_least_bytes(parse_mesh("x=4, y=1"), {4, 0}, {});
  expect_least_bytes(parse_mesh("x=2"), {}, {});
}

TEST(EveryPair, OnSeveralRanks) {
  const Mesh mesh = parse_mesh("x=2, y=3", {4, 0, 5, 2, 1, 3});
  for (const int ranks : {2, 4, 6}) expect_least_bytes(mesh, {6, 12}, {ranks});
}

TEST(EveryPair, InRounds) {
  const Mesh mesh = parse_mesh("x=2, y=2");
  for (const int ranks : {3, 4}) expect_least_bytes(mesh, {4, 8}, {ranks, 40});
}

TEST(EveryPair, BetweenDeviceSets) {
  const Mesh left = parse_mesh("x=2, y=2");
  expect_least_bytes(left, parse_mesh("a=3", {9, 7, 8}), {12, 12}, {3});
  expect_least_bytes(left, parse_mesh("a=2, b=2", {5, 3, 4, 1}), {4, 4}, {2});
}

TEST(EveryPair, Uneven) {
  const Mesh mesh = parse_mesh("x=4, y=2");
  for_each_pair(mesh, mesh, {6, 5}, [](const ArrayType& from, const ArrayType& to) {
    const Move move = reshard(from, to);
    EXPECT_EQ(run_checked({move}, {3}).traffic.received_bytes, lacking_bytes(move));
  });
}

Tile random_tile(std::mt19937& random, int devices) {
  Tile tile{static_cast<int>(random() % devices), {}, static_cast<int>(random() % 2)};
  for (const int64_t size : {5, 4, 3}) {
    const int64_t begin = random() % size;
    tile.box.push_back({begin, begin + static_cast<int64_t>(random() % (size - begin + 1))});
  }
  return tile;
}

Move random_move(std::mt19937& random) {
  Move move{DType::U32, {{0, {{0, 5}, {0, 4}, {0, 3}}, 0}, {1, {{0, 5}, {0, 4}, {0, 3}}, 1}}};
  for (auto count = random() % 30; count > 0; --count) move.has.push_back(random_tile(random, 6));
  for (auto count = random() % 30; count > 0; --count) move.needs.push_back(random_tile(random, 7));
  return move;
}

TEST(Exchange, OverlappingTilesReceiveOnlyWhatTheyLack) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<Move> moves{random_move(random), random_move(random)};
    const RunResult run = run_checked(moves, {1 + (trial % 4), trial % 3 * 50});
    ASSERT_EQ(run.traffic.received_bytes, lacking_bytes(moves[0]) + lacking_bytes(moves[1]));
    ASSERT_FALSE(HasFailure()) << "trial " << trial;
  }
}

// Small tiles that overlap in chains, so that each rank plans with only some of them.
Move sparse_move(std::mt19937& random, int devices, bool reduces) {
  const auto between = [&](int64_t least, int64_t most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  constexpr int64_t kRows = 24;
  Move move{DType::U32};
  for (int part = 0; part < 2; ++part) {
    for (int64_t row = 0; row < kRows; row += 2) {
      const auto device = static_cast<int>(between(0, devices - 1));
      move.has.push_back({device, {{row, row + 2}, {0, 4}}, part});
    }
  }
  const auto small_tile = [&](int device, int part) {
    const int64_t row = between(0, kRows - 3);
    const Range rows{row, row + between(0, 3)};
    return Tile{device, {rows, {between(0, 1), between(2, 4)}}, part};
  };
  for (int device = 0; device < devices; ++device) {
    move.has.push_back(small_tile(device, device % 2));
    move.needs.push_back(small_tile(device, reduces ? 0 : device / 2 % 2));
  }
  if (reduces) move = {move.dtype, move.has, move.needs, Reducer::Sum, {0, 0}};
  return move;
}

TEST(Exchange, RanksThatPlanOnlyTheirNeighbourhoodsAgree) {
  constexpr int kRanks = 12;
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Move> moves{sparse_move(random, kRanks, trial % 2 == 0)};
    if (trial % 3 == 0) moves.push_back(sparse_move(random, kRanks, false));
    ASSERT_EQ(run_checked(moves, {kRanks}).sent_by_device(), run_checked(moves).sent_by_device());
    run_checked(moves, {kRanks, /*staging_bytes=*/16});
    ASSERT_FALSE(HasFailure()) << "trial " << trial;
  }
}

TEST(Exchange, NeedThatNoDeviceHasIsABug) {
  const Move move{DType::U32, {{0, {{0, 4}}}}, {{1, {{2, 6}}}}};
  EXPECT_THROW(plan_exchange(*make_cpu_backend(), {move}), std::logic_error);
}

TEST(Exchange, MovesShareMessages) {
  const std::vector<Move> moves(20, reshard("x=3", "u32[6@x,6]", "u32[6,6@x]"));
  for (const RankUsage& rank : run_checked(moves, {3}).ranks) EXPECT_EQ(rank.messages, 2);
}

TEST(Exchange, ContiguousPiecesAreNotPacked) {
  const std::vector<Move> moves(2, reshard("x=2, y=2", "u32[16@(x,y),8000]", "u32[16@(y,x),8000]"));
  const RankUsage moved = run_checked(moves, {4, 1000}).ranks[1];
  EXPECT_EQ(moved.sent_bytes, 2 * 4 * 8000 * 4);
  EXPECT_EQ(moved.copied_bytes, 0);
  EXPECT_EQ(moved.allocated_bytes, 0);
}

TEST(Exchange, StagingIsBounded) {
  constexpr int64_t kStagingBytes = 4096;
  for (const char* from : {"u32[64,256@x]", "u32[64,256]{U:x}"}) {
    for (const char* to : {"u32[64@x,256]", "u32[64,256]"}) {
      for (const int ranks : {1, 3, 4}) {
        const RunResult run = run_checked({reshard("x=4", from, to)}, {ranks, kStagingBytes});
        for (const RankUsage& rank : run.ranks) {
          EXPECT_LE(rank.allocated_bytes, 3 * kStagingBytes) << from << to << ranks;
        }
      }
    }
  }
}

TEST(Exchange, LargePiecesCrossInChunks) {
  const Move move = reshard("x=3", "u32[600@x,900]", "u32[600,900@x]");
  const RunResult run = run_checked({move}, {2, 100 << 10});
  EXPECT_EQ(run.ranks[1].sent_bytes, 2 * 200 * 300 * 4);
}

TEST(Senders, ReplicasTakeEqualTurns) {
  for (const char* mesh : {"x=4, y=4", "y=4, x=4"}) {
    for (const int ranks : {1, 16}) {
      // Twelve devices lack a block, and each gets it from a different one.
      const Move swap = reshard(mesh, "u32[8@x]", "u32[8@y]");
      EXPECT_THAT(run_checked({swap}, {ranks}).sent_by_device(), Each(Pair(testing::_, 8)));
      const Move gather = reshard(mesh, "u32[8@x]", "u32[8]");
      EXPECT_THAT(run_checked({gather, gather}, {ranks}).sent_by_device(),
                  Each(Pair(testing::_, 48)));
    }
  }
}

TEST(Senders, LeavesOfATreeComeFromDifferentReplicas) {
  const Move large{DType::U32, {{0, {{0, 100}}}, {1, {{0, 100}}}}, {{2, {{0, 100}}}}};
  const Move small{DType::U32, {{0, {{0, 1}}}, {1, {{0, 1}}}}, {{2, {{0, 1}}}}};
  EXPECT_THAT(run_checked({large, small, large, small}, {3}).sent_by_device(),
              ElementsAre(Pair(0, 404), Pair(1, 404)));
}

TEST(Senders, AReplicaOnTheSameRankIsPreferred) {
  const Move move{DType::U32, {{0, {{0, 9}}}, {1, {{0, 9}}}}, {{3, {{0, 9}}}, {5, {{0, 9}}}}};
  EXPECT_THAT(run_checked({move}, {2}).sent_by_device(), ElementsAre(Pair(1, 72)));
}

TEST(Patterns, RunAsCollectivesWithOneDeviceARank) {
  using enum CollectiveKind;
  const std::vector<std::tuple<const char*, const char*, CollectiveKind, const char*>> patterns{
      {"u32[6@x,6]", "u32[6,6]", AllGather, "all-gather"},
      {"u32[6@x,6@y]", "u32[6@x,6]", AllGather, "all-gather"},
      {"u32[6@(y,x),6]", "u32[6,6@(x,y)]", AllToAll, "all-to-all"},
      {"u32[6@y,6]", "u32[6,6@y]", AllToAll, "all-to-all"},
      {"u32[6@x,5]{U:y}", "u32[6@x,5]", AllReduce, "all-reduce"},
      {"u32[6,6]{U:(x,y)}", "u32[6,6]{U:x}", AllReduce, "all-reduce"},
      {"u32[6,6]{U:(x,y)}", "u32[6,6@(y,x)]", ReduceScatter, "reduce-scatter"}};
  for (const auto& [from, to, kind, name] : patterns) {
    SCOPED_TRACE(std::string(from) + " to " + to);
    const Move move = reshard("x=2, y=3", from, to);
    const RunResult alone = run_checked({move});
    const RunResult spread = run_checked({move}, {6});
    EXPECT_EQ(alone.traffic.steps.at(0).collective, name);
    EXPECT_EQ(spread.traffic.steps.at(0).collective, name);
    EXPECT_EQ(spread.traffic.received_bytes, alone.traffic.received_bytes);
    for (const RankUsage& rank : spread.ranks) {
      EXPECT_THAT(rank.collectives, ElementsAre(kind));
      EXPECT_EQ(rank.messages, 0);
    }
    EXPECT_THAT(run_checked({move}, {3}).ranks[0].collectives, IsEmpty());
  }
}

TEST(Patterns, AnythingElseIsSentAndReceived) {
  const RunResult swap = run_checked({reshard("x=2, y=2", "u32[4@x,4@y]", "u32[4@y,4@x]")}, {4});
  EXPECT_EQ(swap.traffic.steps.at(0).collective, "send/receive");
  EXPECT_THAT(swap.ranks[0].collectives, IsEmpty());
  EXPECT_THAT(run_checked({reshard("x=2", "u32[4]", "u32[4@x]")}, {2}).traffic.steps, IsEmpty());

  Move greatest = reshard("x=4", "u32[8]{U:x}", "u32[8]");
  greatest.reducer = Reducer::Max;  // which these ranks' collectives lack
  EXPECT_THAT(run_checked({greatest}, {4}).ranks[0].collectives, IsEmpty());
}

TEST(Reductions, MoveNoMoreThanReduceScatterAndAllGather) {
  const Mesh mesh = parse_mesh("x=2, y=2, u=3");
  const Dims shape{12, 12};
  int trial = 0;
  for (ArrayType from : all_types(parse_mesh("x=2, y=2"), shape)) {
    from.mesh = mesh;
    const int64_t tile_bytes = element_count(owners(from)[0].box) * 4;
    ArrayType scattered = from;
    scattered.spec.dims[0].push_back("u");
    from.spec.unreduced = {"u"};
    for (const ArrayType& to : all_types(mesh, shape)) {
      const int ranks = std::array{1, 1, 1, 1, 1, 1, 1, 5, 12}[trial++ % 9];
      const int64_t reduce_scatter = 12 * tile_bytes * 2 / 3;
      EXPECT_LE(run_checked({reshard(from, to)}, {ranks, 0, false}).traffic.received_bytes,
                reduce_scatter + least_bytes(scattered, to));
      ASSERT_FALSE(HasFailure()) << to_text(from) << " to " << to_text(to) << " on " << ranks;
    }
  }
}

TEST(Reductions, ALargeAllReduceIsSharedEvenly) {
  const RunResult run = run_checked({reshard("x=4", "u32[8,8000]{U:x}", "u32[8,8000]")}, {2});
  EXPECT_THAT(run.sent_by_device(), Each(Pair(testing::_, 2 * 3 * 2 * 8000 * 4)));
}

TEST(Reductions, AnyTilesInWavesBesideOtherMoves) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Move> moves{random_move(random), random_move(random), random_move(random)};
    for (Move* move : {&moves[0], &moves[2]}) {
      move->has.push_back({2, move->has[0].box, 2});
      move->reducer = trial % 2 == 0 ? Reducer::Sum : Reducer::Max;
      move->folds_into = {1, 0, 1};
    }
    run_checked(moves, {1 + (trial % 4), trial % 3 * 100});
    ASSERT_FALSE(HasFailure()) << "trial " << trial;
  }
}

TEST(Reductions, ReplicasOfAFloatSumAreNotAddedUpTwice) {
  Move move = reshard("x=3, y=2", "u32[4]{U:x}", "u32[4]");
  move.dtype = DType::F32;
  std::array<std::array<float, 4>, 6> results{};
  on_ranks(6, [&](ThreadRank& backend) {
    const float part = std::array{1e8F, 1.0F, -1e8F}[backend.rank() / 2];
    std::vector<Buffers> sources{Buffers(6)};
    sources[0][backend.rank()] = backend.allocate(16);
    std::fill_n(reinterpret_cast<float*>(sources[0][backend.rank()].get()), 4, part);
    const Buffer sum = plan_exchange(backend, {move})->run(backend, sources)[0][backend.rank()];
    std::memcpy(results[backend.rank()].data(), sum.get(), 16);
    EXPECT_THAT(backend.usage.collectives, IsEmpty());
  });
  EXPECT_THAT(results, Each(results[0]));
}

TEST(PlanCache, KeepsRecentPlansOnly) {
  const auto backend = make_cpu_backend();
  const auto plan_of_size = [&](int64_t size) {
    return plan_exchange(*backend, {{DType::U32, {{0, {{0, size}}}}, {{1, {{0, size}}}}}});
  };
  const auto first = plan_of_size(1);
  EXPECT_NE(plan_of_size(2), first);
  EXPECT_EQ(plan_of_size(1), first);
  for (int64_t size = 2; size < 1000; ++size) plan_of_size(size);
  const auto again = plan_of_size(1);
  EXPECT_NE(again, first);
  forget_plans();
  EXPECT_NE(plan_of_size(1), again);
}

TEST(LargeMesh, OneRankOfThousandsPlansOnlyItsOwnShare) {
  Network network;
  const ThreadRank backend(network, 1234, 4096);
  for (const char* from : {"u32[4096@(x,y),4096]", "u32[4096@x,4096]"}) {
    const Move move = reshard("x=2048, y=2", from, "u32[4096,4096@(y,x)]");
    Traffic traffic;
    plan_exchange(backend, {move, move})->add_traffic(traffic, false);
    EXPECT_EQ(traffic.received_bytes, 2 * 4 * (4096 - move.has[0].box[0].size()));
  }
}

TEST(LargeMesh, ANeighbourhoodHoldsOnlyThePeers) {
  const auto planned_tiles = [](const char* from, const char* to) {
    const Move move = reshard("x=64, y=64", from, to);
    const SitedMove sited = sites_of(move, 0, 4096, neighbourhood(move, 1234, 4096, true));
    return sited.has.size() + sited.needs.size();
  };
  // Each also has the first need.
  EXPECT_EQ(planned_tiles("u32[64@x,64@y]", "u32[64@y,64@x]"), 4 + 1);
  EXPECT_EQ(planned_tiles("u32[4096@(x,y),64]", "u32[4096@x,64@y]"), (2 * 64) + 1);
  EXPECT_EQ(planned_tiles("u32[64@x,64]{U:y}", "u32[64@x,64]"), (2 * 64) + 1);
}

// Slow: run with --gtest_also_run_disabled_tests --gtest_filter='Nightly*'.
TEST(NightlyExchange, DISABLED_WorstReshardOn4096Devices) {
  const Move move = reshard("x=4096", "u32[4096@x,4096]", "u32[4096,4096@x]");
  for (const int ranks : {1, 3}) {
    EXPECT_EQ(run_checked({move}, {ranks, 0, false}).traffic.received_bytes, 4096 * 4095 * 4);
  }
}

TEST(NightlyExchange, DISABLED_BuffersOver2GiB) {
  constexpr int64_t kRowBytes = (int64_t{1} << 30) + 4096;
  const Move move{DType::U8, {{0, {{0, 3}, {0, kRowBytes}}}}, {{1, {{0, 3}, {1, kRowBytes}}}}};
  const std::vector<int64_t> probes{1, 2, kRowBytes / 2, kRowBytes - 1};
  const auto mark = [](int64_t row, int64_t column) { return std::byte(row * 16 + column % 13); };
  for (const int ranks : {1, 2}) {
    on_ranks(ranks, [&](ThreadRank& backend) {
      std::vector<Buffers> sources{
          {backend.rank() == 0 ? backend.allocate(3 * kRowBytes) : nullptr}};
      for (int64_t row = 0; row < 3 && sources[0][0]; ++row) {
        for (const int64_t at : probes) sources[0][0][(row * kRowBytes) + at] = mark(row, at);
      }
      const Buffer result = plan_exchange(backend, {move})->run(backend, sources)[0][0];
      for (int64_t row = 0; row < 3 && result; ++row) {
        for (const int64_t at : probes) {
          EXPECT_EQ(result[(row * (kRowBytes - 1)) + at - 1], mark(row, at));
        }
      }
    });
  }
}

}  // namespace
}  // namespace shardcheck::plan
