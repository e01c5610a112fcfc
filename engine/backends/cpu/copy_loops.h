#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "engine/backends/backend.h"

// The inner loops of a strided copy on the host.
namespace shardcheck::host {

inline constexpr int64_t kLineBytes = 64;

// The innermost loop of a copy, or a stretch of it.
struct Row {
  const std::byte* from;
  std::byte* to;
  int64_t count;
  int64_t run_bytes;
  int64_t from_stride_bytes;
  int64_t to_stride_bytes;
};

inline int64_t run_count(const StridedCopy& copy) {
  int64_t count = 1;
  for (int loop = 0; loop < copy.rank; ++loop) count *= copy.counts[loop];
  return count;
}

// The innermost loop from the copy's run number `first` to its end, or for `limit` runs.
inline Row row_at(const StridedCopy& copy, int64_t first, int64_t limit) {
  if (copy.rank == 0) return {copy.from, copy.to, 1, copy.run_bytes, 0, 0};
  const int inner = copy.rank - 1;
  Row row{copy.from,
          copy.to,
          copy.counts[inner],
          copy.run_bytes,
          copy.from_stride_bytes[inner],
          copy.to_stride_bytes[inner]};
  for (int loop = inner; first != 0; --loop) {
    const int64_t index = loop == 0 ? first : first % copy.counts[loop];
    first = loop == 0 ? 0 : first / copy.counts[loop];
    row.from += index * copy.from_stride_bytes[loop];
    row.to += index * copy.to_stride_bytes[loop];
    if (loop == inner) row.count -= index;
  }
  row.count = std::min(row.count, limit);
  return row;
}

// Memory that will soon be copied. A loop asks for it bit by bit as it goes, which keeps more loads
// in flight than asking for it all at once. GCC drops a call that only prefetches, unless inlined.
struct Ahead {
  struct Side {
    const std::byte* first;
    int64_t bytes_per_run;

    [[gnu::always_inline]] void fetch(int64_t run, int64_t offset = 0) const {
      __builtin_prefetch(first + (run * bytes_per_run) + offset);
    }

    // For short runs, of which several may share a line.
    [[gnu::always_inline]] void fetch_runs(int64_t run, int64_t count) const {
      const int64_t step = std::max(bytes_per_run, kLineBytes);
      for (int64_t at = 0; at < count * bytes_per_run; at += step) fetch(run, at);
    }
  };
  Side from;
  Side to;

  [[gnu::always_inline]] void fetch(int64_t run, int64_t offset = 0) const {
    from.fetch(run, offset);
    to.fetch(run, offset);
  }

  [[gnu::always_inline]] void fetch_runs(int64_t run, int64_t count) const {
    from.fetch_runs(run, count);
    to.fetch_runs(run, count);
  }
};

// For data that is in cache.
struct NothingAhead {
  void fetch(int64_t /*run*/, int64_t /*offset*/ = 0) const {}
  void fetch_runs(int64_t /*run*/, int64_t /*count*/) const {}
};

// Runs of `Width` bytes, or of up to twice that as two moves that overlap.
template <int64_t Width, class Fetcher>
void copy_short_runs(Row row, Fetcher ahead) {
  const auto move = [&](int64_t run, int64_t offset) {
    std::memcpy(row.to + (run * row.to_stride_bytes) + offset,
                row.from + (run * row.from_stride_bytes) + offset, Width);
  };
  constexpr int64_t kGroup = std::clamp<int64_t>(kLineBytes / Width, 1, 16);
  int64_t run = 0;
  for (; row.run_bytes == Width && run + kGroup <= row.count; run += kGroup) {
    ahead.fetch_runs(run, kGroup);
#pragma GCC unroll 16
    for (int64_t i = 0; i < kGroup; ++i) move(run + i, 0);
  }
  for (; run < row.count; ++run) {
    ahead.fetch(run);
    move(run, 0);
    move(run, row.run_bytes - Width);
  }
}

template <class Fetcher>
void copy_row(Row row, Fetcher ahead) {
  if (row.run_bytes < 2) return copy_short_runs<1>(row, ahead);
  if (row.run_bytes < 4) return copy_short_runs<2>(row, ahead);
  if (row.run_bytes < 8) return copy_short_runs<4>(row, ahead);
  if (row.run_bytes < 16) return copy_short_runs<8>(row, ahead);
  if (row.run_bytes < 32) return copy_short_runs<16>(row, ahead);
  if (row.run_bytes < 64) return copy_short_runs<32>(row, ahead);
  if (row.run_bytes < 128) return copy_short_runs<64>(row, ahead);
  for (int64_t run = 0; run < row.count; ++run) {
    for (int64_t at = 0; at < row.run_bytes; at += kLineBytes) ahead.fetch(run, at);
    std::memcpy(row.to + (run * row.to_stride_bytes), row.from + (run * row.from_stride_bytes),
                row.run_bytes);
  }
}

// Streaming stores go straight to memory, without first reading the line that they overwrite. They
// pay only when they fill whole lines.
#ifdef __SSE2__
inline void stream_16_bytes(std::byte* to, const std::byte* from) {
  _mm_stream_si128(reinterpret_cast<__m128i*>(to),
                   _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
inline void finish_streaming() { _mm_sfence(); }
#else
inline void stream_16_bytes(std::byte* to, const std::byte* from) { std::memcpy(to, from, 16); }
inline void finish_streaming() {}
#endif

inline int64_t bytes_to_next_line(const std::byte* address) {
  return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(address) % kLineBytes);
}

// Streams the whole lines of each run, and copies its ends as usual.
template <class Fetcher>
void stream_long_runs(Row row, Fetcher ahead) {
  for (int64_t run = 0; run < row.count; ++run) {
    std::byte* to = row.to + (run * row.to_stride_bytes);
    const std::byte* from = row.from + (run * row.from_stride_bytes);
    int64_t at = std::min(bytes_to_next_line(to), row.run_bytes);
    if (at > 0) std::memcpy(to, from, at);
    for (; at + kLineBytes <= row.run_bytes; at += kLineBytes) {
      ahead.fetch(run, at);
#pragma GCC unroll 4
      for (int64_t i = 0; i < kLineBytes; i += 16) stream_16_bytes(to + at + i, from + at + i);
    }
    if (at < row.run_bytes) std::memcpy(to + at, from + at, row.run_bytes - at);
  }
}

// Runs of `Width` bytes to a dense destination that is aligned to them, a line at a time.
template <int64_t Width>
void stream_short_runs(Row row, Ahead::Side ahead) {
  constexpr int64_t kPart = std::min<int64_t>(Width, 16);
  const auto from = [&](int64_t run) { return row.from + (run * row.from_stride_bytes); };
  int64_t run = 0;
  const auto copy_until = [&](int64_t end) {
    for (; run < end; ++run) std::memcpy(row.to + (run * Width), from(run), Width);
  };
  copy_until(std::min(bytes_to_next_line(row.to) / Width, row.count));
  for (; run + (kLineBytes / Width) <= row.count; run += kLineBytes / Width) {
    ahead.fetch_runs(run, kLineBytes / Width);
#pragma GCC unroll 4
    for (int64_t at = 0; at < kLineBytes; at += 16) {
      std::array<std::byte, 16> gathered;
#pragma GCC unroll 8
      for (int64_t i = at; i < at + 16; i += kPart) {
        std::memcpy(&gathered[i - at], from(run + (i / Width)) + (i % Width), kPart);
      }
      stream_16_bytes(row.to + (run * Width) + at, gathered.data());
    }
  }
  copy_until(row.count);
}

// Streams the row if it writes whole lines, and otherwise copies it as usual.
inline void stream_row(const Row& row, const Ahead& ahead) {
  const int64_t to_line = bytes_to_next_line(row.to);
  if (row.run_bytes >= 1024 || (to_line | row.run_bytes | row.to_stride_bytes) % kLineBytes == 0) {
    return stream_long_runs(row, ahead.from);
  }
  if (row.to_stride_bytes == row.run_bytes && to_line % row.run_bytes == 0) {
    if (row.run_bytes == 2) return stream_short_runs<2>(row, ahead.from);
    if (row.run_bytes == 4) return stream_short_runs<4>(row, ahead.from);
    if (row.run_bytes == 8) return stream_short_runs<8>(row, ahead.from);
    if (row.run_bytes == 16) return stream_short_runs<16>(row, ahead.from);
    if (row.run_bytes == 32) return stream_short_runs<32>(row, ahead.from);
  }
  copy_row(row, ahead);
}

}  // namespace shardcheck::host
