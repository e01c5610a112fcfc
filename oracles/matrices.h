#pragma once

#include <cstdint>
#include <functional>

#include "oracles/value.h"

namespace shardcheck::oracle {

// A dot or convolution, once its operands and result are arranged as stacks of row-major matrices.
struct MatrixProducts {
  int64_t rows = 1;        // of each lhs and result matrix
  int64_t depth = 1;       // the columns of each lhs matrix, and the rows of each rhs matrix
  int64_t columns = 1;     // of each rhs and result matrix
  int64_t most_terms = 1;  // in one element of the result
  // Stands for result[r] += lhs[a] * rhs[b], by place in the stacks.
  using Add = std::function<void(int64_t r, int64_t a, int64_t b)>;
  std::function<void(const Add& add)> for_each;
};

// Sets every element of `result`.
void sum_products(const MatrixProducts& products, const Value& lhs, const Value& rhs,
                  Value& result);

}  // namespace shardcheck::oracle
