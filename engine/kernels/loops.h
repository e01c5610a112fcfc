#pragma once

#include <cstdint>

#include "engine/kernels/kernel.h"
#include "spec/limits.h"

namespace shardcheck::kernels {

// A place in each of N buffers, or a step through them, in elements.
template <int N>
struct Offsets {
  int64_t of[N];

  SHARDCHECK_HD int64_t operator[](int buffer) const { return of[buffer]; }
};

// Nested loops that walk N buffers in step. Iterations are numbered row-major.
template <int N>
class Loops {
 public:
  explicit Loops(Offsets<N> first = {}) : first_(first) {}

  // Adds an innermost loop. Loops that run on from each other merge, which spares divisions.
  void add(int64_t count, Offsets<N> strides) {
    total_ *= count;
    if (count <= 1) return;
    bool merges = depth_ > 0;
    for (int n = 0; merges && n < N; ++n) merges = strides_[depth_ - 1][n] == count * strides[n];
    if (!merges) counts_[depth_++] = 1;
    counts_[depth_ - 1] *= count;
    strides_[depth_ - 1] = strides;
  }

  SHARDCHECK_HD int64_t total() const { return total_; }
  int depth() const { return depth_; }
  int64_t count(int loop) const { return counts_[loop]; }
  Offsets<N> strides(int loop) const { return strides_[loop]; }

  SHARDCHECK_HD Offsets<N> at(int64_t iteration) const {
    Offsets<N> offsets = first_;
    for (int loop = depth_ - 1; loop >= 0; --loop) {
      const int64_t outer = loop == 0 ? 0 : iteration / counts_[loop];
      const int64_t index = iteration - outer * counts_[loop];
      for (int n = 0; n < N; ++n) offsets.of[n] += index * strides_[loop][n];
      iteration = outer;
    }
    return offsets;
  }

  // Calls visit(offsets) for every iteration, in order.
  template <class Visit>
  SHARDCHECK_HD void for_each(const Visit& visit) const {
    const int64_t row = depth_ == 0 ? 1 : counts_[depth_ - 1];
    const Offsets<N> step = depth_ == 0 ? Offsets<N>{} : strides_[depth_ - 1];
    for (int64_t iteration = 0; iteration < total_; iteration += row) {
      Offsets<N> offsets = at(iteration);
      for (int64_t i = 0; i < row; ++i) {
        visit(offsets);
        for (int n = 0; n < N; ++n) offsets.of[n] += step[n];
      }
    }
  }

 private:
  // A grouped convolution has one loop more than its result has dimensions.
  static constexpr int kMaxDepth = kMaxRank + 1;

  Offsets<N> first_;
  int64_t total_ = 1;
  int depth_ = 0;
  int64_t counts_[kMaxDepth];
  Offsets<N> strides_[kMaxDepth];
};

}  // namespace shardcheck::kernels
