#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "engine/backends/cpu/host_backend.h"
#include "engine/engine.h"
#include "oracles/oracles.h"
#include "spec/case_file.h"
#include "spec/runs.h"

namespace shardcheck::partition {

// Counts live memory, and poisons it so that bytes left unwritten are not right by luck.
class WatchedBackend final : public HostBackend {
 public:
  WatchedBackend() : HostBackend(1) {}

  int64_t live_bytes = 0;
  int64_t peak_bytes = 0;

  int rank() const override { return 0; }
  int rank_count() const override { return 1; }
  bool can_reduce(DType, Reducer) const override { return false; }
  void send_and_receive(std::span<const Message>, std::span<const Message>) override {}
  void collective(const Collective&) override { FAIL() << "one rank needs no collective"; }
  std::vector<std::string> gather(std::string bytes) override { return {bytes}; }

  Buffer allocate(int64_t bytes) override {
    live_bytes += bytes;
    peak_bytes = std::max(peak_bytes, live_bytes);
    Buffer buffer(new std::byte[bytes], [this, bytes](const std::byte* data) {
      live_bytes -= bytes;
      delete[] data;
    });
    std::memset(buffer.get(), 0xA5, bytes);
    return buffer;
  }
};

// Gives small integers to the inputs that lack values.
inline Case with_values(Case c) {
  uint32_t state = 1;
  for (const auto& [name, type] : case_inputs(c)) {
    Array array(type.dtype, type.shape);
    for (int64_t i = 0; i < array.size(); ++i) {
      state = state * 1664525 + 1013904223;
      array.set_integer(i, static_cast<int>(state >> 24) % 7 - (is_unsigned(type.dtype) ? 0 : 3));
    }
    c.values.emplace(name, std::move(array));
  }
  return c;
}

inline Case case_of(std::string_view yaml) { return with_values(parse_cases(yaml).at(0)); }

// Every element is on some device, replicas have equal bits, and the parts add up to the reference.
inline void expect_right_shards(const AnsweredValue& value, const Reference& reference) {
  const Array& whole = reference.value;
  const int64_t width = byte_width(whole.dtype());
  int part_count = 1;
  for (const Shard& shard : value.shards) part_count = std::max(part_count, shard.part + 1);
  std::vector<Array> parts(part_count, Array(whole.dtype(), whole.shape()));
  std::vector<std::vector<bool>> held(part_count, std::vector<bool>(whole.size()));
  for (const Shard& shard : value.shards) {
    ASSERT_EQ(shard.data.value().shape(), box_shape(shard.box));
    std::byte* const to = parts[shard.part].mutable_bytes().data();
    for_each_run(whole.shape(), shard.box, [&](int64_t in_whole, int64_t in_box, int64_t count) {
      std::memcpy(to + in_whole * width, &shard.data->bytes()[in_box * width], count * width);
      std::fill_n(held[shard.part].begin() + in_whole, count, true);
    });
  }
  for (const std::vector<bool>& part : held) EXPECT_EQ(part, std::vector<bool>(whole.size(), true));
  for (const Shard& shard : value.shards) {
    EXPECT_TRUE(*shard.data == parts[shard.part].slice(shard.box)) << "on " << shard.device;
  }
  if (part_count > 1) {
    EXPECT_EQ(check_partial_sums(reference, parts).wrong, Dims());
    return;
  }
  for (int64_t i = 0; i < whole.size(); ++i) {
    ASSERT_TRUE(reference.accepts(i, parts[0], i))
        << value.name << "[" << i << "] is " << parts[0].element_text(i) << ", not "
        << whole.element_text(i);
  }
}

inline void expect_right_values(const Case& c, const Answer& answer) {
  ASSERT_EQ(answer.outcome, Outcome::Accepted) << answer.message;
  const ByName<Reference> references = evaluate(c);
  const bool has_inner = c.kind() == CaseKind::EvenExport;
  ASSERT_EQ(answer.values.size(), references.size() * (has_inner ? 2 : 1));
  for (const AnsweredValue& value : answer.values) {
    const size_t end = has_inner ? value.name.find("/inner") : std::string::npos;
    expect_right_shards(value, references.at(value.name.substr(0, end)));
  }
}

// Runs a case, checks its values, and gives its traffic.
inline Traffic checked_traffic(const Case& c) {
  WatchedBackend backend;
  const Answer answer = run_case(backend, c, true);
  expect_right_values(c, answer);
  return answer.traffic.value_or(Traffic());
}

}  // namespace shardcheck::partition
