#include "engine/backends/nccl/strided_copy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/backends/nccl/strided_copy_kernel.h"
#include "spec/ceil_div.h"
#include "spec/shape.h"

namespace shardcheck::gpu {
namespace {

// A piece takes at most one index a byte, so a batch's indices stay below 2^31.
constexpr int64_t kPieceBytes = (int64_t{1} << 31) / CopyBatch::kCapacity;
// Wider runs are read and written well enough alone.
constexpr int64_t kNarrowBytes = 512;
// 64 bytes: two whole sectors.
constexpr int64_t kBurstVectors = 4;

using Copies = std::span<const StridedCopy* const>;

uintptr_t address(const std::byte* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Halves the outermost loop, or else the run, until the pieces are small enough.
void add_pieces(StridedCopy copy, std::vector<StridedCopy>& pieces) {
  const int64_t bytes = copy.run_bytes * element_count(std::span(copy.counts).first(copy.rank));
  if (bytes == 0) return;
  if (bytes <= kPieceBytes) return pieces.push_back(copy);

  StridedCopy rest = copy;
  int depth = 0;
  while (depth < copy.rank && copy.counts[depth] == 1) ++depth;
  if (depth < copy.rank) {
    // An even cut keeps the second half as well aligned as the first.
    const int64_t half = copy.counts[depth] / 2;
    copy.counts[depth] = half > kVectorBytes ? half - half % kVectorBytes : half;
    rest.counts[depth] -= copy.counts[depth];
    rest.from += copy.counts[depth] * copy.from_stride_bytes[depth];
    rest.to += copy.counts[depth] * copy.to_stride_bytes[depth];
  } else {
    copy.run_bytes = copy.run_bytes / 2 / kNarrowBytes * kNarrowBytes;
    rest.run_bytes -= copy.run_bytes;
    rest.from += copy.run_bytes;
    rest.to += copy.run_bytes;
  }
  add_pieces(copy, pieces);
  add_pieces(rest, pieces);
}

std::strong_ordering compare_shapes(const StridedCopy& a, const StridedCopy& b) {
  std::strong_ordering order = std::tie(a.run_bytes, a.rank) <=> std::tie(b.run_bytes, b.rank);
  for (int d = 0; d < a.rank && std::is_eq(order); ++d) {
    order = std::tie(a.counts[d], a.from_stride_bytes[d], a.to_stride_bytes[d]) <=>
            std::tie(b.counts[d], b.from_stride_bytes[d], b.to_stride_bytes[d]);
  }
  return order;
}

bool is_narrow(const StridedCopy& copy) { return copy.rank > 0 && copy.run_bytes < kNarrowBytes; }

// Whether neighbours can only fill the gaps between this copy's runs.
bool may_join(const StridedCopy& copy) {
  return is_narrow(copy) && copy.to_stride_bytes[copy.rank - 1] != copy.run_bytes;
}

// Brings the members of a family together.
bool comes_before(const StridedCopy* a, const StridedCopy* b) {
  const std::strong_ordering order = compare_shapes(*a, *b);
  if (std::is_neq(order)) return std::is_lt(order);
  return may_join(*a) ? address(a->to) < address(b->to) : address(a->from) < address(b->from);
}

// How many copies, from the first, are neighbours in the same rows.
size_t family_size(Copies copies) {
  const StridedCopy& first = *copies[0];
  if (!is_narrow(first)) return 1;
  const auto is_member = [&](const StridedCopy& copy, int64_t member) {
    if (std::is_neq(compare_shapes(first, copy))) return false;
    if (may_join(first)) return address(copy.to) == address(first.to) + member * first.run_bytes;
    return std::cmp_less(address(copy.from) - address(first.from),
                         first.from_stride_bytes[first.rank - 1]);
  };
  int64_t size = 1;
  while (size < std::min<int64_t>(std::ssize(copies), CopyBatch::kCapacity) &&
         is_member(*copies[size], size)) {
    ++size;
  }
  return size;
}

// The largest power of two, up to a vector, that divides all that were or-ed into `bits`.
int64_t alignment_of(uint64_t bits) {
  bits |= kVectorBytes;
  return static_cast<int64_t>(bits & -bits);
}

// 0 if it is not even. The blocks of a staging buffer are evenly spaced.
uint32_t source_spacing(Copies copies, int64_t joined) {
  if (joined == 1) return 0;
  const auto spacing = static_cast<uint32_t>(address(copies[1]->from) - address(copies[0]->from));
  for (int64_t i = 0; i < std::ssize(copies); ++i) {
    if (i % joined != 0 && address(copies[i]->from) != address(copies[i - 1]->from) + spacing) {
      return 0;
    }
  }
  return spacing;
}

// Fills in `unit_offsets` where they serve.
Lookup choose_lookup(CopyBatch& batch, int64_t unit_bytes, bool lines_are_aligned) {
  const int64_t joined = batch.joined.value;
  const int64_t units = kVectorBytes / unit_bytes;
  if (joined > 1 && batch.source_spacing_bytes == 0) return Lookup::Listed;

  const bool is_one_run = std::cmp_equal(batch.line_units, batch.run_units.value);
  const bool rows_keep_step = lines_are_aligned && (joined % units == 0 || units % joined == 0);
  const bool repeats = batch.run_units.value == 1 && (joined == 1 || rows_keep_step);
  if (!is_one_run && !repeats) return Lookup::EvenlySpaced;
  for (int64_t i = 0; i < units; ++i) {
    batch.unit_offsets[i] =
        is_one_run ? i * unit_bytes
                   : i / joined * batch.row_stride_bytes + i % joined * batch.source_spacing_bytes;
  }
  return Lookup::AtOffsets;
}

template <class Unit>
void run_batch(Backend& backend, const CopyBatch& batch, int64_t count, Lookup lookup) {
  switch (lookup) {
    case Lookup::AtOffsets:
      return backend.run(kernel_call(StridedCopyKernel<Unit, Lookup::AtOffsets>{batch}, count));
    case Lookup::EvenlySpaced:
      return backend.run(kernel_call(StridedCopyKernel<Unit, Lookup::EvenlySpaced>{batch}, count));
    case Lookup::Listed:
      return backend.run(kernel_call(StridedCopyKernel<Unit, Lookup::Listed>{batch}, count));
  }
}

// By the base-2 logarithm of the unit's size.
constexpr std::array kRunBatch{run_batch<uint8_t>, run_batch<uint16_t>, run_batch<uint32_t>,
                               run_batch<uint64_t>, run_batch<Vector>};

// The copies have one shape, and come in families of `members`.
void run_families(Backend& backend, Copies copies, int64_t members) {
  const StridedCopy& shape = *copies[0];
  const int64_t joined = may_join(shape) ? members : 1;
  CopyBatch batch{.split = Divisor(members / joined),
                  .joined = Divisor(joined),
                  .source_spacing_bytes = source_spacing(copies, joined)};
  int64_t line_bytes = joined * shape.run_bytes;
  int depth = shape.rank - 1;
  if (is_narrow(shape) && shape.to_stride_bytes[depth] == line_bytes) {
    batch.row_stride_bytes = shape.from_stride_bytes[depth];
    line_bytes *= shape.counts[depth--];
  }

  uint64_t source_bits = shape.run_bytes | batch.row_stride_bytes;
  uint64_t line_bits = 0;
  int64_t lines = std::ssize(copies) / joined;
  for (; depth >= 0; --depth) {
    batch.loops[batch.loop_count++] = {Divisor(shape.counts[depth]), shape.from_stride_bytes[depth],
                                       shape.to_stride_bytes[depth]};
    source_bits |= shape.from_stride_bytes[depth];
    line_bits |= shape.to_stride_bytes[depth];
    lines *= shape.counts[depth];
  }
  for (int64_t i = 0; i < std::ssize(copies); ++i) {
    batch.from[i] = copies[i]->from;
    batch.to[i] = copies[i]->to;
    source_bits |= address(copies[i]->from);
    if (i % joined == 0) line_bits |= address(copies[i]->to);
  }

  const int64_t unit_bytes = alignment_of(source_bits | line_bits);
  const int64_t most_skipped_bytes = kVectorBytes - alignment_of(line_bits);
  const int64_t vectors = ceil_div(most_skipped_bytes + line_bytes, kVectorBytes);
  const int64_t burst = batch.split.value > 1 && vectors >= 4 * kBurstVectors ? kBurstVectors : 1;
  batch.burst = Divisor(burst);
  batch.bursts = Divisor(ceil_div(vectors, burst));
  batch.run_units = Divisor(shape.run_bytes / unit_bytes);
  batch.line_units = static_cast<int32_t>(line_bytes / unit_bytes);
  const Lookup lookup = choose_lookup(batch, unit_bytes, most_skipped_bytes == 0);
  const int64_t count = lines * batch.bursts.value * burst;
  kRunBatch[std::countr_zero<uint64_t>(unit_bytes)](backend, batch, count, lookup);
}

}  // namespace

void copy_by_kernels(Backend& backend, std::span<const StridedCopy> copies) {
  std::vector<StridedCopy> pieces;
  pieces.reserve(copies.size());
  for (const StridedCopy& copy : copies) add_pieces(copy, pieces);
  std::vector<const StridedCopy*> sorted;
  sorted.reserve(pieces.size());
  for (const StridedCopy& piece : pieces) sorted.push_back(&piece);
  std::sort(sorted.begin(), sorted.end(), comes_before);

  for (Copies rest = sorted; !rest.empty();) {
    const size_t members = family_size(rest);
    size_t taken = members;
    while (taken < rest.size() && taken + members <= CopyBatch::kCapacity &&
           std::is_eq(compare_shapes(*rest[0], *rest[taken])) &&
           family_size(rest.subspan(taken)) == members) {
      taken += members;
    }
    run_families(backend, rest.first(taken), static_cast<int64_t>(members));
    rest = rest.subspan(taken);
  }
}

}  // namespace shardcheck::gpu
