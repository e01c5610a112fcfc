#include "engine/plan/copy_list.h"

#include <utility>

namespace shardcheck::plan {
namespace {

constexpr size_t kCopiesPerBatch = 4096;

Address advance(Address address, Address step, int64_t times) {
  return {static_cast<int>(address.buffer + (step.buffer * times)),
          address.offset_bytes + (step.offset_bytes * times)};
}

}  // namespace

CopyList::Ends CopyList::Series::at(int64_t index) const {
  return {advance(first.from, step.from, index), advance(first.to, step.to, index)};
}

void CopyList::add(const Region& region, const Storage& from, const Storage& to) {
  const Ends ends{from.first_of(region), to.first_of(region)};
  if (ends.from == ends.to) return;

  // A dimension that carries on from the one inside it, on both sides, merges into that one.
  std::array<Loop, Region::kMaxDims> loops;
  loops[0] = {from.element_bytes(), 1, 1};
  size_t outermost = 0;
  for (int dim = region.dims() - 1; dim >= 0; --dim) {
    const Loop loop{region[dim].size(), from.stride_bytes(dim), to.stride_bytes(dim)};
    if (loop.count == 1) continue;
    Loop& inner = loops[outermost];
    if (loop.from_stride_bytes == inner.count * inner.from_stride_bytes &&
        loop.to_stride_bytes == inner.count * inner.to_stride_bytes) {
      inner.count *= loop.count;
    } else {
      loops[++outermost] = loop;
    }
  }

  const int64_t run_bytes = loops[0].count;
  const std::span<const Loop> outer(&loops[1], outermost);
  if (extend_last(ends, run_bytes, outer)) return;
  if (series_.empty()) series_.reserve(8);
  series_.push_back({ends, {}, 1, run_bytes, loops_.size(), outer.size()});
  loops_.append_range(outer);
}

bool CopyList::extend_last(const Ends& ends, int64_t run_bytes, std::span<const Loop> loops) {
  if (series_.empty()) return false;
  Series& last = series_.back();
  if (last.run_bytes != run_bytes ||
      !std::equal(loops.begin(), loops.end(), loops_.begin() + last.first_loop, loops_.end())) {
    return false;
  }
  if (last.length == 1) {
    last.step = {advance(ends.from, last.first.from, -1), advance(ends.to, last.first.to, -1)};
  }
  const Ends next = last.at(last.length);
  if (next.from != ends.from || next.to != ends.to) return false;
  ++last.length;
  return true;
}

void CopyList::append(const CopyList& other, Address shift) {
  for (Series series : other.series_) {
    for (Address* address : {&series.first.from, &series.first.to}) {
      if (address->buffer == shift.buffer) address->offset_bytes += shift.offset_bytes;
    }
    series.first_loop += loops_.size();
    series_.push_back(series);
  }
  loops_.append_range(other.loops_);
}

std::optional<CopyList::Ends> CopyList::as_one_run() const {
  if (series_.size() != 1 || series_[0].length != 1 || !loops_.empty()) return std::nullopt;
  return series_[0].first;
}

void CopyList::run(Backend& backend, const Memory& memory) const {
  // Kept between runs, since clearing a StridedCopy costs more than making a small one.
  thread_local std::vector<StridedCopy> kept;
  std::vector<StridedCopy>& batch = kept;
  size_t filled = 0;
  for (const Series& series : series_) {
    for (int64_t index = 0; index < series.length; ++index) {
      if (filled == kCopiesPerBatch) backend.copy({batch.data(), std::exchange(filled, 0)});
      if (filled == batch.size()) batch.emplace_back();
      StridedCopy& copy = batch[filled++];
      const Ends ends = series.at(index);
      copy.from = memory.at(ends.from);
      copy.to = memory.at(ends.to);
      copy.run_bytes = series.run_bytes;
      copy.rank = static_cast<int>(series.loop_count);
      for (int depth = 0; depth < copy.rank; ++depth) {
        const Loop& loop = loops_[series.first_loop + copy.rank - 1 - depth];
        copy.counts[depth] = loop.count;
        copy.from_stride_bytes[depth] = loop.from_stride_bytes;
        copy.to_stride_bytes[depth] = loop.to_stride_bytes;
      }
    }
  }
  if (filled > 0) backend.copy({batch.data(), filled});
}

}  // namespace shardcheck::plan
