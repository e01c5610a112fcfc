#pragma once

#include "engine/lower/trace.h"
#include "engine/rules/typing.h"

namespace shardcheck::lower {

// An op with a body, as plain ops on whole arrays.
struct Lowered {
  Trace trace;  // its first values are the visible ones
  Vars results;
  std::vector<const Step*> steps;  // those of the trace that the results need, in order
};

// `op` stands in the program that `typing` accepts. `visible` names the values that it reads.
Lowered lower_op(const Op& op, const std::vector<std::string>& visible, const Typing& typing,
                 const Mesh& mesh);

}  // namespace shardcheck::lower
