#pragma once

#include "engine/lower/trace.h"
#include "spec/registry.h"

namespace shardcheck::lower {

// One step of a trace, with the cotangents of its results.
struct Backward {
  Trace& trace;
  const Step& step;
  Vars cotangents;  // zeros for a result that does not matter

  Var cotangent() const { return cotangents[0]; }
  Var in(size_t index = 0) const { return step.in[index]; }
  Var out(size_t index = 0) const { return step.out[index]; }
  const Dims& shape(size_t index = 0) const { return trace.shape(in(index)); }
  template <class T>
  const T& param(std::string_view name) const {
    return step.op.params.get<T>(name);
  }
  // `values` where `mask` holds, and zero elsewhere.
  Var where(Var mask, Var values) const {
    return trace.select(mask, trace.zeros_like(values), values);
  }
  Var where_not(Var mask, Var values) const {
    return trace.select(mask, values, trace.zeros_like(values));
  }
};

// The transpose of an op's derivative. As in JAX, nothing is conjugated: a cotangent c pairs with
// a tangent t as the real part of c * t.
struct OpTranspose {
  // The cotangent of one float or complex operand, which has elements; kNoVar if it is zero.
  Var (*transpose)(const Backward& back, size_t operand) = nullptr;
};
using OpTransposes = Registry<OpTranspose>;

// The transpose of padding with `config`.
Var unpadded(Trace& trace, Var x, const DimsList& config);

// Appends the backward pass of the steps from `first_step` on, and gives the gradient of the sum
// of `result` with respect to each of `variables`. No earlier step may read one of those.
Vars gradients(Trace& trace, size_t first_step, const Vars& variables, Var result);

}  // namespace shardcheck::lower
