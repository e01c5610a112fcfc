#pragma once

#include "engine/kernels/arithmetic.h"
#include "engine/kernels/loops.h"

namespace shardcheck::kernels {

struct SortEntry {
  uint64_t key;
  int64_t index;  // in its row
};

// Stably sorts each row's entries by one key. Several keys take a call each, the last key first.
struct SortKernel {
  SortEntry* entries;  // row after row
  SortEntry* spare;    // as many again
  Elements keys;
  Loops<1> rows;
  int64_t length;
  int64_t stride;
  bool first_call;
  bool descending;

  SHARDCHECK_HD void operator()(int64_t row) const {
    SortEntry* const sorted = entries + row * length;
    const int64_t first = rows.at(row)[0];
    for (int64_t i = 0; i < length; ++i) {
      const int64_t index = first_call ? i : sorted[i].index;
      const uint64_t key = ordered_key(first + index * stride);
      sorted[i] = {descending ? ~key : key, index};
    }
    for (int64_t run = 1; run < length; run *= 4) {
      merge_runs(sorted, spare + row * length, run);
      merge_runs(spare + row * length, sorted, 2 * run);
    }
  }

  // Orders as JAX sorts: the zeros are equal, and every NaN comes after infinity.
  SHARDCHECK_HD uint64_t ordered_key(int64_t at) const {
    const uint64_t sign = uint64_t{1} << 63;
    if (keys.dtype == DType::U64) return keys.load<uint64_t>(at);
    if (keys.dtype < DType::F16) return static_cast<uint64_t>(keys.load<int64_t>(at)) ^ sign;
    const double value = keys.load<double>(at);
    if (is_nan(value)) return UINT64_MAX;
    const uint64_t bits = with_bits_of<uint64_t>(value);
    return value < 0 ? ~bits : bits | sign;
  }

  SHARDCHECK_HD void merge_runs(const SortEntry* from, SortEntry* to, int64_t run) const {
    for (int64_t begin = 0; begin < length; begin += 2 * run) {
      const int64_t middle = minimum(begin + run, length);
      const int64_t end = minimum(middle + run, length);
      int64_t left = begin;
      int64_t right = middle;
      for (int64_t i = begin; i < end; ++i) {
        const bool from_left = right == end || (left < middle && from[left].key <= from[right].key);
        to[i] = from[from_left ? left++ : right++];
      }
    }
  }
};
SHARDCHECK_KERNEL(SortKernel);

// Writes elements in sorted order or, without `in`, their indices.
struct TakeSortedKernel {
  Elements out;
  Elements in;
  const SortEntry* entries;
  Loops<3> loops;  // out, the row's start in `in`, entries
  int64_t stride;  // along a row of `in`

  SHARDCHECK_HD void operator()(int64_t index) const {
    const Offsets<3> at = loops.at(index);
    const int64_t taken = entries[at[2]].index;
    if (in.data == nullptr) {
      out.store(at[0], taken);
    } else {
      out.copy(at[0], in, at[1] + taken * stride);
    }
  }
};
SHARDCHECK_KERNEL(TakeSortedKernel);

}  // namespace shardcheck::kernels
