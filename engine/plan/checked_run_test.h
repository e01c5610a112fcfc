#pragma once

#include <set>

#include "engine/plan/exchange.h"
#include "engine/plan/thread_ranks_test.h"
#include "spec/notation.h"

// Runs moves of u32 arrays, and holds every element against its definition.
namespace shardcheck::plan {

// One number for each element of the box, whatever box it is seen in.
inline std::vector<uint64_t> element_ids(const Box& box) {
  std::vector<uint64_t> ids{0};
  for (const Range& range : box) {
    std::vector<uint64_t> longer(ids.size() * range.size());
    uint64_t* next = longer.data();
    for (const uint64_t id : ids) {
      for (int64_t index = range.begin; index < range.end; ++index) *next++ = (id << 13) + index;
    }
    ids = std::move(longer);
  }
  return ids;
}

inline uint32_t value_of(uint64_t id, int part) {
  return (id * 0x9e3779b97f4a7c15 + 1) * (2 * part + 3) * 0xbf58476d1ce4e5b9 >> 32;
}

inline uint32_t needed_value(const Move& move, uint64_t id, int part) {
  if (!move.reducer) return value_of(id, part);
  uint32_t result = 0;
  for (int source = 0; source < move.folds_into.size(); ++source) {
    if (move.folds_into[source] != part) continue;
    const uint32_t value = value_of(id, source);
    result = move.reducer == Reducer::Sum ? result + value : std::max(result, value);
  }
  return result;
}

// What devices need and do not have, counted element by element.
inline int64_t lacking_bytes(const Move& move) {
  std::set<std::tuple<int, int, uint64_t>> lacking;
  for (const Tile& tile : move.needs) {
    for (const uint64_t id : element_ids(tile.box)) lacking.emplace(tile.device, tile.part, id);
  }
  for (const Tile& tile : move.has) {
    for (const uint64_t id : element_ids(tile.box)) lacking.erase({tile.device, tile.part, id});
  }
  return std::ssize(lacking) * 4;
}

// Between two types on their meshes. Partial sums over axes that `to` lacks are added up.
inline Move reshard(const ArrayType& from, const ArrayType& to) {
  Move move{DType::U32, layout_of(from.mesh, from.shape, from.spec),
            layout_of(to.mesh, to.shape, to.spec)};
  if (from.spec.unreduced.empty()) return move;
  move.reducer = Reducer::Sum;
  move.folds_into.resize(move.has.back().part + 1);
  for (size_t i = 0; i < move.has.size(); ++i) {
    move.folds_into[move.has[i].part] = to.spec.unreduced.empty() ? 0 : move.needs[i].part;
  }
  return move;
}

inline Move reshard(std::string_view mesh, std::string_view from, std::string_view to) {
  return reshard(parse_type(from, parse_mesh(mesh)), parse_type(to, parse_mesh(mesh)));
}

struct RunOptions {
  int ranks = 1;
  int64_t staging_bytes = 0;
  bool detailed = true;
};

struct RunResult {
  Traffic traffic;               // the steps are rank 0's
  std::vector<RankUsage> ranks;  // allocated_bytes leaves out the tiles

  std::map<int, int64_t> sent_by_device() const {
    std::map<int, int64_t> sent;
    for (const Traffic::Link& link : traffic.links) sent[link.from] += link.bytes;
    return sent;
  }
};

inline bool hosts(const Backend& backend, const Tile& tile) {
  return rank_of_device(tile.device, backend.rank_count()) == backend.rank();
}

inline Buffers filled_sources(Backend& backend, const Move& move) {
  Buffers buffers;
  for (const Tile& tile : move.has) {
    buffers.emplace_back();
    if (!hosts(backend, tile)) continue;
    buffers.back() = backend.allocate(element_count(tile.box) * 4);
    auto* next = reinterpret_cast<uint32_t*>(buffers.back().get());
    for (const uint64_t id : element_ids(tile.box)) *next++ = value_of(id, tile.part);
  }
  return buffers;
}

inline void expect_right(ThreadRank& backend, const Move& move, const Buffers& results) {
  ASSERT_EQ(results.size(), move.needs.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const Tile& tile = move.needs[i];
    ASSERT_EQ(results[i] != nullptr, hosts(backend, tile));
    if (results[i] == nullptr) continue;
    const auto* next = reinterpret_cast<const uint32_t*>(results[i].get());
    int64_t wrong = 0;
    for (const uint64_t id : element_ids(tile.box)) {
      if (*next++ != needed_value(move, id, tile.part)) ++wrong;
    }
    ASSERT_EQ(wrong, 0) << "in " << to_text(tile.box) << " on device " << tile.device;
    backend.usage.allocated_bytes -= element_count(tile.box) * 4;
  }
}

inline RunResult run_checked(const std::vector<Move>& moves, const RunOptions& options = {}) {
  RunResult result{.ranks = std::vector<RankUsage>(options.ranks)};
  std::vector<Traffic> traffic(options.ranks);
  on_ranks(options.ranks, [&](ThreadRank& backend) {
    std::vector<Buffers> sources;
    for (const Move& move : moves) sources.push_back(filled_sources(backend, move));
    backend.usage = {};
    const auto exchange = plan_exchange(backend, moves, options.staging_bytes);
    const std::vector<Buffers> results = exchange->run(backend, sources);
    for (size_t i = 0; i < moves.size(); ++i) expect_right(backend, moves[i], results[i]);
    exchange->add_traffic(traffic[backend.rank()], options.detailed);
    result.ranks[backend.rank()] = backend.usage;
  });
  result.traffic.steps = traffic[0].steps;
  for (const Traffic& own : traffic) {
    EXPECT_EQ(own.steps.size(), result.traffic.steps.size());
    result.traffic.received_bytes += own.received_bytes;
    result.traffic.links.append_range(own.links);
  }
  return result;
}

}  // namespace shardcheck::plan
