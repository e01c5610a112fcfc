#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "oracles/rounding.h"
#include "oracles/value.h"

// Gradients by forward mode: a body is run once, and then a change in each element of a variable is
// followed through its steps. Nothing is transposed, so no logic is shared with a backward pass.
namespace shardcheck::oracle {

// A tape knows a value by its address.
using Held = std::shared_ptr<const Value>;
inline Held hold(Value value) { return std::make_shared<const Value>(std::move(value)); }

// Tangents are f64 or c128. The mass of one is the sum of the magnitudes of all its paths, which a
// backward pass adds up in another order.
inline DType wide_dtype(DType dtype) { return is_complex(dtype) ? DType::C128 : DType::F64; }

// The same numbers in f64 or c128. In f64 they lose their imaginary parts.
Value widened(const Value& x, DType wide);

using Map = std::function<Value(const std::vector<const Value*>& in)>;

// How a result moves with its operands.
struct Derivative {
  // Takes tangents. It is linear in them all, or for a product in each of two alone.
  Map map;
  bool is_product = false;
  bool divides = false;    // a backward pass does, so it is not exact on integers
  bool undefined = false;  // a backward pass may make NaN here, even of a cotangent of zero
};

struct Step {
  std::vector<Held> in;
  Held out;
  std::shared_ptr<const Derivative> derivative;
};

// The steps that depend on the variables of one grad. Following a change takes steps of the same
// kinds, which go on the tape of an outer grad, so grads nest.
class Tape {
 public:
  Tape(Tape* outer, const std::vector<Held>& variables);

  // Whether the value depends on the variables of this grad or of an outer one.
  bool follows(const Held& value) const;
  void record(const Step& step);

  // Of the sum of all the results, for each variable. Targets hold it as up to `parts` partial
  // sums.
  std::vector<Held> gradients(const std::vector<Held>& results, int64_t parts);

 private:
  static constexpr int kConstant = -1;

  struct Entry {
    Step step;
    std::vector<int> slots;  // of the operands' tangents
    // For each operand, a tangent of zeros; or for a product, the operand itself widened.
    std::vector<Held> stand_ins;
  };

  int slot_of(const Held& value) const;
  void account_for(const Value& value);
  void prepare();
  static Held tangent_of(const Entry& entry, const std::vector<Held>& tangents, Tape* recorder);
  Held change_in(int slot, size_t variable, int64_t element) const;
  double peak() const;
  Value rounded(const Value& gradient, DType dtype, double peak, int64_t parts) const;

  Tape* outer_;
  std::vector<Held> variables_;
  std::vector<Entry> entries_;
  std::unordered_map<const Value*, int> slots_;  // the variables, then each entry's result

  // What a backward pass through these steps can lose.
  FloatFormat narrowest_;
  int64_t elements_ = 0;
  bool divides_ = false;
  bool undefined_ = false;
};

// Computes a linear map that takes values and tangents alike, and records it. `tape` may be null.
Held apply_linear(Tape* tape, std::vector<Held> in, Derivative derivative);

// Element by element.
Held sum_of(Tape* tape, std::vector<Held> terms);

}  // namespace shardcheck::oracle
