#include <algorithm>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"

namespace shardcheck::oracle {
namespace {

template <Fold (*kFold)(DType)>
Value reduce(const Call& call) {
  const Value& x = call.in(0);
  const Fold fold = kFold(x.dtype());
  const Lines lines = lines_along(x.shape(), call.param<Dims>("axes"));
  Value result = call.blank();
  for (int64_t i = 0; i < result.size(); ++i) {
    Number total = fold.identity;
    for (const int64_t step : lines.steps)
      total = fold.combine(total, x.at(lines.starts[i] + step));
    result.set(i, total);
  }
  return result;
}

template <Fold (*kFold)(DType)>
Value cumulative(const Call& call) {
  const Value& x = call.in(0);
  const Fold fold = kFold(x.dtype());
  Lines lines = lines_along(x.shape(), {call.param<int64_t>("axis")});
  if (call.op.params.get_or("reverse", false)) std::reverse(lines.steps.begin(), lines.steps.end());
  Value result = call.blank();
  for (const int64_t start : lines.starts) {
    Number total = fold.identity;
    for (const int64_t step : lines.steps) {
      total = fold.combine(total, x.at(start + step));
      result.set(start + step, total);
    }
  }
  return result;
}

// The first NaN wins, and failing that the first of the greatest.
Value argmax(const Call& call) {
  const Value& x = call.in(0);
  const Lines lines = lines_along(x.shape(), {call.param<int64_t>("axis")});
  Value result = call.blank();
  std::vector<Number> line(lines.steps.size());
  for (int64_t i = 0; i < result.size(); ++i) {
    size_t best = 0;
    for (size_t k = 0; k < line.size(); ++k) {
      line[k] = x.at(lines.starts[i] + lines.steps[k]);
      if (less(line[best], line[k]) || (line[k].is_nan() && !line[best].is_nan())) best = k;
    }
    result.array.set_integer(i, best);
    for (size_t k = 0; k < line.size(); ++k) {
      if (k != best && too_close_to_call(line[k], line[best])) result.set_bound(i, kFree);
    }
  }
  return result;
}

const OpOracles::Add kReduceSum({"reduce_sum"}, {reduce<sum_fold>});
const OpOracles::Add kReduceMax({"reduce_max"}, {reduce<max_fold>});
const OpOracles::Add kReduceMin({"reduce_min"}, {reduce<min_fold>});
const OpOracles::Add kCumsum({"cumsum"}, {cumulative<sum_fold>});
const OpOracles::Add kCummax({"cummax"}, {cumulative<max_fold>});
const OpOracles::Add kArgmax({"argmax"}, {argmax});

}  // namespace
}  // namespace shardcheck::oracle
