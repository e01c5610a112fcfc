#include <algorithm>
#include <numeric>
#include <span>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"

namespace shardcheck::oracle {
namespace {

using Line = std::vector<Number>;

Line read_line(const Value& x, int64_t start, const Offsets& steps) {
  Line line(steps.size());
  for (size_t k = 0; k < steps.size(); ++k) line[k] = x.at(start + steps[k]);
  return line;
}

// JAX's order: NaN last, and -0 level with 0.
bool sorts_before(const Number& x, const Number& y) {
  return less(x, y) || (y.is_nan() && !x.is_nan());
}

// Where each sorted element comes from. Equals keep their order.
template <class Before>
Dims stable_order(size_t count, const Before& before) {
  Dims order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), before);
  return order;
}

// Cuts sorted keys into the shortest runs that no error can carry a key out of.
//   1 +-0.1, 2 +-0.6, 3 +-0.6, 5: [0,1) [1,3) [3,4)
std::vector<Range> runs_of(const Line& keys, const Dims& order) {
  const int64_t count = std::ssize(order);
  if (std::any_of(keys.begin(), keys.end(), [](const Number& key) { return key.is_free(); })) {
    return {{0, count}};
  }
  const auto reach = [&](int64_t place, double direction) {
    const Number& key = keys[order[place]];
    return key.is_nan() ? highest(DType::F64).real : key.real + direction * key.error;
  };
  std::vector<double> lowest_from(count);
  for (int64_t place = count - 1; place >= 0; --place) {
    lowest_from[place] = reach(place, -1);
    if (place + 1 < count)
      lowest_from[place] = std::min(lowest_from[place], lowest_from[place + 1]);
  }
  std::vector<Range> runs;
  double highest_yet = reach(0, 1);
  for (int64_t place = 0; place < count; ++place) {
    if (place == 0 || highest_yet < lowest_from[place]) runs.push_back({place, place});
    ++runs.back().end;
    highest_yet = std::max(highest_yet, reach(place, 1));
  }
  return runs;
}

// Sorting moves no place in a run further than this from our value for it.
double largest_error(const Line& line, const Dims& order, Range run) {
  double error = 0;
  for (int64_t place = run.begin; place < run.end; ++place) {
    error = std::max(error, line[order[place]].error);
  }
  return error;
}

Number with_error(Number x, double error) {
  x.error = std::max(x.error, error);
  return x;
}

void sort_line(const Call& call, int64_t start, const Offsets& steps, std::vector<Value>& results) {
  const int64_t key_count = call.param<int64_t>("num_keys");
  std::vector<Line> lines;
  for (const Value* operand : call.operands) lines.push_back(read_line(*operand, start, steps));
  const Dims order = stable_order(steps.size(), [&](int64_t a, int64_t b) {
    for (const Line& keys : std::span(lines).first(key_count)) {
      if (sorts_before(keys[a], keys[b])) return true;
      if (sorts_before(keys[b], keys[a])) return false;
    }
    return false;
  });
  for (const Range run : runs_of(lines[0], order)) {
    bool shuffled = false;  // by the errors of an earlier key
    for (int64_t i = 0; i < std::ssize(lines); ++i) {
      const double key_error = i < key_count ? largest_error(lines[i], order, run) : 0;
      for (int64_t place = run.begin; place < run.end; ++place) {
        results[i].set(start + steps[place],
                       with_error(lines[i][order[place]], shuffled ? kFree : key_error));
      }
      shuffled = shuffled || (key_error > 0 && run.size() > 1);
    }
  }
}

std::vector<Value> sort(const Call& call) {
  std::vector<Value> results;
  for (size_t i = 0; i < call.results.size(); ++i) results.push_back(call.blank(i));
  const Lines lines = lines_along(call.shape(), {call.param<int64_t>("dimension")});
  for (const int64_t start : lines.starts) sort_line(call, start, lines.steps, results);
  return results;
}

// XLA's top_k goes by the sign bit of NaN and of zero, which arithmetic does not fix. So a NaN may
// come first or last, and zeros in any order.
void top_of_line(Line line, bool floats, int64_t first, Value& values, Value& indices) {
  for (Number& key : line) {
    if (key.is_nan()) key.error = kFree;
  }
  Dims order = stable_order(line.size(),
                            [&](int64_t a, int64_t b) { return sorts_before(line[b], line[a]); });
  std::reverse(order.begin(), order.end());
  const int64_t k = values.shape().back();
  for (const Range run : runs_of(line, order)) {
    const double error = largest_error(line, order, run);
    const bool zeros = floats && line[order[run.begin]].real == 0;
    for (int64_t place = run.begin; place < run.end; ++place) {
      const int64_t rank = std::ssize(line) - 1 - place;
      if (rank >= k) continue;
      values.set(first + rank, with_error(line[order[place]], error));
      indices.array.set_integer(first + rank, order[place]);
      if (run.size() > 1 && (error > 0 || zeros)) indices.set_bound(first + rank, kFree);
    }
  }
}

std::vector<Value> top_k(const Call& call) {
  const Value& x = call.in(0);
  std::vector<Value> results;
  for (const size_t i : {0, 1}) results.push_back(call.blank(i));
  const Lines lines = lines_along(x.shape(), {x.rank() - 1});
  for (int64_t i = 0; i < std::ssize(lines.starts); ++i) {
    top_of_line(read_line(x, lines.starts[i], lines.steps), is_float(x.dtype()),
                i * call.shape().back(), results[0], results[1]);
  }
  return results;
}

const OpOracles::Add kSort({"sort"}, {.several = sort});
const OpOracles::Add kTopK({"top_k"}, {.several = top_k});

}  // namespace
}  // namespace shardcheck::oracle
