#include "reports/excerpt.h"

#include <algorithm>

#include "reports/run_record.h"

namespace shardcheck {
namespace {

constexpr int64_t kMostColumns = 12;
constexpr int64_t kMostRows = 12;
constexpr size_t kMostDevices = 16;

// A faulty target may give any box and any buffer.
bool is_comparable(const Shard& shard, const Dims& shape) {
  return shard.data && shard.box.size() == shape.size() &&
         shard.data->shape() == box_shape(shard.box);
}

bool is_misshapen(const Shard& shard) {
  return shard.data && shard.data->shape() != box_shape(shard.box);
}

Dims first_wrong_index(const Evidence& evidence) {
  for (const Evidence::OnDevice& on : evidence.devices) {
    if (!on.wrong.empty() && is_comparable(on.shard, evidence.expected.shape()) &&
        on.shard.data->size() > 0) {
      return index_in_window(on.shard.box, on.wrong.front());
    }
  }
  return Dims(evidence.expected.shape().size());
}

Box window_around(const Dims& centre, const Dims& shape) {
  const std::optional<size_t> across = across_dimension(shape);
  Box window(shape.size());
  int64_t rows_left = kMostRows;
  for (size_t d = shape.size(); d-- > 0;) {
    const int64_t size = std::min(shape[d], d == across ? kMostColumns : rows_left);
    if (d != across) rows_left /= std::max<int64_t>(size, 1);
    const int64_t begin = std::clamp<int64_t>(centre[d] - size / 3, 0, shape[d] - size);
    window[d] = {begin, begin + size};
  }
  return window;
}

// Where an index of the array lies in a buffer that holds `box`.
std::optional<int64_t> offset_in(const Box& box, const Dims& index) {
  int64_t offset = 0;
  for (size_t d = 0; d < box.size(); ++d) {
    if (index[d] < box[d].begin || index[d] >= box[d].end) return std::nullopt;
    offset = offset * box[d].size() + index[d] - box[d].begin;
  }
  return offset;
}

Excerpt::OnDevice device_excerpt(const Evidence::OnDevice& on, const Excerpt& excerpt) {
  const Shard& shard = on.shard;
  Excerpt::OnDevice result{.device = shard.device, .box = shard.box};
  result.wrong_count = on.wrong.size();
  if (is_misshapen(shard)) result.misshapen = shard.data->shape();
  if (!is_comparable(shard, excerpt.shape)) return result;

  std::vector<int64_t> offsets;  // ascending
  for (size_t at = 0; at < excerpt.expected.size(); ++at) {
    if (const auto offset = offset_in(shard.box, index_in_window(excerpt.window, at))) {
      offsets.push_back(*offset);
      result.elements.push_back({static_cast<int64_t>(at), shard.data->element_text(*offset)});
    }
  }
  for (const int64_t wrong : on.wrong) {
    const auto found = std::lower_bound(offsets.begin(), offsets.end(), wrong);
    if (found != offsets.end() && *found == wrong) {
      result.elements[found - offsets.begin()].wrong = true;
    }
  }
  return result;
}

}  // namespace

std::optional<size_t> across_dimension(const Dims& shape) {
  if (shape.empty()) return std::nullopt;
  size_t d = shape.size() - 1;
  while (d > 0 && shape[d] == 1) --d;
  return d;
}

Dims index_in_window(const Box& window, int64_t at) {
  Dims index(window.size());
  for (size_t d = window.size(); d-- > 0;) {
    index[d] = window[d].begin + at % window[d].size();
    at /= window[d].size();
  }
  return index;
}

Excerpt excerpt_of(const Evidence& evidence) {
  const Array& expected = evidence.expected;
  Excerpt excerpt{.value = evidence.value, .dtype = expected.dtype(), .shape = expected.shape()};
  excerpt.window = window_around(first_wrong_index(evidence), excerpt.shape);
  const Array shown = expected.slice(excerpt.window);
  for (int64_t at = 0; at < shown.size(); ++at) excerpt.expected.push_back(shown.element_text(at));

  const auto is_wrong = [](const Evidence::OnDevice& on) {
    return !on.wrong.empty() || is_misshapen(on.shard);
  };
  const size_t wrong_devices =
      std::count_if(evidence.devices.begin(), evidence.devices.end(), is_wrong);
  size_t room_for_wrong = std::min(wrong_devices, kMostDevices);
  size_t room_for_right = kMostDevices - room_for_wrong;
  for (const Evidence::OnDevice& on : evidence.devices) {
    size_t& room = is_wrong(on) ? room_for_wrong : room_for_right;
    if (room == 0) continue;
    --room;
    excerpt.devices.push_back(device_excerpt(on, excerpt));
  }
  excerpt.omitted_devices = evidence.devices.size() - excerpt.devices.size();
  return excerpt;
}

}  // namespace shardcheck
