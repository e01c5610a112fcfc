#include "engine/backends/cpu/host_copy.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "engine/backends/cpu/thread_pool.h"

namespace shardcheck::host {
namespace {

// A batch below this fits in cache, and is done before a thread could wake.
constexpr int64_t kSmallBatchBytes = int64_t{512} << 10;
constexpr int64_t kTaskBytes = int64_t{256} << 10;
// What a copy moves before the next of its bundle has a turn.
constexpr int64_t kTurnBytes = int64_t{4} << 10;
constexpr int64_t kShortRunBytes = 512;

// The innermost loop of a copy.
struct Row {
  const std::byte* from;
  std::byte* to;
  int64_t count;
  int64_t from_stride_bytes;
  int64_t to_stride_bytes;
};

// Inlined with a constant size, each memcpy is an instruction or two.
[[gnu::always_inline]] inline void copy_each(Row row, int64_t run_bytes) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < row.count; ++i) {
    std::memcpy(row.to + i * row.to_stride_bytes, row.from + i * row.from_stride_bytes, run_bytes);
  }
}

void copy_row(const Row& row, int64_t run_bytes) {
  switch (run_bytes) {
    case 1:
      return copy_each(row, 1);
    case 2:
      return copy_each(row, 2);
    case 4:
      return copy_each(row, 4);
    case 8:
      return copy_each(row, 8);
    case 12:
      return copy_each(row, 12);
    case 16:
      return copy_each(row, 16);
    case 32:
      return copy_each(row, 32);
    case 64:
      return copy_each(row, 64);
    default:
      return copy_each(row, run_bytes);
  }
}

int64_t run_count(const StridedCopy& copy) {
  int64_t count = 1;
  for (int loop = 0; loop < copy.rank; ++loop) count *= copy.counts[loop];
  return count;
}

// The innermost loop from the copy's run number `first` on.
Row row_at(const StridedCopy& copy, int64_t first) {
  if (copy.rank == 0) return {copy.from, copy.to, 1, 0, 0};
  const int inner = copy.rank - 1;
  Row row{copy.from, copy.to, copy.counts[inner], copy.from_stride_bytes[inner],
          copy.to_stride_bytes[inner]};
  for (int loop = inner; first != 0; --loop) {
    const int64_t index = first % copy.counts[loop];
    first /= copy.counts[loop];
    row.from += index * copy.from_stride_bytes[loop];
    row.to += index * copy.to_stride_bytes[loop];
    if (loop == inner) row.count -= index;
  }
  return row;
}

void copy_runs(const StridedCopy& copy, int64_t first, int64_t last) {
  while (first < last) {
    Row row = row_at(copy, first);
    row.count = std::min(row.count, last - first);
    copy_row(row, copy.run_bytes);
    first += row.count;
  }
}

// Bytes [begin, end) in the order of the loops. Short runs are never cut.
void copy_bytes(const StridedCopy& copy, int64_t begin, int64_t end) {
  if (copy.run_bytes <= kTurnBytes) {
    copy_runs(copy, begin / copy.run_bytes, end / copy.run_bytes);
    return;
  }
  while (begin < end) {
    const Row row = row_at(copy, begin / copy.run_bytes);
    const int64_t skipped = begin % copy.run_bytes;
    const int64_t bytes = std::min(copy.run_bytes - skipped, end - begin);
    std::memcpy(row.to + skipped, row.from + skipped, bytes);
    begin += bytes;
  }
}

// A copy, and the side of it where other copies may use the same cache lines.
struct Member {
  const StridedCopy* copy;
  uintptr_t address;
  int64_t stride_bytes;
};

Member member_of(const StridedCopy& copy) {
  const Row row = row_at(copy, 0);
  if (copy.run_bytes < kShortRunBytes && row.to_stride_bytes > row.from_stride_bytes) {
    return {&copy, reinterpret_cast<uintptr_t>(copy.to), row.to_stride_bytes};
  }
  return {&copy, reinterpret_cast<uintptr_t>(copy.from), row.from_stride_bytes};
}

// Whether the two read the same bytes, as in a gather, or are columns of the same rows.
bool interleaves(const Member& first, const Member& later) {
  return later.address - first.address < std::max<int64_t>(first.stride_bytes, 1) &&
         later.copy->run_bytes == first.copy->run_bytes &&
         run_count(*later.copy) == run_count(*first.copy);
}

// The same stretch of each copy in a bundle. They take turns, so that a line that one brings into
// cache serves them all.
struct Task {
  std::span<const Member> bundle;
  int64_t begin;
  int64_t end;
  int64_t turn_bytes;

  void run() const {
    for (int64_t at = begin; at < end; at += turn_bytes) {
      for (const Member& member : bundle)
        copy_bytes(*member.copy, at, std::min(at + turn_bytes, end));
    }
  }
};

void add_tasks(std::span<const Member> bundle, std::vector<Task>& tasks) {
  const StridedCopy& copy = *bundle.front().copy;
  const int64_t bytes = copy.run_bytes * run_count(copy);
  const int64_t turn_bytes =
      copy.run_bytes > kTurnBytes ? kTurnBytes : kTurnBytes / copy.run_bytes * copy.run_bytes;
  const int64_t task_bytes = turn_bytes * (1 + kTaskBytes / (turn_bytes * std::ssize(bundle)));
  for (int64_t begin = 0; begin < bytes; begin += task_bytes) {
    tasks.push_back({bundle, begin, std::min(begin + task_bytes, bytes),
                     bundle.size() == 1 ? task_bytes : turn_bytes});
  }
}

void copy_large_batch(std::span<const StridedCopy> copies, ThreadPool& threads) {
  std::vector<Member> members;
  members.reserve(copies.size());
  for (const StridedCopy& copy : copies) {
    if (copy.run_bytes > 0) members.push_back(member_of(copy));
  }
  std::sort(members.begin(), members.end(),
            [](const Member& a, const Member& b) { return a.address < b.address; });

  std::vector<Task> tasks;
  for (auto first = members.begin(); first != members.end();) {
    const auto last = std::find_if_not(
        first, members.end(), [&](const Member& member) { return interleaves(*first, member); });
    add_tasks({first, last}, tasks);
    first = last;
  }
  threads.for_each(std::ssize(tasks), [&](int64_t task) { tasks[task].run(); });
}

}  // namespace

void copy(std::span<const StridedCopy> copies, ThreadPool& threads) {
  int64_t bytes = 0;
  for (const StridedCopy& copy : copies) bytes += copy.run_bytes * run_count(copy);
  if (bytes >= kSmallBatchBytes) {
    copy_large_batch(copies, threads);
    return;
  }
  for (const StridedCopy& copy : copies) {
    if (copy.run_bytes > 0) copy_runs(copy, 0, run_count(copy));
  }
}

}  // namespace shardcheck::host
