#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "spec/lists.h"
#include "spec/runs.h"
#include "suites/judging/shards.h"

namespace shardcheck::judging {
namespace {

Fault wrong_layout(const AnsweredValue& value, std::string key, const std::string& description) {
  return {.fault = FaultClass::WrongLayout,
          .description = fmt::format("'{}': {}", value.name, description),
          .key = std::move(key),
          .value = value.name};
}

template <class Item>
std::vector<const Item*> by_device(const std::vector<Item>& items) {
  std::vector<const Item*> sorted;
  sorted.reserve(items.size());
  for (const Item& item : items) sorted.push_back(&item);
  std::sort(sorted.begin(), sorted.end(),
            [](const Item* a, const Item* b) { return a->device < b->device; });
  return sorted;
}

std::optional<Fault> check_devices(const AnsweredValue& value, std::vector<int> expected) {
  Dims got;
  for (const Shard& shard : value.shards) got.push_back(shard.device);
  std::sort(got.begin(), got.end());
  std::sort(expected.begin(), expected.end());
  if (std::equal(got.begin(), got.end(), expected.begin(), expected.end())) return std::nullopt;
  return wrong_layout(value, "wrong devices",
                      fmt::format("the shards are on devices {}, not {}", to_text(got),
                                  to_text(Dims(expected.begin(), expected.end()))));
}

bool lies_within(const Box& box, const Dims& shape) {
  return std::equal(box.begin(), box.end(), shape.begin(), shape.end(),
                    [](const Range& range, int64_t size) {
                      return range.begin >= 0 && range.begin <= range.end && range.end <= size;
                    });
}

bool covers(const std::vector<const Box*>& boxes, const Dims& shape) {
  std::vector<char> is_held(element_count(shape));
  const Box* previous = nullptr;
  for (const Box* box : boxes) {
    if (previous != nullptr && *previous == *box) continue;
    for_each_run(shape, *box, [&](int64_t first, int64_t /*in_box*/, int64_t count) {
      std::fill_n(is_held.begin() + first, count, 1);
    });
    previous = box;
  }
  return !contains(is_held, 0);
}

}  // namespace

std::optional<Fault> check_ownership(const AnsweredValue& value,
                                     const std::vector<Ownership>& owners) {
  std::vector<int> devices;
  devices.reserve(owners.size());
  for (const Ownership& owner : owners) devices.push_back(owner.device);
  if (auto fault = check_devices(value, std::move(devices))) return fault;

  const auto shards = by_device(value.shards);
  const auto expected = by_device(owners);
  std::map<int, int> theirs_of_ours;
  std::map<int, int> ours_of_theirs;
  for (size_t i = 0; i < shards.size(); ++i) {
    const Shard& shard = *shards[i];
    if (shard.box != expected[i]->box) {
      return wrong_layout(value, "wrong box",
                          fmt::format("device {} holds {}, not {}", shard.device,
                                      to_text(shard.box), to_text(expected[i]->box)));
    }
    if (theirs_of_ours.try_emplace(expected[i]->part, shard.part).first->second != shard.part ||
        ours_of_theirs.try_emplace(shard.part, expected[i]->part).first->second !=
            expected[i]->part) {
      return wrong_layout(
          value, "wrong partial sums",
          fmt::format("device {} is not in the partial sum that the type puts it in",
                      shard.device));
    }
  }
  return std::nullopt;
}

std::optional<Fault> check_coverage(const AnsweredValue& value, const Dims& shape,
                                    const Mesh& mesh) {
  if (value.shards.empty()) return wrong_layout(value, "no shards", "no device holds it");
  if (!mesh.empty()) {
    if (auto fault = check_devices(value, mesh.devices())) return fault;
  }
  std::map<int, std::vector<const Box*>> boxes_of_part;
  for (const Shard& shard : value.shards) {
    if (!lies_within(shard.box, shape)) {
      return wrong_layout(value, "box out of bounds",
                          fmt::format("device {} claims {} of an array of shape {}", shard.device,
                                      to_text(shard.box), to_text(shape)));
    }
    boxes_of_part[shard.part].push_back(&shard.box);
  }
  for (const auto& [part, boxes] : boxes_of_part) {
    if (!covers(boxes, shape))
      return wrong_layout(value, "gap between shards", "some elements are on no device");
  }
  return std::nullopt;
}

}  // namespace shardcheck::judging
