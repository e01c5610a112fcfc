#pragma once

#include <span>
#include <string>

#include "engine/partition/schedule.h"

namespace shardcheck::partition {

struct Output {
  std::string name;
  ArrayType type;
  Tiled tiled;  // kept by the schedule
};

// The shards and traffic of the schedule's last run. All ranks call it; rank 0 gets everything.
Answer collect(const Schedule& schedule, std::span<const Output> outputs, bool detailed_traffic);

}  // namespace shardcheck::partition
