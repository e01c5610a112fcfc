#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "oracles/rounding.h"

// convert_element_type, and the ops that make an array by converting numbers of their own.
namespace shardcheck::oracle {
namespace {

// Toward zero and saturating, with NaN as 0, as in XLA.
uint64_t truncated(double x, DType to) {
  if (std::isnan(x)) return 0;
  if (const Number low = lowest(to); x <= low.real) return low.integer;
  if (const Number high = highest(to); x >= high.real) return high.integer;
  return x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
}

Number to_bool(const Number& x) {
  Number result = integer_number(x.real != 0 ? 1 : 0, DType::Bool);
  if (too_close_to_call(x, Number{})) result.error = kFree;
  return result;
}

Number float_to_integer(const Number& x, DType to) {
  Number result = integer_number(truncated(x.real, to), to);
  if (x.is_free() ||
      (x.error > 0 && truncated(x.real - x.error, to) != truncated(x.real + x.error, to))) {
    result.error = kFree;
  }
  return result;
}

bool holds_all_of(DType to, DType from) {
  return is_inexact(from) && float_format(to).unit_roundoff <= float_format(from).unit_roundoff &&
         float_format(to).largest >= float_format(from).largest;
}

// `scratch` is one element of the new dtype.
Number to_float(Number x, DType from, Array& scratch) {
  const DType to = scratch.dtype();
  if (!is_complex(to)) x.imag = 0;
  if (!x.partial) x.mass = float_number(x.real, x.imag).mass;
  if (holds_all_of(to, from)) return x;

  scratch.set_real(0, x.real, x.imag);
  const Number rounded = element(scratch, 0);
  const bool fits_double = is_inexact(from) || x.mass <= float_format(DType::F64).exact_up_to;
  const bool unchanged = fits_double && rounded.real == x.real && rounded.imag == x.imag;
  x.roundings = unchanged && x.error == 0 && !x.partial ? 0 : 1;
  return x;
}

// Partial sums that wrapped around no longer add up to the whole in a dtype with more room.
Number from_partial_integer(Number x, DType from, DType to) {
  const bool has_more_room = is_inexact(to) || byte_width(to) > byte_width(from);
  if (has_more_room && x.mass > highest(from).real) x.error = kFree;
  if (is_signed(from) && is_unsigned(to)) x.mass = 2 * highest(DType::U64).real;
  return x;
}

// Of a complex number, only the real part reaches a dtype that is not complex, as in JAX.
Value converted(const Value& x, Value result) {
  const DType from = x.dtype();
  const DType to = result.dtype();
  Array scratch(to, {});
  for (int64_t i = 0; i < x.size(); ++i) {
    Number number = x.at(i);
    if (number.partial && is_integer(from)) number = from_partial_integer(number, from, to);
    if (to == DType::Bool) {
      number = to_bool(number);
    } else if (is_inexact(to)) {
      number = to_float(number, from, scratch);
    } else if (is_inexact(from)) {
      number = float_to_integer(number, to);
    }
    result.set(i, number);
  }
  return result;
}

Value convert_element_type(const Call& call) { return converted(call.in(0), call.blank()); }

Value counting_along(const Call& call, int64_t dim) {
  const Dims line{call.shape()[dim]};
  Value count{Array(DType::I64, line)};
  for (int64_t i = 0; i < count.size(); ++i) count.array.set_integer(i, i);
  return broadcast(converted(count, {Array(call.results[0]->dtype, line)}), call.shape(), {dim});
}

Value iota(const Call& call) { return counting_along(call, 0); }

Value broadcasted_iota(const Call& call) {
  return counting_along(call, call.param<int64_t>("dimension"));
}

Value full(const Call& call) {
  Value fill{Array(DType::F64, {})};
  fill.array.set_real(0, call.param<double>("fill_value"));
  return broadcast(converted(fill, {Array(call.results[0]->dtype, {})}), call.shape());
}

const OpOracles::Add kConvert({"convert_element_type"}, {convert_element_type});
const OpOracles::Add kIota({"iota"}, {iota});
const OpOracles::Add kBroadcastedIota({"broadcasted_iota"}, {broadcasted_iota});
const OpOracles::Add kFull({"full"}, {full});

}  // namespace
}  // namespace shardcheck::oracle
