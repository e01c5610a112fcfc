#include "engine/lower/backward.h"

#include <algorithm>
#include <numeric>

namespace shardcheck::lower {
namespace {

// The values that can change with the variables.
std::vector<bool> active_values(const Trace& trace, size_t first_step, const Vars& variables) {
  std::vector<bool> active(trace.var_count());
  const auto activate = [&](Var x) {
    const bool is_inexact = is_float(trace.dtype(x)) || is_complex(trace.dtype(x));
    active[x] = is_inexact && element_count(trace.shape(x)) > 0;
  };
  std::for_each(variables.begin(), variables.end(), activate);
  for (size_t index = first_step; index < trace.steps().size(); ++index) {
    const Step& step = trace.steps()[index];
    if (std::any_of(step.in.begin(), step.in.end(), [&](Var x) { return active[x]; })) {
      std::for_each(step.out.begin(), step.out.end(), activate);
    }
  }
  return active;
}

// For each value, the one whose type its cotangent takes. That is itself, unless it was only moved
// for one use: the gradient of a gathered weight is reduce-scattered, and never whole.
Vars homes_of(const Trace& trace, size_t first_step) {
  const auto first = trace.steps().begin() + first_step;
  std::vector<int> reads(trace.var_count());
  for (auto step = first; step != trace.steps().end(); ++step) {
    for (const Var x : step->in) ++reads[x];
  }
  Vars homes(trace.var_count());
  std::iota(homes.begin(), homes.end(), 0);
  for (auto step = first; step != trace.steps().end(); ++step) {
    const bool moves = step->op.name == "reshard" || step->op.name == "mesh_cast";
    if (moves && reads[step->out[0]] == 1) homes[step->out[0]] = homes[step->in[0]];
  }
  return homes;
}

// A cotangent lies as its value does, with unreduced and reduced axes changing places.
class Cotangents {
 public:
  Cotangents(Trace& trace, size_t first_step)
      : trace_(trace), homes_(homes_of(trace, first_step)), known_(trace.var_count(), kNoVar) {}

  bool has(Var x) const { return known_[x] != kNoVar; }

  void add(Var x, Var term) {
    SHARDCHECK_ASSERT(trace_.shape(term) == trace_.shape(x));
    term = place(x, term);
    known_[x] = has(x) ? place(x, trace_.emit("add", {known_[x], term})) : term;
  }

  Vars of(const Vars& values) {
    Vars found;
    for (const Var x : values) found.push_back(has(x) ? known_[x] : trace_.zeros_like(x));
    return found;
  }

 private:
  Var place(Var x, Var cotangent) {
    const ArrayType& type = trace_.type(homes_[x]);
    return trace_.pin(cotangent, {type.spec.dims, type.spec.reduced, type.spec.unreduced},
                      type.mesh);
  }

  Trace& trace_;
  Vars homes_;
  Vars known_;
};

}  // namespace

Vars gradients(Trace& trace, size_t first_step, const Vars& variables, Var result) {
  const std::vector<bool> active = active_values(trace, first_step, variables);
  const size_t end_step = trace.steps().size();
  Cotangents cotangents(trace, first_step);
  if (active[result])
    cotangents.add(result, trace.full(trace.dtype(result), trace.shape(result), 1));
  for (size_t index = end_step; index-- > first_step;) {
    const Step& step = trace.steps()[index];
    if (std::none_of(step.out.begin(), step.out.end(), [&](Var x) { return cotangents.has(x); })) {
      continue;
    }
    const Backward back{trace, step, cotangents.of(step.out)};
    for (size_t i = 0; i < step.in.size(); ++i) {
      if (!active[step.in[i]]) continue;
      const Var term = OpTransposes::get(step.op.name).transpose(back, i);
      if (term != kNoVar) cotangents.add(step.in[i], term);
    }
  }
  return cotangents.of(variables);
}

}  // namespace shardcheck::lower
