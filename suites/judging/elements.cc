#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "spec/runs.h"
#include "suites/judging/shards.h"

namespace shardcheck::judging {
namespace {

std::optional<Fault> check_buffer(const AnsweredValue& value, const Shard& shard,
                                  const Array& expected) {
  Fault fault{.fault = FaultClass::WrongLayout, .value = value.name};
  if (!shard.data) {
    fault.key = "no data";
    fault.description = fmt::format("'{}': device {} returned no data", value.name, shard.device);
  } else if (shard.data->dtype() != expected.dtype()) {
    fault.fault = FaultClass::WrongType;
    fault.key = "buffer dtype";
    fault.description =
        fmt::format("'{}': the buffer on device {} holds {}, not {}", value.name, shard.device,
                    short_name(shard.data->dtype()), short_name(expected.dtype()));
  } else if (!std::equal(shard.box.begin(), shard.box.end(), shard.data->shape().begin(),
                         shard.data->shape().end(),
                         [](const Range& range, int64_t size) { return range.size() == size; })) {
    // An empty result is never computed, so the op that gives it plays no part.
    fault.key_is_cause = expected.size() == 0;
    fault.key = fault.key_is_cause ? "buffer shape of an empty result" : "buffer shape";
    fault.description = fmt::format(
        "'{}': the buffer on device {} has shape {}, but its sharding promises {}", value.name,
        shard.device, to_text(shard.data->shape()), to_text(box_shape(shard.box)));
  } else {
    return std::nullopt;
  }
  return fault;
}

// Flat indices into the shard.
std::vector<int64_t> wrong_elements(const Shard& shard, const Reference& reference) {
  const int64_t width = byte_width(reference.value.dtype());
  const std::byte* expected = reference.value.bytes().data();
  const std::byte* got = shard.data->bytes().data();
  std::vector<int64_t> wrong;
  for_each_run(
      reference.value.shape(), shard.box, [&](int64_t in_whole, int64_t in_shard, int64_t count) {
        if (std::memcmp(expected + in_whole * width, got + in_shard * width, count * width) == 0)
          return;
        for (int64_t i = 0; i < count; ++i) {
          if (!reference.accepts(in_whole + i, *shard.data, in_shard + i))
            wrong.push_back(in_shard + i);
        }
      });
  return wrong;
}

Evidence compare_shards(const std::string& name, const std::vector<Shard>& shards,
                        const Reference& reference) {
  Evidence evidence{.value = name, .expected = reference.value};
  for (const Shard& shard : shards)
    evidence.devices.push_back({shard, wrong_elements(shard, reference)});
  return evidence;
}

bool all_right(const std::vector<Shard>& shards, const Reference& reference) {
  return std::all_of(shards.begin(), shards.end(),
                     [&](const Shard& shard) { return wrong_elements(shard, reference).empty(); });
}

Array assemble(const std::vector<Shard>& shards, const Array& like) {
  Array whole(like.dtype(), like.shape());
  const int64_t width = byte_width(like.dtype());
  std::byte* to = whole.mutable_bytes().data();
  for (const Shard& shard : shards) {
    for_each_run(like.shape(), shard.box, [&](int64_t in_whole, int64_t in_shard, int64_t count) {
      std::memcpy(to + in_whole * width, shard.data->bytes().data() + in_shard * width,
                  count * width);
    });
  }
  return whole;
}

// The parts must add up to the reference, and the replicas of each part must agree.
std::optional<Fault> check_unreduced(const AnsweredValue& value, const Reference& reference) {
  std::map<int, std::vector<Shard>> shards_of_part;
  for (const Shard& shard : value.shards) shards_of_part[shard.part].push_back(shard);
  std::vector<Array> parts;
  for (const auto& [part, shards] : shards_of_part) {
    parts.push_back(assemble(shards, reference.value));
    const Reference replica{parts.back(), reference.bound};
    if (!all_right(shards, replica)) {
      Fault fault = wrong_values(compare_shards(value.name, shards, replica));
      fault.description = "the replicas of one partial sum differ";
      return fault;
    }
  }
  PartialSumCheck sum = check_partial_sums(reference, parts);
  if (sum.wrong.empty()) return std::nullopt;
  Evidence evidence{.value = value.name, .expected = reference.value};
  evidence.devices.push_back(
      {Shard{-1, whole_box(sum.total.shape()), sum.total}, std::move(sum.wrong)});
  Fault fault = wrong_values(std::move(evidence));
  fault.description.insert(0, "added over the partial sums, ");
  return fault;
}

}  // namespace

std::optional<Fault> check_elements(const AnsweredValue& value, const Reference& reference) {
  bool has_parts = false;
  for (const Shard& shard : value.shards) {
    if (auto fault = check_buffer(value, shard, reference.value)) return fault;
    has_parts |= shard.part != value.shards[0].part;
  }
  if (has_parts) return check_unreduced(value, reference);
  if (all_right(value.shards, reference)) return std::nullopt;
  return wrong_values(compare_shards(value.name, value.shards, reference));
}

}  // namespace shardcheck::judging
