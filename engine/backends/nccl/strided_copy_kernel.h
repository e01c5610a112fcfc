#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "engine/kernels/kernel.h"
#include "spec/limits.h"

// Packing and unpacking on a GPU, which is fast only if a warp reads and writes whole sectors.
//
// Each index writes one aligned 16-byte vector of a *line*, a dense stretch of a destination, and
// gathers it unit by unit. Copies with narrow runs are fused with their neighbours in the same
// rows:
//   packing f32[n,8] by columns *splits*: the 8 copies take turns within a warp, and share reads
//   unpacking it *joins*: the 8 copies are one line, which each index gathers from 4 sources
namespace shardcheck::gpu {

// Divides numbers below 2^31 by multiplying (Granlund and Montgomery, 1994).
struct Divisor {
  uint32_t value = 1;
  uint32_t multiplier = 1;
  uint32_t shift = 0;

  Divisor() = default;
  explicit Divisor(int64_t divisor) : value(static_cast<uint32_t>(divisor)) {
    while ((uint64_t{1} << shift) < value) ++shift;
    multiplier = static_cast<uint32_t>((((uint64_t{1} << shift) - value) << 32) / value + 1);
  }

  // Leaves the quotient in `number`, and gives the remainder.
  SHARDCHECK_HD uint32_t take_digit(uint32_t& number) const {
    const uint32_t whole = number;
    number = (static_cast<uint32_t>(uint64_t{whole} * multiplier >> 32) + whole) >> shift;
    return whole - number * value;
  }
};

inline constexpr int64_t kVectorBytes = 16;

struct alignas(kVectorBytes) Vector {
  uint32_t words[4];
};

// Copies of one shape, in families of equal size.
struct CopyBatch {
  static constexpr int kCapacity = 128;

  struct Loop {
    Divisor count;
    int64_t from_stride_bytes = 0;
    int64_t to_stride_bytes = 0;
  };

  // An index's digits, least first: burst, split, bursts, loops, family.
  Divisor burst;   // the vectors that a copy writes in its turn
  Divisor split;   // copies that take turns
  Divisor bursts;  // in a line
  // A unit's digits within its line, least first: run_units, joined, row.
  Divisor run_units;
  Divisor joined;  // copies that share a line
  int32_t line_units = 0;
  int32_t loop_count = 0;
  uint32_t source_spacing_bytes = 0;   // between joined copies, where it is even
  int64_t row_stride_bytes = 0;        // of the sources
  Loop loops[kMaxRank];                // innermost first
  int64_t unit_offsets[kVectorBytes];  // in bytes, from a vector's first unit
  const std::byte* from[kCapacity];
  std::byte* to[kCapacity];
};

// How an index finds the units of its vector, from the cheapest way to the most general.
enum class Lookup : uint8_t {
  AtOffsets,     // that are the same for every vector
  EvenlySpaced,  // by counting through runs, sources and rows
  Listed,        // the same with a table of sources, whose entries a warp reads one at a time
};

// Unit divides every address, stride and run.
template <class Unit, Lookup kLookup>
struct StridedCopyKernel : CopyBatch {
  static constexpr int kUnits = kVectorBytes / sizeof(Unit);

  // Reads a line's units in order, up to the end of a vector.
  struct Reader {
    const CopyBatch& batch;
    uint32_t first;
    uint32_t member;
    uint32_t unit;
    int64_t row_offset;
    int taken = 0;

    SHARDCHECK_HD const std::byte* address() const {
      const int64_t offset = row_offset + unit * sizeof(Unit);
      if (kLookup == Lookup::Listed) return batch.from[first + member] + offset;
      return batch.from[first] + offset + uint64_t{member} * batch.source_spacing_bytes;
    }

    SHARDCHECK_HD Unit next() {
      if (kLookup == Lookup::AtOffsets) {
        return *reinterpret_cast<const Unit*>(address() + batch.unit_offsets[taken++]);
      }
      const Unit value = *reinterpret_cast<const Unit*>(address());
      const bool ends_run = ++unit == batch.run_units.value;
      if (ends_run) unit = 0;
      if (ends_run) ++member;
      const bool ends_row = member == batch.joined.value;
      if (ends_row) member = 0;
      if (ends_row) row_offset += batch.row_stride_bytes;
      return value;
    }
  };

  SHARDCHECK_HD void operator()(int64_t index) const {
    auto rest = static_cast<uint32_t>(index);
    uint32_t vector = burst.take_digit(rest);
    const uint32_t turn = split.take_digit(rest);
    vector += bursts.take_digit(rest) * burst.value;
    int64_t from_offset = 0;
    int64_t to_offset = 0;
    for (int depth = 0; depth < loop_count; ++depth) {
      const uint32_t step = loops[depth].count.take_digit(rest);
      from_offset += step * loops[depth].from_stride_bytes;
      to_offset += step * loops[depth].to_stride_bytes;
    }
    const uint32_t first = rest * joined.value * split.value + turn;
    write(reinterpret_cast<Unit*>(to[first] + to_offset), vector, first, from_offset);
  }

 private:
  SHARDCHECK_HD void write(Unit* line, uint32_t vector, uint32_t first, int64_t from_offset) const {
    // A line that is not aligned begins within its first vector.
    const int skipped = reinterpret_cast<uintptr_t>(line) % sizeof(Vector) / sizeof(Unit);
    const int end = static_cast<int>(vector + 1) * kUnits - skipped;
    const int begin = end < kUnits ? 0 : end - kUnits;

    auto row = static_cast<uint32_t>(begin);
    const uint32_t unit = run_units.take_digit(row);
    const uint32_t member = joined.take_digit(row);
    Reader reader{*this, first, member, unit, from_offset + row * row_stride_bytes};

    const int count = (end < line_units ? end : line_units) - begin;
    if (count < kUnits) return write_edge(line + begin, count, reader);
    Unit units[kUnits];
    for (Unit& each : units) each = reader.next();
    Vector whole;
    memcpy(&whole, units, sizeof whole);
    *reinterpret_cast<Vector*>(line + begin) = whole;
  }

  // Loads several units before it stores any, so that they are in flight together.
  SHARDCHECK_HD static void write_edge(Unit* out, int count, Reader reader) {
    constexpr int kAtOnce = kUnits < 8 ? kUnits : 8;
    for (; count > 0; count -= kAtOnce, out += kAtOnce) {
      Unit units[kAtOnce]{};
      for (int i = 0; i < kAtOnce; ++i) {
        if (i < count) units[i] = reader.next();
      }
      for (int i = 0; i < kAtOnce; ++i) {
        if (i < count) out[i] = units[i];
      }
    }
  }
};

#define SHARDCHECK_COPY_KERNEL(Unit)                                \
  SHARDCHECK_KERNEL(StridedCopyKernel<Unit, Lookup::AtOffsets>);    \
  SHARDCHECK_KERNEL(StridedCopyKernel<Unit, Lookup::EvenlySpaced>); \
  SHARDCHECK_KERNEL(StridedCopyKernel<Unit, Lookup::Listed>)

SHARDCHECK_COPY_KERNEL(uint8_t);
SHARDCHECK_COPY_KERNEL(uint16_t);
SHARDCHECK_COPY_KERNEL(uint32_t);
SHARDCHECK_COPY_KERNEL(uint64_t);
SHARDCHECK_COPY_KERNEL(Vector);

}  // namespace shardcheck::gpu
