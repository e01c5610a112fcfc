#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/case.h"
#include "spec/partitioning.h"

namespace shardcheck {

// What one device holds of a value.
struct Shard {
  int device = 0;             // its id
  Box box;                    // the indices that the target's own sharding promises
  std::optional<Array> data;  // what the buffer really holds; absent if nothing was run
  // Of an unreduced value: which summand. Shards of one part tile the array; the parts add up.
  int part = 0;
};

struct AnsweredValue {
  // A result's name or a leaf's path; "array" in a layout case. A target that runs an even_export
  // case gives "arguments/0" for the even boundary, "arguments/0/inner" for the uneven value,
  // and the same for results.
  std::string name;
  ArrayType type;  // explicit axes only; the mesh may be left empty
  std::vector<Shard> shards;
};

// What it cost to run a case.
struct Traffic {
  int64_t received_bytes = 0;        // summed over devices; copies within a device are free
  int64_t largest_buffer_bytes = 0;  // on any one device; 0 if unknown
  struct Step {
    std::string op;          // the result's name, where known
    std::string collective;  // "all-gather", "send/receive", ...
    int64_t received_bytes = 0;
  };
  std::vector<Step> steps;  // only when asked for
  struct Link {
    int from = 0;
    int to = 0;
    int64_t bytes = 0;
  };
  std::vector<Link> links;  // only when asked for, and only from the engine
};

enum class Outcome : uint8_t {
  Accepted,
  Refused,        // a deliberate error about the case
  InternalError,  // an error that is the target's own fault
  Crashed,
  Hung,
  Skipped,  // the target cannot express the case
};

// A target's reply to one case.
struct Answer {
  Outcome outcome = Outcome::Accepted;
  std::string message;  // why, unless accepted
  std::string rule;     // of a refusal, if the target knows our labels
  std::vector<AnsweredValue> values;
  std::vector<Sharding> arguments;  // even_export
  std::vector<Sharding> results;    // even_export
  std::optional<Groups> groups;     // tree_reshard
  std::optional<Traffic> traffic;
  std::optional<Partitioning> partitioning;  // of a program, in place of values
  bool batched = false;  // compiled together with other cases, or with flags of ours
};

}  // namespace shardcheck
