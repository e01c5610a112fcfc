#include "oracles/tape.h"

#include <algorithm>

#include "spec/errors.h"

namespace shardcheck::oracle {
namespace {

using Operands = std::vector<const Value*>;

// Elements of the variables times elements on the tape: a few minutes' work.
constexpr double kMostWork = 0x1p34;

Held apply(Tape* tape, std::vector<Held> in, const std::shared_ptr<const Derivative>& derivative) {
  Operands operands;
  operands.reserve(in.size());
  for (const Held& operand : in) operands.push_back(operand.get());
  Held out = hold(derivative->map(operands));
  if (tape != nullptr) tape->record({std::move(in), out, derivative});
  return out;
}

template <class Test>
bool all_elements(const Value& x, const Test& test) {
  for (int64_t i = 0; i < x.size(); ++i) {
    if (!test(x.at(i))) return false;
  }
  return true;
}

bool is_zero(const Value& x) {
  return all_elements(x, [](const Number& number) { return number.mass + number.error == 0; });
}

// Whether zero times it is surely zero.
bool is_tame(const Value& x) {
  return all_elements(x,
                      [](const Number& number) { return number.is_finite() && !number.is_free(); });
}

Value zero_tangent(const Value& x) { return {Array(wide_dtype(x.dtype()), x.shape())}; }

Value sum_elements(const Operands& in) {
  Number sum;
  for (const Value* x : in) {
    for (int64_t i = 0; i < x->size(); ++i) sum += x->at(i);
  }
  Value result{Array(DType::F64, {})};
  result.set(0, sum);
  return result;
}

Value add_up(const Operands& terms) {
  Value result{Array(terms[0]->dtype(), terms[0]->shape()), {}, {}, terms[0]->parts};
  for (int64_t i = 0; i < result.size(); ++i) {
    Number sum;
    for (const Value* term : terms) sum += term->at(i);
    result.set(i, sum);
  }
  return result;
}

Value widen(const Operands& in) { return widened(*in[0], wide_dtype(in[0]->dtype())); }

// The scalars as the elements of one array.
Held lined_up(Tape* tape, std::vector<Held> scalars, const Dims& shape) {
  return apply_linear(tape, std::move(scalars), {[shape](const Operands& in) {
                        Value result{Array(DType::F64, shape)};
                        for (size_t i = 0; i < in.size(); ++i) result.set(i, in[i]->at(0));
                        return result;
                      }});
}

FloatFormat narrower(const FloatFormat& a, const FloatFormat& b) {
  return {std::max(a.unit_roundoff, b.unit_roundoff), std::min(a.largest, b.largest),
          std::min(a.exact_up_to, b.exact_up_to), std::max(a.flushed_below, b.flushed_below),
          std::max(a.underflow, b.underflow)};
}

}  // namespace

Value widened(const Value& x, DType wide) {
  Value result{Array(wide, x.shape())};
  for (int64_t i = 0; i < x.size(); ++i) {
    Number number = x.at(i);
    if (!is_complex(wide)) number.imag = 0;
    result.set(i, number);
  }
  return result;
}

Held apply_linear(Tape* tape, std::vector<Held> in, Derivative derivative) {
  return apply(tape, std::move(in), std::make_shared<const Derivative>(std::move(derivative)));
}

Held sum_of(Tape* tape, std::vector<Held> terms) {
  return terms.size() == 1 ? terms[0] : apply_linear(tape, std::move(terms), {add_up});
}

Tape::Tape(Tape* outer, const std::vector<Held>& variables)
    : outer_(outer), variables_(variables), narrowest_(float_format(DType::F64)) {
  for (const Held& variable : variables) {
    slots_.emplace(variable.get(), slots_.size());
    account_for(*variable);
  }
}

int Tape::slot_of(const Held& value) const {
  const auto found = slots_.find(value.get());
  return found == slots_.end() ? kConstant : found->second;
}

bool Tape::follows(const Held& value) const {
  return slot_of(value) != kConstant || (outer_ != nullptr && outer_->follows(value));
}

void Tape::account_for(const Value& value) {
  narrowest_ = narrower(narrowest_, float_format(value.dtype()));
  elements_ += value.size();
}

void Tape::record(const Step& step) {
  if (outer_ != nullptr) outer_->record(step);
  Entry entry{step};
  for (const Held& operand : step.in) entry.slots.push_back(slot_of(operand));
  if (std::count(entry.slots.begin(), entry.slots.end(), kConstant) == std::ssize(step.in)) return;

  for (const Held& operand : step.in) account_for(*operand);
  account_for(*step.out);
  divides_ = divides_ || step.derivative->divides;
  undefined_ = undefined_ || step.derivative->undefined;
  for (int side = 0; side < 2 && step.derivative->is_product; ++side) {
    undefined_ = undefined_ || (entry.slots[side] != kConstant && !is_tame(*step.in[1 - side]));
  }
  slots_.emplace(step.out.get(), slots_.size());
  entries_.push_back(std::move(entry));
}

void Tape::prepare() {
  for (Entry& entry : entries_) {
    for (const Held& operand : entry.step.in) {
      entry.stand_ins.push_back(entry.step.derivative->is_product
                                    ? apply_linear(outer_, {operand}, {widen})
                                    : hold(zero_tangent(*operand)));
    }
  }
}

// A null tangent is zero.
Held Tape::tangent_of(const Entry& entry, const std::vector<Held>& tangents, Tape* recorder) {
  const auto moves = [&](int slot) { return slot != kConstant && tangents[slot] != nullptr; };
  if (std::none_of(entry.slots.begin(), entry.slots.end(), moves)) return nullptr;
  const auto& derivative = entry.step.derivative;
  std::vector<Held> in = entry.stand_ins;
  std::vector<Held> products;
  for (size_t i = 0; i < in.size(); ++i) {
    if (!moves(entry.slots[i])) continue;
    in[i] = tangents[entry.slots[i]];
    if (!derivative->is_product) continue;
    products.push_back(apply(recorder, std::exchange(in, entry.stand_ins), derivative));
  }
  return derivative->is_product ? sum_of(recorder, std::move(products))
                                : apply(recorder, std::move(in), derivative);
}

Held Tape::change_in(int slot, size_t variable, int64_t element) const {
  std::vector<Held> tangents(variables_.size());
  tangents.reserve(slots_.size());
  Value seed = zero_tangent(*variables_[variable]);
  seed.array.set_real(element, 1);
  tangents[variable] = hold(std::move(seed));
  for (const Entry& entry : entries_) {
    Held tangent = tangent_of(entry, tangents, outer_);
    // A tangent of zero may still move with an outer variable.
    const bool vanishes = tangent && is_zero(*tangent) && !(outer_ && outer_->follows(tangent));
    tangents.push_back(vanishes ? nullptr : std::move(tangent));
  }
  return slot != kConstant && tangents[slot] ? tangents[slot] : hold({Array(DType::F64, {})});
}

// Moves every element on the tape at once. No tangent or cotangent is larger than the result.
double Tape::peak() const {
  std::vector<Held> tangents;
  double peak = 0;
  const auto add_moved = [&](const Value& tangent) {
    Value moved = zero_tangent(tangent);
    for (int64_t i = 0; i < moved.size(); ++i) {
      const double mass = tangent.at(i).mass + 1;
      moved.array.set_real(i, mass);
      peak = std::max(peak, mass);
    }
    tangents.push_back(hold(std::move(moved)));
  };
  for (const Held& variable : variables_) add_moved(zero_tangent(*variable));
  for (const Entry& entry : entries_) add_moved(*tangent_of(entry, tangents, nullptr));
  return peak;
}

// On its way back through a step, a path is rounded at most once for each element that the step
// writes or reads, and a Fourier transform a few times more. A cotangent is a sum of parts of
// paths, so if these are integers, it is exact when the whole gradient is.
Value Tape::rounded(const Value& gradient, DType dtype, double peak, int64_t parts) const {
  constexpr double kRoundingsAnElement = 4;
  const double roundings = kRoundingsAnElement * static_cast<double>(elements_);
  const double relative = std::expm1(roundings * narrowest_.unit_roundoff);
  Value result{Array(dtype, gradient.shape()), {}, {}, parts};
  for (int64_t i = 0; i < result.size(); ++i) {
    Number x = gradient.at(i);
    const bool exact = x.error == 0 && x.mass <= (divides_ ? 0 : narrowest_.exact_up_to);
    if (!exact) {
      x.error += relative * (x.mass + x.error) + roundings * narrowest_.underflow * peak;
      x.roundings = 1;
    }
    if (undefined_ || peak > narrowest_.largest) x.error = kFree;
    result.set(i, x);
  }
  return result;
}

std::vector<Held> Tape::gradients(const std::vector<Held>& results, int64_t parts) {
  const int sum = slot_of(apply_linear(this, results, {sum_elements}));
  int64_t passes = 0;
  for (const Held& variable : variables_) passes += variable->size();
  if (static_cast<double>(passes) * static_cast<double>(elements_) > kMostWork) {
    bad_input("a gradient of {} elements through {} is too large to check; make the arrays smaller",
              passes, elements_);
  }
  prepare();
  const double largest = peak();
  std::vector<Held> gradients;
  for (size_t i = 0; i < variables_.size(); ++i) {
    const Value& variable = *variables_[i];
    std::vector<Held> changes(variable.size());
    for (int64_t k = 0; k < variable.size(); ++k) changes[k] = change_in(sum, i, k);
    const Held wide = lined_up(outer_, std::move(changes), variable.shape());
    gradients.push_back(hold(rounded(*wide, variable.dtype(), largest, parts)));
    if (outer_ == nullptr) continue;
    outer_->record(
        {{wide}, gradients.back(), std::make_shared<const Derivative>(Derivative{widen})});
  }
  // An outer backward pass goes through this one.
  for (Tape* tape = outer_; tape != nullptr; tape = tape->outer_) {
    tape->narrowest_ = narrower(tape->narrowest_, narrowest_);
    tape->elements_ += 2 * elements_;
    tape->divides_ = tape->divides_ || divides_;
    tape->undefined_ = tape->undefined_ || undefined_ || largest > narrowest_.largest;
  }
  return gradients;
}

}  // namespace shardcheck::oracle
