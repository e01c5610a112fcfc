#include "engine/backends/testing/transport_test.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "engine/backends/group_cache.h"
#include "spec/array.h"

// A failed check must not skip the calls that other ranks wait for, so these tests only EXPECT.
namespace shardcheck::test {
namespace {

using Bytes = std::vector<std::byte>;
using Groups = std::vector<std::vector<int>>;

Backend* backend = nullptr;

Bytes noise(int64_t size, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  Bytes bytes(size);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random() >> 8);
  return bytes;
}

Buffer uploaded(std::span<const std::byte> bytes) {
  Buffer buffer = backend->allocate(std::ssize(bytes));
  backend->upload(buffer.get(), bytes);
  return buffer;
}

Bytes downloaded(const std::byte* from, int64_t size) {
  Bytes bytes(size);
  backend->download(bytes, from);
  return bytes;
}

// The ranks, shuffled unless the seed is 0, in groups of `size`.
Groups grouping(int size, uint32_t seed) {
  std::vector<int> ranks(backend->rank_count());
  std::iota(ranks.begin(), ranks.end(), 0);
  if (seed != 0) std::shuffle(ranks.begin(), ranks.end(), std::mt19937(seed));
  Groups groups;
  for (auto next = ranks.begin(); next != ranks.end(); next += size) {
    groups.emplace_back(next, next + size);
  }
  return groups;
}

std::vector<Groups> groupings() {
  std::vector<Groups> all;
  for (int size = 1; size <= backend->rank_count(); ++size) {
    if (backend->rank_count() % size != 0) continue;
    all.push_back(grouping(size, 0));
    all.push_back(grouping(size, 3));
  }
  return all;
}

Bytes result_of(Collective call, std::span<const std::byte> input) {
  const Buffer from = uploaded(input);
  const Buffer to = backend->allocate(to_bytes(call));
  call.from = from.get();
  call.to = to.get();
  backend->collective(call);
  return downloaded(to.get(), to_bytes(call));
}

void check_moved_blocks(CollectiveKind kind, const Groups& groups, int64_t block_bytes) {
  const Collective call{.kind = kind, .groups = &groups, .block_bytes = block_bytes};
  const GroupPlace place = place_in(groups, backend->rank());
  const int64_t offset = kind == CollectiveKind::AllToAll ? place.position * block_bytes : 0;
  Bytes expected;
  for (const int peer : groups[place.group]) {
    const Bytes sent = noise(from_bytes(call), peer);
    expected.insert(expected.end(), sent.begin() + offset, sent.begin() + offset + block_bytes);
  }
  EXPECT_EQ(result_of(call, noise(from_bytes(call), backend->rank())), expected);
}

// Small enough to add up exactly in bf16; in an unsigned dtype, large enough to wrap.
Array contribution(DType dtype, int64_t count, int rank) {
  Array array(dtype, {count});
  for (int64_t i = 0; i < count; ++i) array.set_integer(i, (i * 7 + rank * (i + 3)) % 11 - 5);
  return array;
}

void reduce_into(Array& total, int64_t at, const Array& other, int64_t from, Reducer reducer) {
  const DType dtype = total.dtype();
  if (is_float(dtype) || is_complex(dtype)) {
    total.set_real(at, total.real(at) + other.real(from));
    return;
  }
  const int64_t a = total.integer(at);
  const int64_t b = other.integer(from);
  const bool is_less = is_signed(dtype) ? a < b : uint64_t(a) < uint64_t(b);
  const int64_t extreme = is_less == (reducer == Reducer::Max) ? b : a;
  total.set_integer(at, reducer == Reducer::Sum ? a + b : extreme);
}

void check_reduction(CollectiveKind kind, const Groups& groups, DType dtype, Reducer reducer,
                     int64_t count) {
  const Collective call{kind, &groups, nullptr, nullptr, count * byte_width(dtype), dtype, reducer};
  const int64_t input_count = from_bytes(call) / byte_width(dtype);
  const GroupPlace place = place_in(groups, backend->rank());
  const std::vector<int>& group = groups[place.group];
  const int64_t first = kind == CollectiveKind::ReduceScatter ? place.position * count : 0;
  Array expected = contribution(dtype, input_count, group[0]).slice({{first, first + count}});
  for (const int peer : std::span(group).subspan(1)) {
    const Array other = contribution(dtype, input_count, peer);
    for (int64_t i = 0; i < count; ++i) reduce_into(expected, i, other, first + i, reducer);
  }
  EXPECT_EQ(result_of(call, contribution(dtype, input_count, backend->rank()).bytes()),
            Bytes(expected.bytes().begin(), expected.bytes().end()))
      << short_name(dtype) << ", reducer " << static_cast<int>(reducer);
}

TEST(Transport, MessagesMatchInOrder) {
  const int me = backend->rank();
  const std::array<int64_t, 3> sizes{1, 5000, 13};
  std::vector<Buffer> buffers;
  std::vector<Message> sends;
  std::vector<Message> receives;
  for (int peer = 0; peer < backend->rank_count(); ++peer) {
    for (const int64_t size : peer == me ? std::span<const int64_t>() : sizes) {
      const Bytes sent = noise(size, size + me * 100 + peer);
      sends.push_back({peer, buffers.emplace_back(uploaded(sent)).get(), size});
      receives.push_back({peer, buffers.emplace_back(backend->allocate(size)).get(), size});
    }
  }
  backend->send_and_receive(sends, receives);
  for (const auto& [peer, data, size] : receives) {
    EXPECT_EQ(downloaded(data, size), noise(size, size + peer * 100 + me));
  }
}

TEST(Transport, BlocksArriveInTheOrderOfTheirGroup) {
  for (const Groups& groups : groupings()) {
    for (const int64_t block_bytes : {0, 3, 4099}) {
      check_moved_blocks(CollectiveKind::AllGather, groups, block_bytes);
      check_moved_blocks(CollectiveKind::AllToAll, groups, block_bytes);
    }
  }
}

TEST(Transport, ReducesOverEveryGrouping) {
  for (const Groups& groups : groupings()) {
    for (const int64_t count : {5, 1001}) {
      check_reduction(CollectiveKind::AllReduce, groups, DType::F32, Reducer::Sum, count);
      check_reduction(CollectiveKind::ReduceScatter, groups, DType::F32, Reducer::Sum, count);
    }
  }
}

TEST(Transport, ReducesEveryDTypeThatItClaims) {
  const Groups world = grouping(backend->rank_count(), 0);
  for (const DType dtype : all_dtypes()) {
    for (const Reducer reducer : {Reducer::Sum, Reducer::Max, Reducer::Min}) {
      if (!backend->can_reduce(dtype, reducer)) continue;
      EXPECT_TRUE(reducer == Reducer::Sum || !is_float(dtype)) << "NaN would be lost";
      check_reduction(CollectiveKind::AllReduce, world, dtype, reducer, 67);
      check_reduction(CollectiveKind::ReduceScatter, world, dtype, reducer, 67);
    }
  }
}

TEST(Transport, OutlastsItsCacheOfCommunicators) {
  for (uint32_t seed = 0; seed < 4 * GroupCache<int>::kCapacity; ++seed) {
    check_moved_blocks(CollectiveKind::AllGather, grouping(backend->rank_count(), seed), 8);
  }
}

TEST(Transport, RankZeroGathers) {
  std::vector<std::string> expected;
  for (int rank = 0; backend->rank() == 0 && rank < backend->rank_count(); ++rank) {
    expected.emplace_back(rank * 3000, 'a' + rank);
  }
  EXPECT_EQ(backend->gather(std::string(backend->rank() * 3000, 'a' + backend->rank())), expected);
}

TEST(Transport, TimesTheWorkOnce) {
  int calls = 0;
  const double seconds = backend->time([&] {
    ++calls;
    check_moved_blocks(CollectiveKind::AllGather, grouping(backend->rank_count(), 0), 8);
  });
  EXPECT_EQ(calls, 1);
  EXPECT_GT(seconds, 0);
}

void copy_obviously(const StridedCopy& copy, int depth, const std::byte* from, std::byte* to) {
  if (depth == copy.rank) {
    std::copy_n(from, copy.run_bytes, to);
    return;
  }
  for (int64_t i = 0; i < copy.counts[depth]; ++i) {
    copy_obviously(copy, depth + 1, from + i * copy.from_stride_bytes[depth],
                   to + i * copy.to_stride_bytes[depth]);
  }
}

// Cuts [planes, rows, columns * run] into its columns, or puts it together, leaving some out.
struct Columns {
  int64_t planes, rows, columns, run_bytes;
  int64_t padding_bytes;  // after each row, and before each buffer
  bool packs;
  int64_t left_out = -1;
  bool reversed = false;  // the order of the packed columns

  int64_t row_bytes() const { return columns * run_bytes + padding_bytes; }
  int64_t bytes() const { return padding_bytes + planes * (rows + 1) * row_bytes(); }

  std::vector<StridedCopy> copies(const std::byte* from, std::byte* to) const {
    std::vector<StridedCopy> all;
    for (int64_t column = 0; column < columns; ++column) {
      if (column == left_out) continue;
      const int64_t whole = padding_bytes + column * run_bytes;
      const int64_t place = reversed ? columns - 1 - column : column;
      const int64_t packed = padding_bytes + place * planes * rows * run_bytes;
      StridedCopy& copy = all.emplace_back(StridedCopy{
          from + (packs ? whole : packed), to + (packs ? packed : whole), run_bytes, 2});
      copy.counts = {planes, rows};
      copy.from_stride_bytes = {(rows + 1) * row_bytes(), row_bytes()};
      copy.to_stride_bytes = {rows * run_bytes, run_bytes};
      if (!packs) std::swap(copy.from_stride_bytes, copy.to_stride_bytes);
    }
    return all;
  }
};

void check_copies(const Columns& shape) {
  const Bytes source = noise(shape.bytes(), 1);
  Bytes expected = noise(shape.bytes(), 2);
  const Buffer from = uploaded(source);
  const Buffer to = uploaded(expected);
  backend->copy(shape.copies(from.get(), to.get()));
  for (const StridedCopy& copy : shape.copies(source.data(), expected.data())) {
    copy_obviously(copy, 0, copy.from, copy.to);
  }
  EXPECT_TRUE(downloaded(to.get(), shape.bytes()) == expected)
      << shape.planes << " x " << shape.rows << " x " << shape.columns << " x " << shape.run_bytes
      << " + " << shape.padding_bytes << (shape.packs ? ", packing" : ", unpacking");
}

TEST(Copies, PackAndUnpackAnyRunAtAnyAlignment) {
  if (backend->rank() != 0) return;
  std::mt19937 random(1);
  const auto pick = [&](std::initializer_list<int64_t> choices) {
    return choices.begin()[random() % choices.size()];
  };
  for (int trial = 0; trial < 600; ++trial) {
    Columns shape{pick({1, 3}),           pick({0, 1, 5, 16, 71}),
                  pick({1, 2, 3, 8, 32}), pick({1, 2, 3, 4, 8, 12, 16, 48, 521}),
                  pick({0, 0, 1, 4, 16}), trial % 2 == 0,
                  pick({-1, -1, 1}),      trial % 3 == 0};
    if (trial % 7 == 0 && shape.run_bytes < 16) shape.columns = 150;
    if (shape.run_bytes > 16) shape.rows %= 8;
    check_copies(shape);
  }
}

// The rest need gigabytes or seconds; ci/gpu runs them.
TEST(Copies, DISABLED_LargeOnesAreCutIntoPieces) {
  if (backend->rank() != 0) return;
  for (const bool packs : {true, false}) {
    check_copies({1, 4'200'001, 2, 4, 0, packs});
    check_copies({1, 1, 2, 17'000'001, 1, packs});
  }
}

TEST(Transport, DISABLED_BlocksOverTwoGibibytes) {
  const int64_t block_bytes = (int64_t{1} << 31) + 4096;
  const int64_t mark_bytes = 8192;
  const std::array<int64_t, 3> marks{0, (int64_t{1} << 30) - 64, block_bytes - mark_bytes};
  const Groups world = grouping(backend->rank_count(), 0);
  const Buffer from = backend->allocate(block_bytes);
  const Buffer to = backend->allocate(block_bytes * backend->rank_count());
  for (const int64_t mark : marks) {
    backend->upload(from.get() + mark, noise(mark_bytes, mark + backend->rank()));
  }
  const Collective call{CollectiveKind::AllGather, &world, from.get(), to.get(), block_bytes};
  const auto check_block = [&](int position, int rank) {
    for (const int64_t mark : marks) {
      EXPECT_TRUE(downloaded(to.get() + position * block_bytes + mark, mark_bytes) ==
                  noise(mark_bytes, mark + rank));
    }
  };
  backend->collective(call);
  for (const int rank : world[0]) check_block(rank, rank);

  // As messages, and by the copying kernel, into the other end of the buffer.
  const Groups reversed{{world[0].rbegin(), world[0].rend()}};
  const BlockMessages messages =
      as_messages({call.kind, &reversed, call.from, call.to, block_bytes}, backend->rank());
  backend->copy(std::array{messages.own, StridedCopy{}});
  backend->send_and_receive(messages.sends, messages.receives);
  for (const int position : world[0]) check_block(position, reversed[0][position]);
}

}  // namespace

bool passes_transport_tests(Backend& tested) {
  backend = &tested;
  return RUN_ALL_TESTS() == 0;
}

}  // namespace shardcheck::test
