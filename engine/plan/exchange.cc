#include "engine/plan/exchange.h"

#include "engine/plan/neighbourhood.h"
#include "engine/plan/pattern.h"
#include "engine/plan/reduction.h"
#include "spec/errors.h"

namespace shardcheck {
namespace {

using plan::Schedule;
using plan::Setting;
using plan::SitedMove;

// On the host, what is staged should still be in cache when it is next read. A GPU needs large
// messages to fill its links.
constexpr int64_t kHostStagingBytes = int64_t{4} << 20;
constexpr int64_t kDeviceStagingBytes = int64_t{128} << 20;
// Among thousands of ranks, a smaller share of the buffer would cut pieces into countless messages.
constexpr int64_t kLeastStagingBytesPerRank = int64_t{16} << 10;

void schedule_messages(const std::vector<Move>& moves, const Setting& setting, Schedule& schedule) {
  plan::Reductions reductions(setting, schedule);
  plan::Router router(setting, schedule);
  size_t first_buffer = plan::kFirstTileBuffer;
  for (const Move& move : moves) {
    SitedMove sited = plan::sites_of(
        move, static_cast<int>(first_buffer), setting.rank_count,
        plan::neighbourhood(move, setting.rank, setting.rank_count, moves.size() == 1));
    first_buffer += move.has.size() + move.needs.size();
    if (sited.reducer) {
      sited.has = reductions.add(sited);
      for (plan::Site& need : sited.needs) need.region = need.region.first_layer();
    }
    router.route(sited.has, sited.needs);
  }
  reductions.finish();
  router.finish();
}

// Matching takes the sites of all ranks, so most moves are first ruled out by this rank's.
bool may_be_collective(const Move& move, const Setting& setting) {
  if (move.has.size() != setting.rank_count) return false;
  const auto is_own = [&](const Tile& tile) {
    return rank_of_device(tile.device, setting.rank_count) == setting.rank;
  };
  const SitedMove sample = plan::sites_of(move, 0, setting.rank_count, is_own);
  return (!sample.reducer || setting.backend_reduces) && plan::may_match_pattern(sample);
}

Schedule make_schedule(const std::vector<Move>& moves, const Setting& setting,
                       std::vector<Traffic::Link>* links = nullptr) {
  Schedule schedule{.links = links};
  if (moves.size() == 1 && may_be_collective(moves[0], setting)) {
    const SitedMove move = plan::sites_of(moves[0], plan::kFirstTileBuffer, setting.rank_count);
    const auto pattern = plan::match_pattern(move);
    if (pattern && plan::runs_as_collective(*pattern, move, setting)) {
      plan::schedule_collective(*pattern, move, setting, schedule);
      return schedule;
    }
  }
  schedule_messages(moves, setting, schedule);
  return schedule;
}

std::string_view pattern_name(const std::vector<Move>& moves) {
  if (moves.size() == 1) {
    const SitedMove move = plan::sites_of(moves[0], plan::kFirstTileBuffer, 1);
    if (const auto pattern = plan::match_pattern(move)) return plan::to_text(pattern->kind);
  }
  return "send/receive";
}

// Leaves one link for each pair of devices, in order, as the first `merged` are already.
void merge_links(std::vector<Traffic::Link>& links, size_t merged) {
  const auto ends = [](const Traffic::Link& link) { return std::pair(link.from, link.to); };
  const auto before = [&](const auto& a, const auto& b) { return ends(a) < ends(b); };
  // Links are planned in long sorted runs, on which std::sort is several times slower.
  std::stable_sort(links.begin() + merged, links.end(), before);
  std::inplace_merge(links.begin(), links.begin() + merged, links.end(), before);
  size_t kept = 0;
  for (const Traffic::Link& link : links) {
    if (kept > 0 && ends(links[kept - 1]) == ends(link)) {
      links[kept - 1].bytes += link.bytes;
    } else if (link.bytes > 0) {
      links[kept++] = link;
    }
  }
  links.resize(kept);
}

class PlannedExchange final : public Exchange {
 public:
  PlannedExchange(std::vector<Move> moves, const Setting& setting)
      : moves_(std::move(moves)), setting_(setting), schedule_(make_schedule(moves_, setting)) {}

  bool is_for(const std::vector<Move>& moves, const Setting& setting) const {
    return setting == setting_ && moves == moves_;
  }

  size_t tile_count() const {
    size_t count = 0;
    for (const Move& move : moves_) count += move.has.size() + move.needs.size();
    return count;
  }

  std::vector<Buffers> run(Backend& backend, std::span<const Buffers> sources) const override {
    SHARDCHECK_ASSERT(sources.size() == moves_.size());
    plan::Memory memory;
    memory.buffers.reserve(plan::kFirstTileBuffer + tile_count());
    std::array<Buffer, plan::kFirstTileBuffer> staging;
    for (size_t i = 0; i < staging.size(); ++i) {
      if (schedule_.staging_bytes[i] > 0) staging[i] = backend.allocate(schedule_.staging_bytes[i]);
      memory.buffers.push_back(staging[i].get());
    }

    std::vector<Buffers> results(moves_.size());
    for (size_t i = 0; i < moves_.size(); ++i) {
      SHARDCHECK_ASSERT(sources[i].size() == moves_[i].has.size());
      results[i] = allocate_needs(backend, moves_[i]);
      for (const Buffer& buffer : sources[i]) memory.buffers.push_back(buffer.get());
      for (const Buffer& buffer : results[i]) memory.buffers.push_back(buffer.get());
    }
    for (const auto& step : schedule_.steps) {
      std::visit([&](const auto& work) { work.run(backend, memory); }, step);
    }
    return results;
  }

  void add_traffic(Traffic& traffic, bool detailed) const override {
    traffic.received_bytes += schedule_.received_bytes;
    if (!detailed || !any_rank_receives()) return;
    traffic.steps.push_back({"", std::string(pattern_name(moves_)), schedule_.received_bytes});
    // Links can be many and are seldom wanted, so they are planned again and not kept.
    const size_t earlier = traffic.links.size();
    make_schedule(moves_, setting_, &traffic.links);
    merge_links(traffic.links, earlier);
  }

 private:
  Buffers allocate_needs(Backend& backend, const Move& move) const {
    Buffers buffers;
    buffers.reserve(move.needs.size());
    for (const Tile& tile : move.needs) {
      const bool hosted = rank_of_device(tile.device, setting_.rank_count) == setting_.rank;
      buffers.push_back(hosted ? backend.allocate(element_count(tile.box) * byte_width(move.dtype))
                               : nullptr);
    }
    return buffers;
  }

  bool any_rank_receives() const {
    if (schedule_.received_bytes > 0) return true;
    const Setting one_rank{.staging_bytes = setting_.staging_bytes};
    return setting_.rank_count > 1 && make_schedule(moves_, one_rank).received_bytes > 0;
  }

  std::vector<Move> moves_;
  Setting setting_;
  Schedule schedule_;
};

uint64_t hash_of(const std::vector<Move>& moves) {
  uint64_t hash = 0;
  const auto mix = [&](uint64_t value) { hash = (hash * 0x9e3779b97f4a7c15) + value; };
  for (const Move& move : moves) {
    for (const Layout* layout : {&move.has, &move.needs}) {
      for (const Tile& tile : *layout) {
        mix(tile.device + (uint64_t{1} << 32) * tile.part);
        for (const Range& range : tile.box) mix(range.begin + (uint64_t{1} << 32) * range.end);
      }
    }
  }
  return hash;
}

// The plans last used, up to a bound on their number and on their tiles.
class PlanCache {
 public:
  std::shared_ptr<const Exchange> get(std::vector<Move> moves, const Setting& setting) {
    const uint64_t hash = hash_of(moves);
    const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return entry.hash == hash && entry.plan->is_for(moves, setting);
    });
    if (found != entries_.end()) {
      std::rotate(found, found + 1, entries_.end());
      return entries_.back().plan;
    }

    auto plan = std::make_shared<const PlannedExchange>(std::move(moves), setting);
    tile_count_ += plan->tile_count();
    while (!entries_.empty() && (entries_.size() >= kMaxPlans || tile_count_ > kMaxTiles)) {
      tile_count_ -= entries_.front().plan->tile_count();
      entries_.erase(entries_.begin());
    }
    entries_.push_back({hash, plan});
    return plan;
  }

 private:
  static constexpr size_t kMaxPlans = 64;
  static constexpr size_t kMaxTiles = size_t{1} << 17;

  struct Entry {
    uint64_t hash;
    std::shared_ptr<const PlannedExchange> plan;
  };

  std::vector<Entry> entries_;  // the most recent last
  size_t tile_count_ = 0;
};

thread_local PlanCache cache;

}  // namespace

void Move::reduce_by_position(Reducer with) {
  reducer = with;
  folds_into.resize(has.back().part + 1);
  for (size_t position = 0; position < has.size(); ++position)
    folds_into[has[position].part] = needs[position].part;
}

std::shared_ptr<const Exchange> plan_exchange(const Backend& backend, std::vector<Move> moves,
                                              int64_t staging_bytes) {
  if (staging_bytes == 0) {
    staging_bytes = std::max(backend.is_host_memory() ? kHostStagingBytes : kDeviceStagingBytes,
                             kLeastStagingBytesPerRank * backend.rank_count());
  }
  const bool backend_reduces = moves.size() == 1 && moves[0].reducer &&
                               backend.can_reduce(moves[0].dtype, *moves[0].reducer);
  return cache.get(std::move(moves),
                   {backend.rank(), backend.rank_count(), staging_bytes, backend_reduces});
}

void forget_plans() { cache = {}; }

}  // namespace shardcheck
