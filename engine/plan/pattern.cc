#include "engine/plan/pattern.h"

#include <tuple>
#include <utility>

// The members of a group between them have one region, each an equal block of it. In an all-gather
// each needs all of it; in an all-to-all each needs a block cut along other dimensions. All-reduce
// and reduce-scatter are the same two where the blocks that they have are the layers.
namespace shardcheck::plan {
namespace {

// Which of how many equal blocks, row-major.
struct Block {
  int64_t number = 0;
  int64_t count = 1;
};

std::optional<Block> block_within(const Region& whole, const Region& part) {
  Block block;
  for (int dim = 0; dim < whole.dims(); ++dim) {
    const int64_t size = part[dim].size();
    const int64_t offset = part[dim].begin - whole[dim].begin;
    if (whole[dim].size() % size != 0 || offset % size != 0) return std::nullopt;
    block.number = (block.number * (whole[dim].size() / size)) + (offset / size);
    block.count *= whole[dim].size() / size;
  }
  return block;
}

bool same_shape(const Region& a, const Region& b) {
  for (int dim = 0; dim < a.dims(); ++dim) {
    if (a[dim].size() != b[dim].size()) return false;
  }
  return true;
}

struct Candidate {
  Pattern::Member member;
  Region whole;
  Block had;
  Block needed;
};

std::optional<Candidate> candidate(const Site& has, const Site& need) {
  if (!overlaps(has.region, need.region)) return std::nullopt;
  const Region whole = hull(has.region, need.region);
  const auto had = block_within(whole, has.region);
  const auto needed = block_within(whole, need.region);
  if (!had || !needed) return std::nullopt;
  return Candidate{{&has, &need}, whole, *had, *needed};
}

// One for each device, sorted by region and then by the block that it has; empty unless all alike.
std::vector<Candidate> candidates_of(const SitedMove& move) {
  const SitesByDevice needs(move.needs);
  if (move.has.size() != move.needs.size() || !SitesByDevice(move.has).one_a_device()) return {};
  std::vector<Candidate> candidates;
  candidates.reserve(move.has.size());
  for (const Site& has : move.has) {
    const auto own = needs.on(has.device);
    if (own.empty() || !same_shape(has.region, move.has[0].region) ||
        !same_shape(own[0]->region, move.needs[0].region)) {
      return {};
    }
    const auto found = candidate(has, *own[0]);
    if (!found) return {};
    candidates.push_back(*found);
  }
  std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
    if (const int order = compare(a.whole, b.whole)) return order < 0;
    return std::tie(a.had.number, a.member.has) < std::tie(b.had.number, b.member.has);
  });
  return candidates;
}

std::optional<CollectiveKind> kind_of(const Candidate& any, bool reduces) {
  const int64_t group_size = any.had.count;
  if (group_size == 1 || (reduces && group_size != any.whole.layers().size())) return std::nullopt;
  if (any.needed.count == 1) return reduces ? CollectiveKind::AllReduce : CollectiveKind::AllGather;
  if (any.needed.count != group_size) return std::nullopt;
  return reduces ? CollectiveKind::ReduceScatter : CollectiveKind::AllToAll;
}

// Adds the groups of the candidates for one region: one for each replica of its blocks.
bool add_groups(std::span<const Candidate> candidates, Pattern& pattern) {
  const size_t size = candidates[0].had.count;
  if (candidates.size() % size != 0) return false;
  const size_t replicas = candidates.size() / size;
  pattern.has_replica_groups |= replicas > 1;
  for (size_t replica = 0; replica < replicas; ++replica) {
    std::vector<Pattern::Member> group(size);
    std::vector<bool> claimed(size);
    for (size_t block = 0; block < size; ++block) {
      const Candidate& next = candidates[(block * replicas) + replica];
      const size_t needed = next.needed.count == 1 ? block : next.needed.number;
      if (next.had.number != block || claimed[needed]) return false;
      claimed[needed] = true;
      // Partial results may come in any order.
      const size_t place = pattern.kind == CollectiveKind::ReduceScatter ? needed : block;
      group[place] = next.member;
      pattern.blocks_in_order &= place == needed;
    }
    pattern.groups.push_back(std::move(group));
  }
  return true;
}

}  // namespace

std::optional<Pattern> match_pattern(const SitedMove& move) {
  const std::vector<Candidate> candidates = candidates_of(move);
  if (candidates.empty()) return std::nullopt;
  const auto kind = kind_of(candidates[0], move.reducer.has_value());
  if (!kind) return std::nullopt;

  Pattern pattern{*kind};
  for (auto first = candidates.begin(); first != candidates.end();) {
    const auto last = std::find_if(first, candidates.end(), [&](const Candidate& next) {
      return compare(next.whole, first->whole) != 0;
    });
    if (!add_groups({first, last}, pattern)) return std::nullopt;
    first = last;
  }
  return pattern;
}

bool may_match_pattern(const SitedMove& of_one_rank) {
  const std::vector<Candidate> candidates = candidates_of(of_one_rank);
  return !candidates.empty() && kind_of(candidates[0], of_one_rank.reducer.has_value());
}

std::string_view to_text(CollectiveKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"all-gather", "all-reduce", "reduce-scatter",
                                                   "all-to-all"};
  return kNames[std::to_underlying(kind)];
}

}  // namespace shardcheck::plan
