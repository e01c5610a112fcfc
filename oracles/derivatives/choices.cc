#include <algorithm>
#include <string>

#include "oracles/derivatives.h"
#include "oracles/offsets.h"
#include "oracles/taps.h"
#include "spec/ops/dims.h"

// Ops whose results are elements of their operands, chosen by comparing.
namespace shardcheck::oracle {
namespace {

// An element that a result may be.
struct Source {
  static constexpr int kConstant = -1;

  Number key;               // what it is compared by
  int operand = kConstant;  // among those that have tangents
  int64_t index = 0;
  bool negated = false;
};

using Sources = std::vector<Source>;

Number tangent_of(const Source& source, const std::vector<const Value*>& tangents) {
  if (source.operand == Source::kConstant) return {};
  const Number tangent = tangents[source.operand]->at(source.index);
  return source.negated ? -tangent : tangent;
}

// A target may weigh tied elements in any way. That matters unless they move together, and then
// weights such as a third still round.
Number tied(Number x, const Number& other) {
  x.mass = std::max(x.mass, other.mass);
  const double rounding = x.mass * float_format(DType::F64).unit_roundoff;
  x.error = equal(x, other) ? std::max({x.error, other.error, rounding}) : kFree;
  return x;
}

// `choices` has, for each element of the result, all that it may be.
Derivative chosen_from(const Computed& computed, size_t result, std::vector<Sources> choices) {
  bool undefined = false;
  for (const Held& operand : computed.in) {
    for (int64_t i = 0; i < operand->size(); ++i) {
      undefined = undefined || operand->at(i).is_nan() || operand->is_free(i);
    }
  }
  auto map = [choices = std::move(choices),
              shape = computed.out[result]->shape()](const std::vector<const Value*>& tangents) {
    Value moved{Array(DType::F64, shape)};
    for (int64_t i = 0; i < moved.size(); ++i) {
      Number x = tangent_of(choices[i][0], tangents);
      for (size_t k = 1; k < choices[i].size(); ++k)
        x = tied(x, tangent_of(choices[i][k], tangents));
      if (x.mass + x.error != 0) moved.set(i, x);
    }
    return moved;
  };
  return {.map = std::move(map), .undefined = undefined};
}

bool is_level(const Source& a, const Source& b) {
  return equal(a.key, b.key) || too_close_to_call(a.key, b.key);
}

// The greatest or least, and those that it does not surely beat.
Sources winners(Sources sources, bool greatest) {
  const auto loses = [&](const Source& a, const Source& b) {
    return greatest ? less(a.key, b.key) : less(b.key, a.key);
  };
  std::iter_swap(sources.begin(), std::max_element(sources.begin(), sources.end(), loses));
  const auto is_beaten = [&](const Source& source) { return !is_level(source, sources[0]); };
  sources.erase(std::remove_if(sources.begin() + 1, sources.end(), is_beaten), sources.end());
  return sources;
}

Source source_at(const Computed& computed, int operand, int64_t index) {
  return {computed.in[operand]->at(index), operand, index};
}

// For each element of an elementwise op's result, that of each operand.
std::vector<Sources> aligned(const Computed& computed) {
  const Dims& shape = computed.out[0]->shape();
  std::vector<Sources> rows(computed.out[0]->size());
  for (int operand = 0; operand < std::ssize(computed.in); ++operand) {
    const Value& x = *computed.in[operand];
    const Offsets offsets = broadcast_offsets(x.shape(), shape, other_dims(x.rank(), {}));
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i].push_back(source_at(computed, operand, offsets[i]));
  }
  return rows;
}

Derivative extremum(const Computed& computed, size_t) {
  std::vector<Sources> choices = aligned(computed);
  for (Sources& sources : choices) sources = winners(sources, computed.op.name == "max");
  return chosen_from(computed, 0, std::move(choices));
}

Derivative absolute(const Computed& computed, size_t) {
  std::vector<Sources> choices = aligned(computed);
  for (Sources& sources : choices) {
    const Source x = sources[0];
    sources = winners({x, {-x.key, x.operand, x.index, true}}, true);
  }
  return chosen_from(computed, 0, std::move(choices));
}

// At a bound, JAX gives neither side the cotangent.
Derivative clamp(const Computed& computed, size_t) {
  std::vector<Sources> choices = aligned(computed);
  for (Sources& sources : choices) {
    const Source low = sources[0];
    const Source x = sources[1];
    const Source high = sources[2];
    if (is_level(low, x) || is_level(x, high) || is_level(low, high) || less(high.key, low.key)) {
      sources.emplace_back();
    } else {
      sources = {less(x.key, low.key) ? low : less(high.key, x.key) ? high : x};
    }
  }
  return chosen_from(computed, 0, std::move(choices));
}

// What fills padding, and what a reduction starts from.
Source identity(bool greatest) { return {greatest ? lowest(DType::F64) : highest(DType::F64)}; }

Derivative reduction(const Computed& computed, size_t) {
  const bool greatest = computed.op.name == "reduce_max";
  const Lines lines = lines_along(computed.in[0]->shape(), computed.op.params.get<Dims>("axes"));
  std::vector<Sources> choices(computed.out[0]->size());
  for (size_t i = 0; i < choices.size(); ++i) {
    Sources line{identity(greatest)};
    for (const int64_t step : lines.steps)
      line.push_back(source_at(computed, 0, lines.starts[i] + step));
    choices[i] = winners(std::move(line), greatest);
  }
  return chosen_from(computed, 0, std::move(choices));
}

Derivative cummax(const Computed& computed, size_t) {
  const Params& params = computed.op.params;
  Lines lines = lines_along(computed.in[0]->shape(), {params.get<int64_t>("axis")});
  if (params.get_or("reverse", false)) std::reverse(lines.steps.begin(), lines.steps.end());
  std::vector<Sources> choices(computed.out[0]->size());
  for (const int64_t start : lines.starts) {
    Sources leaders;
    for (const int64_t step : lines.steps) {
      leaders.push_back(source_at(computed, 0, start + step));
      choices[start + step] = leaders = winners(leaders, true);
    }
  }
  return chosen_from(computed, 0, std::move(choices));
}

Derivative reduce_window(const Computed& computed, size_t result) {
  const auto& reducer = computed.op.params.get<std::string>("reducer");
  if (reducer == "sum") return linear(computed, result);
  const Dims& shape = computed.in[0]->shape();
  Windows windows(reduce_window_dims(computed.op, shape), shape);
  std::vector<Sources> choices(computed.out[0]->size());
  for (size_t i = 0; i < choices.size(); ++i) {
    Sources window{identity(reducer == "max")};
    for (const Tap& tap : windows.taps(i)) window.push_back(source_at(computed, 0, tap.operand));
    choices[i] = winners(std::move(window), reducer == "max");
  }
  return chosen_from(computed, 0, std::move(choices));
}

// `order` has, for each element of the result, its place in its line of the first operand.
Derivative ordered_by(const Computed& computed, size_t result, int64_t dim, const Value& order) {
  const Value& keys = *computed.in[0];
  // Only float operands have tangents, and integer keys do not move.
  const bool keys_move = is_float(keys.dtype());
  const int operand = keys_move ? static_cast<int>(result) : 0;
  const Lines from = lines_along(keys.shape(), {dim});
  const Lines to = lines_along(order.shape(), {dim});
  std::vector<Sources> choices(order.size());
  for (size_t i = 0; i < to.starts.size(); ++i) {
    Sources line;
    for (const int64_t step : from.steps) {
      line.push_back({keys.at(from.starts[i] + step), operand, from.starts[i] + step});
    }
    for (const int64_t step : to.steps) {
      const int64_t place = to.starts[i] + step;
      const Source& chosen = line[order.array.integer(place)];
      const bool may_tie = keys_move || computed.op.params.get_or<int64_t>("num_keys", 1) > 1;
      choices[place] = {chosen};
      for (const Source& other : line) {
        const bool is_rival = order.is_free(place) || (may_tie && is_level(other, chosen));
        if (&other != &chosen && is_rival) choices[place].push_back(other);
      }
    }
  }
  return chosen_from(computed, result, std::move(choices));
}

Derivative top_k(const Computed& computed, size_t result) {
  return ordered_by(computed, result, computed.in[0]->rank() - 1, *computed.out[1]);
}

// Sorts the places along with the operands.
Derivative sort(const Computed& computed, size_t result) {
  const int64_t dim = computed.op.params.get<int64_t>("dimension");
  const Dims& shape = computed.in[0]->shape();
  Value count{Array(DType::I64, {shape[dim]})};
  for (int64_t i = 0; i < count.size(); ++i) count.array.set_integer(i, i);
  const Value places = broadcast(count, shape, {dim});
  Call call{computed.op};
  for (const Held& operand : computed.in) call.operands.push_back(operand.get());
  call.operands.push_back(&places);
  std::vector<Shaped> shapes;
  shapes.reserve(call.operands.size());
  for (const Value* operand : call.operands) {
    call.results.push_back(&shapes.emplace_back(Shaped{operand->dtype(), shape}));
  }
  return ordered_by(computed, result, dim, compute(call).back());
}

const Derivatives::Add kExtremum({"max", "min"}, {extremum});
const Derivatives::Add kAbs({"abs"}, {absolute});
const Derivatives::Add kClamp({"clamp"}, {clamp});
const Derivatives::Add kReduction({"reduce_max", "reduce_min"}, {reduction});
const Derivatives::Add kCummax({"cummax"}, {cummax});
const Derivatives::Add kReduceWindow({"reduce_window"}, {reduce_window});
const Derivatives::Add kTopK({"top_k"}, {top_k});
const Derivatives::Add kSort({"sort"}, {sort});

}  // namespace
}  // namespace shardcheck::oracle
