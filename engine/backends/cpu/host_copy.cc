#include "engine/backends/cpu/host_copy.h"

#include <array>
#include <vector>

#include "engine/backends/cpu/byte_transpose.h"
#include "engine/backends/cpu/copy_loops.h"
#include "engine/backends/cpu/run_table.h"
#include "engine/backends/cpu/thread_pool.h"
#include "spec/ceil_div.h"

namespace shardcheck::host {
namespace {

// A batch below this is done before a thread could wake.
constexpr int64_t kThreadedBytes = int64_t{1} << 20;
// From this size on, a batch and its sources overflow the caches.
constexpr int64_t kStreamedBytes = int64_t{12} << 20;
constexpr int64_t kTaskBytes = int64_t{256} << 10;
constexpr size_t kMostBundlesATask = 64;
// What a streamed copy moves before the next of its bundle has a turn.
constexpr int64_t kTurnBytes = 1024;
constexpr int64_t kTurnsAhead = 2;
constexpr int64_t kAssemblyBytes = int64_t{16} << 10;
// The hardware fetches ahead within runs of this length by itself.
constexpr int64_t kLongRunBytes = 4096;

void copy_whole(const StridedCopy& copy) {
  const int64_t last = run_count(copy);
  if (RunTable::suits(copy)) return RunTable(copy).copy_runs(copy, 0, last);
  for (int64_t first = 0; first < last;) {
    const Row row = row_at(copy, first, last - first);
    copy_row(row, NothingAhead());
    first += row.count;
  }
}

// A copy, and the side of it on which other copies may use the same cache lines.
struct Member {
  const StridedCopy* copy;
  bool shares_destination;
  uintptr_t address;
  int64_t stride_bytes;
};

Member member_of(const StridedCopy& copy) {
  const Row row = row_at(copy, 0, 1);
  if (row.run_bytes <= kLongRunBytes && row.to_stride_bytes > row.from_stride_bytes &&
      row.run_bytes % kLineBytes != 0) {
    return {&copy, true, reinterpret_cast<uintptr_t>(copy.to), row.to_stride_bytes};
  }
  return {&copy, false, reinterpret_cast<uintptr_t>(copy.from), row.from_stride_bytes};
}

bool same_loops(const StridedCopy& a, const StridedCopy& b) {
  const auto same = [&](const auto& x, const auto& y) {
    return std::equal(x.begin(), x.begin() + a.rank, y.begin());
  };
  return a.run_bytes == b.run_bytes && a.rank == b.rank && same(a.counts, b.counts) &&
         same(a.from_stride_bytes, b.from_stride_bytes) &&
         same(a.to_stride_bytes, b.to_stride_bytes);
}

// Whether the two read the same bytes, as in a gather, or are columns of the same rows.
bool interleaves(const Member& first, const Member& later) {
  return later.address - first.address < std::max<int64_t>(first.stride_bytes, 1) &&
         same_loops(*first.copy, *later.copy);
}

// Whether the copies are all the columns of a matrix of bytes, to or from dense arrays, and come in
// groups that fill vectors.
bool are_byte_columns(std::span<const Member> members) {
  const Row row = row_at(*members[0].copy, 0, kTileRows);
  const int64_t count = std::ssize(members);
  const bool fill_vectors = count > 1 && (kTileRows % count == 0 || count % kTileRows == 0);
  const auto skips = [](const Member& a, const Member& b) { return b.address != a.address + 1; };
  return row.run_bytes == 1 && row.count == kTileRows && fill_vectors &&
         members[0].stride_bytes == count &&
         std::min(row.from_stride_bytes, row.to_stride_bytes) == 1 &&
         std::adjacent_find(members.begin(), members.end(), skips) == members.end();
}

// Copies that interleave. They take turns, so that a line that one brings into cache serves all.
class Bundle {
 public:
  Bundle(std::span<const Member> members, bool streams)
      : members_(members),
        first_(members[0].copy),
        streams_(streams),
        transposes_(are_byte_columns(members)) {}

  int64_t bytes() const { return bytes_each() * std::ssize(members_); }

  // Whether other bundles are likely to read or write between its rows, in the same pages.
  bool leaves_narrow_gaps() const {
    return first_->rank > 1 && first_->run_bytes * first_->counts[first_->rank - 1] < kLongRunBytes;
  }

  // One of `count` nearly equal stretches of each copy, in the order of its loops.
  void run_slice(int64_t slice, int64_t count) const {
    const int64_t turn_bytes =
        has_long_runs() ? kLongRunBytes : runs_per_turn() * first_->run_bytes;
    const int64_t turns = ceil_div(bytes_each(), turn_bytes);
    const int64_t begin = turns * slice / count * turn_bytes;
    const int64_t end = std::min(turns * (slice + 1) / count * turn_bytes, bytes_each());
    if (begin >= end) return;
    if (has_long_runs()) {
      copy_long_runs(begin, end);
    } else if (!transposes_ && RunTable::suits(*first_)) {
      copy_short_rows(begin / first_->run_bytes, end / first_->run_bytes);
    } else {
      copy_whole_runs(begin / first_->run_bytes, end / first_->run_bytes);
    }
  }

 private:
  int64_t bytes_each() const { return first_->run_bytes * run_count(*first_); }
  bool has_long_runs() const { return first_->run_bytes > kLongRunBytes; }

  int64_t runs_per_turn() const {
    return std::max<int64_t>((streams_ ? kTurnBytes : kLongRunBytes) / first_->run_bytes, 1);
  }

  // A turn ends with its row, so with short rows the later turn must begin at the same column.
  int64_t runs_fetched_ahead() const {
    const int64_t runs = kTurnsAhead * runs_per_turn();
    const int64_t row_runs = row_at(*first_, 0, runs).count;
    return ceil_div(runs, row_runs) * row_runs;
  }

  // A row of the first copy, moved to another.
  Row of_member(Row row, const Member& member) const {
    row.from = member.copy->from + (row.from - first_->from);
    row.to = member.copy->to + (row.to - first_->to);
    return row;
  }

  void copy_long_runs(int64_t begin, int64_t end) const {
    const bool alone = members_.size() == 1;
    while (begin < end) {
      Row row = row_at(*first_, begin / first_->run_bytes, 1);
      const int64_t skipped = begin % row.run_bytes;
      row.from += skipped;
      row.to += skipped;
      row.run_bytes = std::min({row.run_bytes - skipped, end - begin, alone ? end : kLongRunBytes});
      for (const Member& member : members_) {
        // On a very long run, memcpy avoids reading the destination too.
        if (streams_ && row.run_bytes < kTaskBytes / 2) {
          stream_long_runs(of_member(row, member), NothingAhead());
        } else {
          copy_row(of_member(row, member), NothingAhead());
        }
      }
      begin += row.run_bytes;
    }
  }

  void copy_short_rows(int64_t first, int64_t last) const {
    const RunTable table(*first_);
    const int64_t per_turn = kLongRunBytes / first_->run_bytes;
    for (; first < last; first += per_turn) {
      for (const Member& member : members_) {
        table.copy_runs(*member.copy, first, std::min(first + per_turn, last));
      }
    }
  }

  void copy_whole_runs(int64_t first, int64_t last) const {
    const int64_t per_turn = runs_per_turn();
    const int64_t runs_ahead = runs_fetched_ahead();
    const int64_t final_run = run_count(*first_) - 1;
    while (first < last) {
      Row turn = row_at(*first_, first, std::min(per_turn, last - first));
      if (transposes_ && turn.count >= kTileRows) {
        turn.count -= turn.count % kTileRows;
        transpose_turn(turn);
      } else if (streams_) {
        const int64_t later = std::min(first + runs_ahead, final_run);
        const Row later_turn = row_at(*first_, later, per_turn);
        if (can_assemble(turn)) {
          assemble_turn(turn, later_turn);
        } else {
          stream_turn(turn, later_turn);
        }
      } else {
        for (const Member& member : members_) copy_row(of_member(turn, member), NothingAhead());
      }
      first += turn.count;
    }
  }

  void transpose_turn(const Row& turn) const {
    const bool into_rows = members_[0].shares_destination;
    const int64_t columns = std::min(std::ssize(members_), kTileRows);
    // A vector of the matrix is several whole rows, or a part of one.
    const int64_t vector_stride = std::max(std::ssize(members_), kTileRows);
    TileSide<const std::byte> from{.step_bytes = kTileRows * turn.from_stride_bytes};
    TileSide<std::byte> to{.step_bytes = kTileRows * turn.to_stride_bytes};
    for (int64_t group = 0; group < std::ssize(members_); group += columns) {
      for (int64_t i = 0; i < columns; ++i) {
        const Row column = of_member(turn, members_[group + i]);
        from.vectors[i] = into_rows ? column.from : turn.from + group + (i * vector_stride);
        to.vectors[i] = into_rows ? turn.to + group + (i * vector_stride) : column.to;
      }
      tile_transposer(columns, into_rows)(from, to, turn.count / kTileRows);
    }
  }

  // Whether the copies write a stretch of the destination between them, and none whole lines of it.
  bool can_assemble(const Row& turn) const {
    const int64_t others_bytes = (std::ssize(members_) - 1) * turn.run_bytes;
    return members_[0].shares_destination &&
           members_.back().copy->to == first_->to + others_bytes &&
           turn.to_stride_bytes == others_bytes + turn.run_bytes &&
           turn.count * turn.to_stride_bytes <= kAssemblyBytes;
  }

  // Puts that stretch together in cache, and then streams it.
  void assemble_turn(const Row& turn, const Row& later) const {
    alignas(kLineBytes) std::array<std::byte, kAssemblyBytes> stretch;
    for (const Member& member : members_) {
      Row row = of_member(turn, member);
      row.to = stretch.data() + (row.to - turn.to);
      copy_row(row, Ahead::Side{of_member(later, member).from, later.from_stride_bytes});
    }
    stream_long_runs({stretch.data(), turn.to, 1, turn.count * turn.to_stride_bytes},
                     NothingAhead());
  }

  // Each copy fetches its own part of a later turn. On a side that the copies fill between them,
  // that is an equal stretch, so that memory is read in order.
  void stream_turn(const Row& turn, const Row& later) const {
    const int64_t filled_bytes = std::ssize(members_) * turn.run_bytes;
    const bool shares_destination = members_[0].shares_destination;
    const bool filled = members_[0].stride_bytes == filled_bytes;
    Ahead::Side stretch{shares_destination ? later.to : later.from, turn.run_bytes};
    for (const Member& member : members_) {
      const Row own = of_member(later, member);
      Ahead ahead{{own.from, own.from_stride_bytes}, {own.to, own.to_stride_bytes}};
      if (filled) (shares_destination ? ahead.to : ahead.from) = stretch;
      stream_row(of_member(turn, member), ahead);
      stretch.first += turn.count * turn.run_bytes;
    }
  }

  std::span<const Member> members_;
  const StridedCopy* first_;  // the others differ from it only in their addresses
  bool streams_;
  bool transposes_;
};

// The same slice of each of some bundles.
struct Task {
  std::span<const Bundle> bundles;
  int64_t slice;
  int64_t slice_count;
};

// Bundles that fill each other's gaps advance together, so that memory is passed over once.
std::vector<Task> tasks_of(std::span<const Bundle> bundles) {
  std::vector<Task> tasks;
  while (!bundles.empty()) {
    size_t size = 1;
    int64_t bytes = bundles[0].bytes();
    while (size < std::min(bundles.size(), kMostBundlesATask) && bundles[0].leaves_narrow_gaps() &&
           bundles[size].leaves_narrow_gaps()) {
      bytes += bundles[size++].bytes();
    }
    const int64_t count = std::max<int64_t>(bytes / kTaskBytes, 1);
    for (int64_t slice = 0; slice < count; ++slice) {
      tasks.push_back({bundles.first(size), slice, count});
    }
    bundles = bundles.subspan(size);
  }
  return tasks;
}

void copy_in_bundles(std::span<const StridedCopy> copies, bool streams, ThreadPool& threads) {
  std::vector<Member> members;
  members.reserve(copies.size());
  for (const StridedCopy& copy : copies) {
    if (copy.run_bytes > 0) members.push_back(member_of(copy));
  }
  std::sort(members.begin(), members.end(),
            [](const Member& a, const Member& b) { return a.address < b.address; });

  std::vector<Bundle> bundles;
  for (auto first = members.begin(); first != members.end();) {
    const auto last = std::find_if_not(
        first, members.end(), [&](const Member& member) { return interleaves(*first, member); });
    bundles.emplace_back(std::span(first, last), streams);
    first = last;
  }
  const std::vector<Task> tasks = tasks_of(bundles);
  threads.for_each(std::ssize(tasks), [&](int64_t index) {
    const Task& task = tasks[index];
    for (const Bundle& bundle : task.bundles) bundle.run_slice(task.slice, task.slice_count);
    if (streams) finish_streaming();
  });
}

}  // namespace

void copy(std::span<const StridedCopy> copies, ThreadPool& threads) {
  int64_t bytes = 0;
  for (const StridedCopy& copy : copies) bytes += copy.run_bytes * run_count(copy);
  if (bytes >= kThreadedBytes) {
    copy_in_bundles(copies, bytes >= kStreamedBytes, threads);
    return;
  }
  for (const StridedCopy& copy : copies) {
    if (copy.run_bytes > 0) copy_whole(copy);
  }
}

}  // namespace shardcheck::host
