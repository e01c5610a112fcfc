#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "engine/backends/cpu/copy_loops.h"

namespace shardcheck::host {

// For a copy whose rows cost more to find than to move, such as f32[n,2,3] cut along both of its
// last dimensions. It lists the runs of the inner loops once, for several steps of the next loop,
// and then copies from the list. It serves any copy with the same loops.
class RunTable {
 public:
  static bool suits(const StridedCopy& copy) {
    if (copy.rank < 2 || copy.run_bytes >= 2 * kWidestMove) return false;
    const int64_t row_runs = copy.counts[copy.rank - 1];
    return row_runs < kLongRowRuns && row_runs * copy.run_bytes < kLongRowBytes &&
           run_count(copy) >= kLeastRuns;
  }

  explicit RunTable(const StridedCopy& copy) : outer_(copy) {
    offsets_[0] = {0, 0};
    for (int loop = copy.rank - 1;; --loop) {
      steps_ = std::min(copy.counts[loop], kCapacity / runs_per_step_);
      Offsets* next = offsets_.data() + runs_per_step_;
      for (int64_t step = 1; step < steps_; ++step) {
        for (const Offsets& first : std::span(offsets_).first(runs_per_step_)) {
          *next++ = {first.from + (step * copy.from_stride_bytes[loop]),
                     first.to + (step * copy.to_stride_bytes[loop])};
        }
      }
      if (loop == 0 || steps_ < copy.counts[loop]) break;
      runs_per_step_ *= steps_;
      --outer_.rank;
    }
  }

  // Runs [first, last) of `copy`, in the order of its loops.
  void copy_runs(const StridedCopy& copy, int64_t first, int64_t last) const {
    constexpr std::array kByWidth{copy_listed<1>,  copy_listed<2>,  copy_listed<4>, copy_listed<8>,
                                  copy_listed<16>, copy_listed<32>, copy_listed<64>};
    const auto copy_some = kByWidth[std::bit_width<uint64_t>(copy.run_bytes) - 1];
    while (first < last) {
      const Row row = row_at(outer_, first / runs_per_step_, steps_);
      const int64_t skipped = first % runs_per_step_;
      const int64_t count = std::min((row.count * runs_per_step_) - skipped, last - first);
      copy_some(copy.from + (row.from - outer_.from), copy.to + (row.to - outer_.to),
                copy.run_bytes, std::span(offsets_).subspan(skipped, count));
      first += count;
    }
  }

 private:
  static constexpr int64_t kCapacity = 256;
  static constexpr int64_t kWidestMove = 64;
  static constexpr int64_t kLongRowRuns = 32;
  static constexpr int64_t kLongRowBytes = 256;
  static constexpr int64_t kLeastRuns = 32;

  struct Offsets {
    int64_t from;
    int64_t to;
  };

  // Runs of `Width` bytes, or of up to twice that as two moves that overlap.
  template <int64_t Width>
  static void copy_listed(const std::byte* from, std::byte* to, int64_t run_bytes,
                          std::span<const Offsets> runs) {
    const int64_t tail = run_bytes - Width;
    if (tail == 0) {
#pragma GCC unroll 4
      for (const Offsets run : runs) std::memcpy(to + run.to, from + run.from, Width);
      return;
    }
    for (const Offsets run : runs) {
      std::memcpy(to + run.to, from + run.from, Width);
      std::memcpy(to + run.to + tail, from + run.from + tail, Width);
    }
  }

  StridedCopy outer_;          // without the loops that are listed whole
  int64_t runs_per_step_ = 1;  // of its innermost loop
  int64_t steps_ = 0;          // that are listed
  std::array<Offsets, kCapacity> offsets_;
};

}  // namespace shardcheck::host
