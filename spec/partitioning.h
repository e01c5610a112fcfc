#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/shape.h"
#include "spec/sharding.h"

// What a compiler that annotates a program, and does not run it, made of one. Nothing here has been
// checked: that is the judge's job.
namespace shardcheck {

struct ShardedValue {
  std::string name;  // for messages
  Dims shape;
  Sharding sharding;
  bool is_boundary = false;  // an argument or a result of the program
};

// A sharding that the compiler was given, and those that stand in its place afterwards.
struct Annotation {
  std::string name;
  Sharding given;
  std::vector<Sharding> became;
};

// Each is a collective of Shardy's, or several that differ only in which axes they name.
enum class CollectiveAction : uint8_t {
  Exchange,  // all_gather, all_slice, all_to_all, all_reduce, reduce_scatter
  Permute,   // collective_permute
  Unreduce,  // sharded_to_unreduced, replicated_to_unreduced
};

// An exchange adds up over `summed`, joins blocks along `gathered`, and then cuts along `sliced`.
// Unreduce pads with zeros along `gathered`, and keeps only the first replica along `summed`.
//   all_to_all [{"x"}: 0->1] has gathered [{"x"}, {}] and sliced [{}, {"x"}]
struct CollectiveOp {
  std::string name;  // "all_gather"
  CollectiveAction action = CollectiveAction::Exchange;
  size_t operand = 0;
  Sharding gathered;
  Sharding sliced;
  std::vector<AxisRef> summed;
  Sharding result;
};

// A program that is nothing but collectives. Its values are numbered: inputs, then ops.
struct CollectiveProgram {
  std::vector<Sharding> inputs;
  std::vector<CollectiveOp> ops;
  std::vector<size_t> results;
};

struct Partitioning {
  std::vector<ShardedValue> values;
  std::vector<Annotation> annotations;
  std::optional<CollectiveProgram> collectives;
};

}  // namespace shardcheck
