#include <string>

#include "oracles/op_oracle.h"
#include "oracles/taps.h"

namespace shardcheck::oracle {
namespace {

Value reduce_window(const Call& call) {
  const Value& x = call.in(0);
  const auto& reducer = call.param<std::string>("reducer");
  const Fold fold = (reducer == "sum"   ? sum_fold
                     : reducer == "max" ? max_fold
                                        : min_fold)(x.dtype());
  Windows windows(reduce_window_dims(call.op, x.shape()), x.shape());
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) {
    Number total = fold.identity;
    for (const Tap& tap : windows.taps(i)) total = fold.combine(total, x.at(tap.operand));
    result.set(i, total);
  }
  return result;
}

// Each window's element of the source goes to the first of its greatest, or least, elements.
Value select_and_scatter_add(const Call& call) {
  const Value& source = call.in(0);
  const Value& x = call.in(1);
  const bool greatest = call.param<std::string>("select") == "ge";
  const Number padding = greatest ? lowest(x.dtype()) : highest(x.dtype());
  const int64_t window_size = element_count(call.param<Dims>("window_dimensions"));
  Windows windows(reduce_window_dims(call.op, x.shape()), x.shape());
  std::vector<Number> sums(x.size());
  for (int64_t i = 0; i < source.size(); ++i) {
    const std::vector<Tap>& taps = windows.taps(i);
    if (taps.empty()) continue;
    int64_t chosen = taps[0].operand;
    Number best = x.at(chosen);
    bool any_may_win = false;
    for (const Tap& tap : taps) {
      const Number rival = x.at(tap.operand);
      // With a NaN, the winner depends on the order of comparing.
      any_may_win = any_may_win || rival.is_nan() || rival.is_free();
      if (greatest ? less(best, rival) : less(rival, best)) {
        chosen = tap.operand;
        best = rival;
      }
    }
    sums[chosen] += source.at(i);
    // JAX pads with the identity, which can win a tie; XLA's own padding never does.
    any_may_win = any_may_win || (std::ssize(taps) < window_size && equal(best, padding));
    for (const Tap& tap : taps) {
      if (any_may_win || (tap.operand != chosen && too_close_to_call(x.at(tap.operand), best))) {
        sums[tap.operand].error = sums[chosen].error = kFree;
      }
    }
  }
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) result.set(i, sums[i]);
  return result;
}

const OpOracles::Add kReduceWindow({"reduce_window"}, {reduce_window});
const OpOracles::Add kSelectAndScatterAdd({"select_and_scatter_add"}, {select_and_scatter_add});

}  // namespace
}  // namespace shardcheck::oracle
