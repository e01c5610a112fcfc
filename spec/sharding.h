#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shardcheck {

// "x":(2)4 views axis x as [2, 4, rest] and means the middle part.
struct SubAxis {
  int64_t pre_size = 1;
  int64_t size = 1;

  bool operator==(const SubAxis&) const = default;
};

struct AxisRef {
  std::string name;
  std::optional<SubAxis> sub;  // absent for the whole axis

  bool operator==(const AxisRef&) const = default;
};

// {"y", "x":(1)2, ?}p1
struct DimSharding {
  std::vector<AxisRef> axes;
  bool open = false;
  std::optional<int64_t> priority;

  bool operator==(const DimSharding&) const = default;
};

// A Shardy tensor sharding, as written. Whether it is valid is for the rules to say.
struct Sharding {
  std::vector<DimSharding> dims;
  std::vector<AxisRef> replicated;
  std::vector<AxisRef> unreduced;

  bool operator==(const Sharding&) const = default;
};

}  // namespace shardcheck
