#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// Moves columns that are one byte wide between the rows of a matrix and dense arrays of their own.
namespace shardcheck::host {

inline constexpr int64_t kTileRows = 16;

using ByteVector = uint8_t __attribute__((vector_size(kTileRows)));

// Deals the two halves together like cards, which rotates the bits of each byte's index by one.
template <size_t Count>
[[gnu::always_inline]] inline void riffle(std::array<ByteVector, Count>& tile) {
  const std::array<ByteVector, Count> before = tile;
#pragma GCC unroll 8
  for (size_t i = 0; i < Count / 2; ++i) {
    const ByteVector a = before[i];
    const ByteVector b = before[i + (Count / 2)];
    tile[2 * i] =
        __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    tile[(2 * i) + 1] =
        __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  }
}

// Where the vectors of a tile lie. Each moves on by `step_bytes` from one tile to the next.
template <class Byte>
struct TileSide {
  std::array<Byte*, kTileRows> vectors;
  int64_t step_bytes;
};

// Transposes tiles of `Count` vectors, read as matrices of `Rows` rows.
template <size_t Count, size_t Rows>
void transpose_tiles(TileSide<const std::byte> from, TileSide<std::byte> to, int64_t tile_count) {
  constexpr int kRounds = std::countr_zero(Rows);
  for (int64_t at = 0; at < tile_count; ++at) {
    std::array<ByteVector, Count> tile;
#pragma GCC unroll 16
    for (size_t i = 0; i < Count; ++i) {
      std::memcpy(&tile[i], from.vectors[i] + (at * from.step_bytes), sizeof(ByteVector));
    }
#pragma GCC unroll 4
    for (int round = 0; round < kRounds; ++round) riffle(tile);
#pragma GCC unroll 16
    for (size_t i = 0; i < Count; ++i) {
      std::memcpy(to.vectors[i] + (at * to.step_bytes), &tile[i], sizeof(ByteVector));
    }
  }
}

// For 2, 4, 8 or 16 columns.
inline auto tile_transposer(int64_t columns, bool into_rows) {
  constexpr std::array kIntoRows{transpose_tiles<2, 2>, transpose_tiles<4, 4>,
                                 transpose_tiles<8, 8>, transpose_tiles<16, 16>};
  constexpr std::array kIntoColumns{transpose_tiles<2, 16>, transpose_tiles<4, 16>,
                                    transpose_tiles<8, 16>, transpose_tiles<16, 16>};
  return (into_rows ? kIntoRows : kIntoColumns)[std::countr_zero<uint64_t>(columns) - 1];
}

}  // namespace shardcheck::host
