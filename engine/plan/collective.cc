#include "engine/plan/pattern.h"

namespace shardcheck::plan {
namespace {

using Group = std::vector<Pattern::Member>;

Region block_between(const Pattern::Member& from, const Pattern::Member& to) {
  return intersection(from.has->region, to.need->region);
}

// The part of `block` that `chunk` is of `like`.
Region same_chunk_of(const Region& block, Region chunk, const Region& like) {
  for (int dim = 0; dim < block.dims(); ++dim) {
    const int64_t shift = block[dim].begin - like[dim].begin;
    chunk[dim] = {chunk[dim].begin + shift, chunk[dim].end + shift};
  }
  return chunk;
}

// The blocks that a rank sends, or those that it receives.
struct Side {
  int staging;
  const Storage& tile;
  std::vector<Region> blocks;

  // Where the collective finds or leaves a chunk of each block, with any copies that this takes.
  std::pair<Address, CopyList> place(const Region& chunk, const Region& like,
                                     Schedule& schedule) const {
    const int64_t bytes = chunk.elements() * tile.element_bytes();
    const Address first = tile.first_of(same_chunk_of(blocks[0], chunk, like));
    bool in_place = tile.is_contiguous(chunk);
    int64_t offset = 0;
    CopyList copies;
    for (const Region& block : blocks) {
      const Region part = same_chunk_of(block, chunk, like);
      in_place &= tile.first_of(part).offset_bytes == first.offset_bytes + offset;
      const Storage staged(part, tile.element_bytes(), {staging, offset});
      copies.add(part, staging == kSendStaging ? tile : staged,
                 staging == kSendStaging ? staged : tile);
      offset += bytes;
    }
    if (in_place) return {first, CopyList()};
    schedule.reserve({staging}, offset);
    return {Address{staging}, std::move(copies)};
  }
};

// An all-reduce counts as a reduce-scatter and an all-gather.
void count_received(CollectiveKind kind, const Group& group, int64_t me, Schedule& schedule) {
  const int64_t size = std::ssize(group);
  const int64_t block = block_between(group[me], group[me]).elements();
  const auto share = [&](int64_t member) { return (block + member) / size; };
  for (int64_t peer = 0; peer < size; ++peer) {
    const int64_t elements = kind == CollectiveKind::AllReduce ? share(me) + share(peer) : block;
    schedule.count_received(group[peer].has->device, group[me].has->device,
                            elements * group[me].has->storage.element_bytes());
  }
}

}  // namespace

bool runs_as_collective(const Pattern& pattern, const SitedMove& move, const Setting& setting) {
  if (move.has.size() != setting.rank_count) return false;
  std::vector<bool> taken(setting.rank_count);
  for (const Site& site : move.has) {
    if (taken[site.rank]) return false;
    taken[site.rank] = true;
  }
  if (!move.reducer) return true;
  // Two groups might add in different orders, and so round differently.
  const bool order_matters =
      (is_float(move.dtype) || is_complex(move.dtype)) && pattern.groups[0].size() > 2;
  return setting.backend_reduces && !(pattern.has_replica_groups && order_matters);
}

void schedule_collective(const Pattern& pattern, const SitedMove& move, const Setting& setting,
                         Schedule& schedule) {
  auto ranks = std::make_shared<std::vector<std::vector<int>>>();
  std::span<const Pattern::Member> group;
  const Pattern::Member* me = nullptr;
  for (const Group& each : pattern.groups) {
    ranks->emplace_back();
    for (const Pattern::Member& member : each) {
      ranks->back().push_back(member.has->rank);
      if (member.has->rank != setting.rank) continue;
      group = each;
      me = &member;
      count_received(pattern.kind, each, me - each.data(), schedule);
    }
  }

  const CollectiveKind kind = pattern.kind;
  const bool scatters = kind == CollectiveKind::AllToAll || kind == CollectiveKind::ReduceScatter;
  Side sent{kSendStaging, me->has->storage};
  Side received{kReceiveStaging, me->need->storage};
  for (const Pattern::Member& peer : group) {
    if (scatters || &peer == me) sent.blocks.push_back(block_between(*me, peer));
    if (!move.reducer || &peer == me) received.blocks.push_back(block_between(peer, *me));
  }

  // Tiles are alike on all ranks, so all cut their blocks into the same chunks.
  const Region block = block_between(*me, *me);
  const int64_t element_bytes = byte_width(move.dtype);
  const bool unstaged = pattern.blocks_in_order && sent.tile.is_contiguous(block) &&
                        received.tile.is_contiguous(block);
  const int64_t limit =
      unstaged ? block.elements() : setting.staging_bytes / element_bytes / std::ssize(group);
  split(block, limit, [&](const Region& chunk) {
    auto [from, packing] = sent.place(chunk, block, schedule);
    auto [to, unpacking] = received.place(chunk, block, schedule);
    const Collective call{.kind = kind,
                          .block_bytes = chunk.elements() * element_bytes,
                          .dtype = move.reducer ? move.dtype : DType::U8,
                          .reducer = move.reducer.value_or(Reducer::Sum)};
    schedule.add(std::move(packing));
    schedule.steps.emplace_back(CollectiveStep{call, ranks, from, to});
    schedule.add(std::move(unpacking));
  });
}

}  // namespace shardcheck::plan
