#include "engine/backends/cpu/host_backend.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "engine/backends/cpu/cpu_backend.h"

namespace shardcheck {
namespace {

using Bytes = std::vector<std::byte>;

Bytes noise(size_t size) {
  std::mt19937_64 random(size);
  Bytes bytes(size);
  for (size_t at = 0; at + 8 <= size; at += 8) {
    const uint64_t word = random();
    std::memcpy(&bytes[at], &word, 8);
  }
  return bytes;
}

void copy_plainly(const StridedCopy& copy, int loop, const std::byte* from, std::byte* to) {
  if (loop == copy.rank) {
    std::memcpy(to, from, copy.run_bytes);
    return;
  }
  for (int64_t i = 0; i < copy.counts[loop]; ++i) {
    copy_plainly(copy, loop + 1, from + (i * copy.from_stride_bytes[loop]),
                 to + (i * copy.to_stride_bytes[loop]));
  }
}

// The columns of a [2, rows + 1, columns, run_bytes] array, less each last row, to or from dense
// arrays.
void expect_columns_copied(Backend& backend, int64_t rows, int64_t run_bytes, bool to_dense,
                           int64_t misalignment = 1, int64_t columns = 3) {
  const Bytes from = noise(2 * (rows + 1) * columns * run_bytes);
  Bytes to(from.size() + 128);
  Bytes expected = to;
  const int64_t start = (-reinterpret_cast<uintptr_t>(to.data()) % 64) + misalignment;
  std::vector<StridedCopy> copies;
  for (int64_t column = 0; column < columns; ++column) {
    int64_t from_offset = column * run_bytes;
    int64_t to_offset = column * 2 * rows * run_bytes;
    StridedCopy copy{.run_bytes = run_bytes,
                     .rank = 2,
                     .counts = {2, rows},
                     .from_stride_bytes = {(rows + 1) * columns * run_bytes, columns * run_bytes},
                     .to_stride_bytes = {rows * run_bytes, run_bytes}};
    if (!to_dense) {
      std::swap(from_offset, to_offset);
      std::swap(copy.from_stride_bytes, copy.to_stride_bytes);
    }
    copy.from = &from[from_offset];
    copy.to = &to[start + to_offset];
    copy_plainly(copy, 0, copy.from, &expected[start + to_offset]);
    copies.push_back(copy);
  }
  backend.copy(copies);
  EXPECT_EQ(std::memcmp(to.data(), expected.data(), to.size()), 0)
      << rows << " rows of " << run_bytes << (to_dense ? " to dense" : " from dense");
}

TEST(HostBackend, CopiesRunsOfAnyLength) {
  const auto backend = make_cpu_backend(3);
  for (const int64_t run_bytes : {1, 2, 3, 4, 8, 12, 16, 32, 64, 100, 1024, 4096, 5000, 70001}) {
    for (const bool to_dense : {true, false}) {
      expect_columns_copied(*backend, 5, run_bytes, to_dense);
      expect_columns_copied(*backend, 1 + (200'000 / run_bytes), run_bytes, to_dense);
    }
  }
}

TEST(HostBackend, CopiesMoreThanTheCachesHold) {
  const auto backend = make_cpu_backend(3);
  for (const int64_t run_bytes : {2, 4, 8, 16, 24, 32, 192, 1030, 9000, 1'000'003}) {
    const int64_t rows = 1 + (2'200'000 / run_bytes);
    expect_columns_copied(*backend, rows, run_bytes, true, run_bytes % 64);
    if (run_bytes > 8) expect_columns_copied(*backend, rows, run_bytes, false, 0);
  }
}

TEST(HostBackend, TransposesColumnsOfBytes) {
  const auto backend = make_cpu_backend(3);
  for (const int64_t columns : {2, 4, 8, 16, 24, 48}) {
    for (const bool to_dense : {true, false}) {
      expect_columns_copied(*backend, 7 + (600'000 / columns), 1, to_dense, 1, columns);
    }
  }
}

// Two pairs of copies that interleave, between arrays that have a gap after every loop.
void expect_short_rows_copied(Backend& backend, const std::vector<int64_t>& counts,
                              int64_t run_bytes) {
  StridedCopy first{.run_bytes = run_bytes, .rank = static_cast<int>(counts.size())};
  int64_t from_bytes = 2 * run_bytes;
  int64_t to_bytes = run_bytes;
  for (int loop = first.rank - 1; loop >= 0; --loop) {
    first.counts[loop] = counts[loop];
    first.from_stride_bytes[loop] = from_bytes;
    first.to_stride_bytes[loop] = to_bytes;
    from_bytes = (from_bytes * counts[loop]) + 3;
    to_bytes = (to_bytes * counts[loop]) + 1;
  }
  const Bytes from = noise(2 * from_bytes);
  Bytes to(4 * to_bytes);
  Bytes expected = to;
  std::vector<StridedCopy> copies(4, first);
  for (int64_t i = 0; i < 4; ++i) {
    copies[i].from = &from[(i / 2 * from_bytes) + (i % 2 * run_bytes)];
    copies[i].to = &to[i * to_bytes];
    copy_plainly(copies[i], 0, copies[i].from, &expected[i * to_bytes]);
  }
  backend.copy(copies);
  EXPECT_EQ(std::memcmp(to.data(), expected.data(), to.size()), 0)
      << testing::PrintToString(counts) << " runs of " << run_bytes;
}

TEST(HostBackend, CopiesShortRows) {
  const auto backend = make_cpu_backend(3);
  for (const int64_t run_bytes : {1, 2, 3, 4, 7, 8, 16, 24, 32, 64, 127, 128}) {
    expect_short_rows_copied(*backend, {5, 7}, run_bytes);
    expect_short_rows_copied(*backend, {2, 131, 2}, run_bytes);
    expect_short_rows_copied(*backend, {2, 3, 8, 2, 16}, run_bytes);
    // Large enough to be cut into tasks, which then begin within a row.
    expect_short_rows_copied(*backend, {1 + (20'000 / run_bytes), 5, 3}, run_bytes);
  }
  expect_short_rows_copied(*backend, {4200, 2, 3}, 128);  // more than the caches hold
}

struct AddIndex {
  int64_t* out;

  void operator()(int64_t index) const { out[index] += index; }
};

TEST(HostBackend, RunsEachIndexOfAKernelOnce) {
  const auto backend = make_cpu_backend(4);
  for (const int64_t work_per_index : {0, 1, 1000, 1 << 30}) {
    std::vector<int64_t> out(3001);
    const AddIndex kernel{out.data()};
    backend->run(kernel_call(kernel, std::ssize(out), work_per_index));
    for (int64_t index = 0; index < out.size(); ++index) ASSERT_EQ(out[index], index);
  }
}

TEST(HostBackend, ReusesLargeBuffersOnlyOnceReleased) {
  auto backend = make_cpu_backend();
  Buffer first = backend->allocate(1 << 20);
  const Buffer second = backend->allocate(1 << 20);
  EXPECT_NE(first, second);
  const std::byte* address = first.get();
  first.reset();
  EXPECT_EQ(backend->allocate(1 << 20).get(), address);
  EXPECT_NE(backend->allocate(0), nullptr);

  backend.reset();
  second[0] = std::byte{1};  // a buffer may outlive its back end
}

}  // namespace
}  // namespace shardcheck
