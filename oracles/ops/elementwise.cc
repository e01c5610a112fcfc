#include <optional>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "spec/ops/dims.h"

namespace shardcheck::oracle {
namespace {

// An operand as if it had the result's shape.
class Stretched {
 public:
  Stretched(const Value& x, const Dims& shape) : original_(x) {
    if (x.size() != 1 && x.shape() != shape) copy_ = broadcast(x, shape, other_dims(x.rank(), {}));
  }

  Number at(int64_t index) const {
    return copy_ ? copy_->at(index) : original_.at(original_.size() == 1 ? 0 : index);
  }

 private:
  const Value& original_;
  std::optional<Value> copy_;
};

Number negate(const Number& x) { return -x; }

Number absolute(const Number& x) {
  Number result = std::signbit(x.real) ? -x : x;
  result.mass = 0;
  return result;
}

Number add(const Number& x, const Number& y, DType) { return x + y; }
Number subtract(const Number& x, const Number& y, DType) { return x + -y; }
Number larger(const Number& x, const Number& y, DType) { return maximum(x, y); }
Number smaller(const Number& x, const Number& y, DType) { return minimum(x, y); }

template <bool (*kHolds)(const Number&, const Number&)>
Number compare(const Number& x, const Number& y, DType) {
  Number result = integer_number(kHolds(x, y) ? 1 : 0, DType::Bool);
  // Complex numbers with the same infinite real part are told apart by the other.
  const bool hangs_on_imag = x.real == y.real && x.error + y.error > 0;
  if (too_close_to_call(x, y) || hangs_on_imag) result.error = kFree;
  return result;
}

template <Number (*kApply)(const Number&)>
Value unary(const Call& call) {
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) result.set(i, kApply(call.in(0).at(i)));
  return result;
}

template <Number (*kApply)(const Number&, const Number&, DType)>
Value binary(const Call& call) {
  const Stretched x(call.in(0), call.shape());
  const Stretched y(call.in(1), call.shape());
  const DType dtype = call.in(0).dtype();
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) result.set(i, kApply(x.at(i), y.at(i), dtype));
  return result;
}

Value clamp(const Call& call) {
  const Stretched low(call.in(0), call.shape());
  const Stretched high(call.in(2), call.shape());
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) {
    result.set(i, minimum(maximum(call.in(1).at(i), low.at(i)), high.at(i)));
  }
  return result;
}

// JAX leaves the result of a selector that is out of range to the implementation.
Value select_n(const Call& call) {
  const Stretched which(call.in(0), call.shape());
  const uint64_t cases = call.operands.size() - 1;
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) {
    const Number selector = which.at(i);
    const bool in_range = selector.integer < cases;
    result.set(i, call.in(in_range ? 1 + selector.integer : cases).at(i));
    if (!in_range || selector.is_free()) result.set_bound(i, kFree);
  }
  return result;
}

const OpOracles::Add kNeg({"neg"}, {unary<negate>});
const OpOracles::Add kAbs({"abs"}, {unary<absolute>});
const OpOracles::Add kAdd({"add"}, {binary<add>});
const OpOracles::Add kSub({"sub"}, {binary<subtract>});
const OpOracles::Add kMul({"mul"}, {binary<multiply>});
const OpOracles::Add kMax({"max"}, {binary<larger>});
const OpOracles::Add kMin({"min"}, {binary<smaller>});
const OpOracles::Add kEq({"eq"}, {binary<compare<equal>>});
const OpOracles::Add kLt({"lt"}, {binary<compare<less>>});
const OpOracles::Add kClamp({"clamp"}, {clamp});
const OpOracles::Add kSelectN({"select_n"}, {select_n});

}  // namespace
}  // namespace shardcheck::oracle
