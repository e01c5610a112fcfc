#pragma once

#include <cstddef>
#include <vector>

#include "oracles/op_oracle.h"
#include "oracles/tape.h"

namespace shardcheck::oracle {

// A plain op that has been computed.
struct Computed {
  const Op& op;
  std::vector<Held> in;
  std::vector<Held> out;
};

// How one float or complex result of an op moves. The map takes a tangent for each operand that is
// float or complex.
struct OpDerivative {
  Derivative (*of)(const Computed& computed, size_t result) = nullptr;  // null for a constant
};

using Derivatives = Registry<OpDerivative>;

// For an op that is linear in its float and complex operands.
Derivative linear(const Computed& computed, size_t result);

}  // namespace shardcheck::oracle
