#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "oracles/value.h"
#include "spec/op_schema.h"

namespace shardcheck::oracle {

// One valid op with its operands. At least one of its results has elements.
struct Call {
  const Op& op;
  std::vector<const Value*> operands;
  std::vector<const Shaped*> results;
  int64_t parts = 1;  // the most partial sums that a target works in

  const Value& in(size_t operand) const { return *operands[operand]; }
  const Dims& shape() const { return results[0]->shape; }
  template <class T>
  const T& param(std::string_view name) const {
    return op.params.get<T>(name);
  }
  // Zeros, to be filled in.
  Value blank(size_t result = 0) const {
    return {Array(results[result]->dtype, results[result]->shape), {}, {}, parts};
  }
};

// How the oracle computes an op. Set `one` or `several`, by the number of results.
struct OpOracle {
  Value (*one)(const Call& call) = nullptr;
  std::vector<Value> (*several)(const Call& call) = nullptr;
  bool only_places = false;  // the result is the operand
};

using OpOracles = Registry<OpOracle>;

// The results of a plain op, which may all be empty.
std::vector<Value> compute(const Call& call);

}  // namespace shardcheck::oracle
