#include "reports/explain/grids.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "reports/page/style.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr size_t kMostColumns = 8;
constexpr size_t kMostRows = 9;

using Slice = std::vector<std::pair<int64_t, int64_t>>;  // a box that can be a key

size_t dimension_across(const Explanation::Value& value) {
  const size_t last = std::max<size_t>(value.shape.size(), 1) - 1;
  if (value.shape.size() <= 2) return last;
  const auto is_split = [&](size_t d) {
    return std::any_of(value.shards.begin(), value.shards.end(),
                       [&](const Shard& shard) { return shard.box[d].size() != value.shape[d]; });
  };
  for (size_t d = last; d > 0; --d) {
    if (is_split(d)) return d;
  }
  return last;
}

// The box, widened to the whole of every dimension but `across`, or of that one alone.
Slice slice_of(const Box& box, const Dims& shape, size_t across, bool is_column) {
  Slice slice;
  for (size_t d = 0; d < shape.size(); ++d) {
    const Range range = (d == across) == is_column ? box[d] : Range{0, shape[d]};
    slice.emplace_back(range.begin, range.end);
  }
  return slice;
}

std::string slice_text(const Slice& slice, const Dims& shape) {
  std::vector<std::string> parts;
  for (const auto& [begin, end] : slice) {
    parts.push_back(end - begin == shape[parts.size()] ? ":" : fmt::format("{}:{}", begin, end));
  }
  return "[" + joined(parts, ",") + "]";
}

// Gives each slice that is shown its place, and the others none; returns the labels.
using Places = std::map<Slice, std::optional<size_t>>;
std::vector<std::string> assign_places(Places& places, const Dims& shape, size_t most) {
  std::vector<std::string> labels;
  size_t remaining = places.size();
  for (auto& [slice, place] : places) {
    --remaining;
    if (places.size() <= most || labels.size() + 2 < most || remaining == 0) {
      place = labels.size();
      labels.push_back(slice_text(slice, shape));
    } else if (labels.size() + 2 == most) {
      labels.emplace_back("…");
    }
  }
  return labels;
}

std::string ids_text(std::vector<int> devices) {
  constexpr size_t kLongest = 14;
  std::sort(devices.begin(), devices.end());
  const std::string text = devices_text(devices);
  std::string ids = text.substr(text.find(' ') + 1);
  if (ids.size() <= kLongest || devices.size() < 3) return ids;
  return fmt::format("{}, {}, … {}", devices[0], devices[1], devices.back());
}

// Replicas are listed together, and partial sums joined by plus signs.
std::string holders_text(const std::map<int, std::vector<int>>& by_part) {
  std::vector<std::string> parts;
  for (const auto& [part, devices] : by_part) {
    parts.push_back(by_part.size() > 1 && devices.size() > 1 ? "(" + ids_text(devices) + ")"
                                                             : ids_text(devices));
  }
  if (parts.size() > 4) parts = {parts[0], parts[1], "…", parts.back()};
  return joined(parts, " + ");
}

}  // namespace

HolderGrid holder_grid(const Explanation::Value& value) {
  const size_t across = dimension_across(value);
  Places rows;
  Places columns;
  for (const Shard& shard : value.shards) {
    rows[slice_of(shard.box, value.shape, across, false)];
    columns[slice_of(shard.box, value.shape, across, true)];
  }
  HolderGrid grid{assign_places(rows, value.shape, kMostRows),
                  assign_places(columns, value.shape, kMostColumns)};
  std::map<std::pair<size_t, size_t>, std::map<int, std::vector<int>>> holders;
  for (const Shard& shard : value.shards) {
    const auto row = rows[slice_of(shard.box, value.shape, across, false)];
    const auto column = columns[slice_of(shard.box, value.shape, across, true)];
    if (row && column) holders[{*row, *column}][shard.part].push_back(shard.device);
  }
  grid.blocks.assign(grid.rows.size(), std::vector<HolderGrid::Block>(grid.columns.size()));
  for (const auto& [place, by_part] : holders) {
    // A device keeps its colour from one value to the next.
    const int device = by_part.begin()->second.front();
    grid.blocks[place.first][place.second] = {holders_text(by_part),
                                              (device + device / kHues) % kHues};
  }
  return grid;
}

TrafficGrid traffic_grid(const std::vector<Traffic::Link>& links, size_t most) {
  // There may be a link for every pair of devices, so only the devices are sorted.
  std::unordered_map<int, size_t> places;
  for (const Traffic::Link& link : links) places[link.from] = places[link.to] = 0;
  std::vector<int> devices;
  for (const auto& [device, place] : places) devices.push_back(device);
  std::sort(devices.begin(), devices.end());
  const size_t joined_devices = (devices.size() + most - 1) / most;
  TrafficGrid grid;
  for (size_t first = 0; first < devices.size(); first += joined_devices) {
    const size_t last = std::min(first + joined_devices, devices.size()) - 1;
    grid.labels.push_back(first == last ? std::to_string(devices[first])
                                        : fmt::format("{}-{}", devices[first], devices[last]));
  }
  grid.bytes.assign(grid.labels.size(), std::vector<int64_t>(grid.labels.size()));
  for (size_t i = 0; i < devices.size(); ++i) places[devices[i]] = i / joined_devices;
  for (const Traffic::Link& link : links)
    grid.bytes[places[link.from]][places[link.to]] += link.bytes;
  return grid;
}

std::string traffic_text(const Explanation& explanation) {
  const int64_t received = explanation.traffic->received_bytes;
  if (received == 0) return "No data moves between devices.";
  const std::string text = fmt::format("Devices receive {} in all", bytes_text(received));
  if (!explanation.least_bytes) return text + ".";
  if (received == *explanation.least_bytes) return text + ", which is the least possible.";
  const std::string least = bytes_text(*explanation.least_bytes);
  if (least != bytes_text(received))
    return fmt::format("{}; the least possible is {}.", text, least);
  return fmt::format("{}, which is {} more than the least possible.", text,
                     bytes_text(received - *explanation.least_bytes));
}

}  // namespace shardcheck::report
