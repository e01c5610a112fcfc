#include "engine/lower/backward.h"

namespace shardcheck::lower {
namespace {

// Adds up `terms` along the dimensions over which the operand was stretched.
Var unstretched(const Backward& back, size_t operand, Var terms) {
  const Dims& shape = back.shape(operand);
  const Dims& stretched = back.trace.shape(terms);
  Dims axes;
  for (size_t dim = 0; dim < stretched.size(); ++dim) {
    if (shape.empty() || shape[dim] != stretched[dim]) axes.push_back(dim);
  }
  return back.trace.reshape(back.trace.sum(terms, axes), shape);
}

Var scalar(const Backward& back, double value) {
  return back.trace.full(back.trace.dtype(back.in()), {}, value);
}

Var neg(const Backward& back, size_t) { return back.trace.emit("neg", {back.cotangent()}); }

Var abs(const Backward& back, size_t) {
  const Var is_negative = back.trace.emit("lt", {back.in(), scalar(back, 0)});
  return back.trace.select(is_negative, back.cotangent(), neg(back, 0));
}

Var add(const Backward& back, size_t operand) {
  return unstretched(back, operand, back.cotangent());
}

Var sub(const Backward& back, size_t operand) {
  return operand == 0 ? add(back, 0) : back.trace.emit("neg", {add(back, 1)});
}

Var mul(const Backward& back, size_t operand) {
  return unstretched(back, operand,
                     back.trace.emit("mul", {back.cotangent(), back.in(1 - operand)}));
}

// At a tie each operand gets half, as in JAX.
Var extremum(const Backward& back, size_t operand) {
  Trace& trace = back.trace;
  const Var half = trace.emit("mul", {back.cotangent(), scalar(back, 0.5)});
  const Var share = trace.select(trace.emit("eq", back.step.in), back.cotangent(), half);
  return unstretched(back, operand,
                     back.where(trace.emit("eq", {back.in(operand), back.out()}), share));
}

Var clamp(const Backward& back, size_t operand) {
  Trace& trace = back.trace;
  const Var raised = trace.emit("max", {back.in(1), back.in(0)});
  const Var is_high = trace.emit("lt", {back.in(2), raised});
  if (operand == 2) return unstretched(back, 2, back.where(is_high, back.cotangent()));
  const Var rest = back.where_not(is_high, back.cotangent());
  const Var is_low = trace.emit("lt", {back.in(1), back.in(0)});
  return operand == 1 ? back.where_not(is_low, rest)
                      : unstretched(back, 0, back.where(is_low, rest));
}

Var select_n(const Backward& back, size_t operand) {
  Vars operands(back.step.in.size(), back.trace.zeros_like(back.cotangent()));
  operands[0] = back.in(0);
  operands[operand] = back.cotangent();
  return back.trace.emit("select_n", std::move(operands));
}

Var convert(const Backward& back, size_t) {
  return back.trace.convert(back.cotangent(), back.trace.dtype(back.in()));
}

const OpTransposes::Add kNeg({"neg"}, {neg});
const OpTransposes::Add kAbs({"abs"}, {abs});
const OpTransposes::Add kAdd({"add"}, {add});
const OpTransposes::Add kSub({"sub"}, {sub});
const OpTransposes::Add kMul({"mul"}, {mul});
const OpTransposes::Add kExtremum({"max", "min"}, {extremum});
const OpTransposes::Add kClamp({"clamp"}, {clamp});
const OpTransposes::Add kSelectN({"select_n"}, {select_n});
const OpTransposes::Add kConvert({"convert_element_type"}, {convert});

}  // namespace
}  // namespace shardcheck::lower
