#include "generators/values.h"

#include <cmath>
#include <cstring>
#include <limits>

#include "generators/op_generator.h"

namespace shardcheck {
namespace gen {
namespace {

// Larger arrays repeat this many different values, in no pattern.
constexpr int64_t kMaxDistinct = 1 << 15;

double largest_exact(DType dtype) {
  if (dtype == DType::Bool) return 1;
  if (!is_integer(dtype)) return std::ldexp(1, significand_bits(dtype));
  return std::ldexp(1, 8 * byte_width(dtype) - (is_signed(dtype) ? 1 : 0)) - 1;
}

// The least magnitude that gives every element a nonzero value of its own.
int64_t distinct_magnitude(const ArrayType& type) {
  const int64_t count = std::min(element_count(type.shape), kMaxDistinct);
  const int64_t wanted = std::max<int64_t>(is_unsigned(type.dtype) ? count : (count + 1) / 2, 9);
  return static_cast<int64_t>(std::min<double>(wanted, largest_exact(type.dtype)));
}

// Sizes the inputs so that no result outgrows the integers that its dtype holds exactly.
class Magnitudes {
 public:
  explicit Magnitudes(const Graph& graph) : graph_(graph), of_(graph.values().size()) {
    for (const Value& value : graph.values()) {
      if (value.is_input) at(value) = distinct_magnitude(*value.type);
    }
    growths_.reserve(graph.sites().size());
    for (const Site& site : graph.sites()) {
      const auto growth = site.generator->growth;
      growths_.push_back(growth != nullptr ? growth(site) : Growth{});
    }
    for (size_t site = 0; site < growths_.size(); ++site) {
      // Smaller inputs make smaller results, so earlier ops that were exact stay so.
      while (!propagate(site) && halve_sources(site)) {
        for (size_t earlier = 0; earlier < site; ++earlier) propagate(earlier);
      }
    }
  }

  int64_t of(const Value& input) { return static_cast<int64_t>(at(input)); }

 private:
  double& at(const Value& value) { return of_[graph_.position(value.whole())]; }

  // Returns whether the results stay exact.
  bool propagate(size_t position) {
    const Site& site = graph_.sites()[position];
    const Growth& growth = growths_[position];
    double combined = growth.of == Growth::Of::Product ? 1 : 0;
    bool all_integers = true;
    const auto sources = site.returned.empty() ? site.operands : site.returned;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (site.is_index(i)) continue;
      const ArrayType& type = *sources[i]->type;
      // Summands are larger than their sum, and a complex product has two terms.
      const double slack = !type.spec.unreduced.empty() || is_complex(type.dtype) ? 2 : 1;
      const double magnitude = at(*sources[i]) * slack;
      if (growth.of == Growth::Of::Largest) combined = std::max(combined, magnitude);
      if (growth.of == Growth::Of::Sum) combined += magnitude;
      if (growth.of == Growth::Of::Product) combined *= magnitude;
      all_integers = all_integers && is_integer(type.dtype);
    }
    const double magnitude = combined * growth.terms + growth.constant;
    bool exact = true;
    for (const Value* result : site.results) {
      const DType dtype = result->type->dtype;
      const double largest = largest_exact(dtype);
      // Integers wrap, which is exact in any order.
      const bool wraps = dtype == DType::Bool || (is_integer(dtype) && all_integers);
      exact = exact && (wraps || magnitude <= largest);
      at(*result) = std::min(magnitude, largest);
    }
    return exact;
  }

  // Halves the largest of the inputs that an op depends on. Returns whether one could be.
  bool halve_sources(size_t position) {
    std::vector<bool> feeds(of_.size());
    feeds[graph_.position(graph_.sites()[position].out())] = true;
    for (size_t i = position + 1; i-- > 0;) {
      const Site& site = graph_.sites()[i];
      for (const Value* result : site.results) {
        if (!feeds[graph_.position(*result)]) continue;
        for (const auto sources : {site.operands, site.returned}) {
          for (const Value* source : sources) feeds[graph_.position(source->whole())] = true;
        }
      }
    }
    const auto is_source = [&](size_t i) { return feeds[i] && graph_.values()[i].is_input; };
    double largest = 0;
    for (size_t i = 0; i < of_.size(); ++i) largest = std::max(largest, is_source(i) ? of_[i] : 0);
    for (size_t i = 0; i < of_.size() && largest > 1; ++i) {
      if (is_source(i)) of_[i] = std::min(of_[i], std::floor(largest / 2));
    }
    return largest > 1;
  }

  const Graph& graph_;
  std::vector<double> of_;
  std::vector<Growth> growths_;
};

// Nonzero integers up to the magnitude, each used once before any is used again.
void fill_integers(Random& random, int64_t magnitude, Array& array) {
  const DType dtype = array.dtype();
  if (dtype == DType::Bool) {
    for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, random.below(2));
    return;
  }
  Dims deck;
  deck.reserve(2 * magnitude + 1);
  for (int64_t value = 1; value <= magnitude; ++value) {
    deck.push_back(value);
    if (!is_unsigned(dtype)) deck.push_back(-value);
  }
  // Zero could hide a lost element, but is better than no variety.
  if (magnitude < 4) deck.push_back(0);
  size_t dealt = 0;
  for (int64_t i = 0; i < array.size(); ++i, ++dealt) {
    if (dealt == deck.size()) dealt = 0;
    std::swap(deck[dealt], deck[dealt + random.below(deck.size() - dealt)]);
    if (is_complex(dtype)) {
      array.set_real(i, deck[dealt], random.pick(deck));
    } else {
      array.set_integer(i, deck[dealt]);
    }
  }
}

double draw_real(Random& random, int special_percent) {
  using Limits = std::numeric_limits<double>;
  if (special_percent > 0 && random.percent(special_percent)) {
    return random.pick({Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 0.0, -0.0});
  }
  const auto fraction = static_cast<double>(static_cast<int64_t>(random.bits()));
  return std::ldexp(fraction, static_cast<int>(random.between(-2, 4)) - 63);
}

void fill_reals(Random& random, int special_percent, Array& array) {
  const bool complex = is_complex(array.dtype());
  for (int64_t i = 0; i < array.size(); ++i) {
    const double real = draw_real(random, complex ? 0 : special_percent);
    array.set_real(i, real, complex ? draw_real(random, 0) : 0);
  }
}

template <size_t kWidth>
void scatter_samples(uint64_t state, const std::byte* samples, std::span<std::byte> bytes) {
  for (size_t offset = 0; offset < bytes.size(); offset += kWidth) {
    // Knuth's 64-bit congruential generator, whose high bits are good enough and nearly free.
    state = state * 6364136223846793005U + 1442695040888963407U;
    std::memcpy(&bytes[offset], samples + (state >> 40) % kMaxDistinct * kWidth, kWidth);
  }
}

// An array of any size, made of the kMaxDistinct elements of `samples`.
Array sampled(Random& random, const Array& samples, const Dims& shape) {
  Array array(samples.dtype(), shape);
  const int64_t width = byte_width(array.dtype());
  const auto scatter = width == 1   ? scatter_samples<1>
                       : width == 2 ? scatter_samples<2>
                       : width == 4 ? scatter_samples<4>
                       : width == 8 ? scatter_samples<8>
                                    : scatter_samples<16>;
  scatter(random.bits(), samples.bytes().data(), array.mutable_bytes());
  return array;
}

struct DataStyle {
  bool reals = false;
  int special_percent = 0;  // of the reals: infinities, NaN and zeros
};

Array draw_data(Random& random, const ArrayType& type, DataStyle style, int64_t magnitude) {
  const bool large = element_count(type.shape) > kMaxDistinct;
  Array array(type.dtype, large ? Dims{kMaxDistinct} : type.shape);
  if (style.reals && (is_float(type.dtype) || is_complex(type.dtype))) {
    fill_reals(random, style.special_percent, array);
  } else {
    fill_integers(random, magnitude, array);
  }
  return large ? sampled(random, array, type.shape) : array;
}

void draw_indices(Random& random, const Graph& graph, ByName<Array>& values) {
  for (const Site& site : graph.sites()) {
    for (size_t i = 0; i < site.operands.size(); ++i) {
      const Value& input = site.in(i).whole();
      if (!site.is_index(i) || !input.is_input || values.contains(input.name)) continue;
      // A body may see one example, step or shard of the input at a time.
      Array indices(input.type->dtype, input.shape());
      Array part(input.type->dtype, site.in(i).shape());
      for (size_t filled = 0; filled < indices.bytes().size(); filled += part.bytes().size()) {
        site.generator->indices.draw(random, site, i, part);
        std::copy(part.bytes().begin(), part.bytes().end(), &indices.mutable_bytes()[filled]);
      }
      values.emplace(input.name, std::move(indices));
    }
  }
}

}  // namespace

void draw_values(Random& random, const Graph& graph, DataMode mode, ByName<Array>& values) {
  draw_indices(random, graph, values);
  DataStyle style;
  style.reals = mode == DataMode::Floats || (mode == DataMode::Mixed && random.percent(12));
  // A gradient is unspecified at a tie, and wherever it may meet a NaN.
  const bool has_grad = std::any_of(graph.sites().begin(), graph.sites().end(),
                                    [](const Site& site) { return site.op->name == "grad"; });
  // A few leave most sums finite. Many meet each other, as two NaN in an argmax or 0 and -0 in a
  // sort.
  if (style.reals && !has_grad && random.percent(35))
    style.special_percent = random.percent(70) ? 4 : 50;
  // Equal elements test comparisons, and the order in which sort and argmax take equals.
  const bool ties = mode == DataMode::Mixed && !has_grad && random.percent(8);
  Magnitudes magnitudes(graph);
  for (const Value& value : graph.values()) {
    if (!value.is_input || values.contains(value.name)) continue;
    const int64_t magnitude = std::min<int64_t>(magnitudes.of(value), ties ? 3 : INT64_MAX);
    values.emplace(value.name, draw_data(random, *value.type, style, magnitude));
  }
}

void draw_values(Random& random, DataMode mode, Case& c) {
  const std::vector<Input> inputs = case_inputs(c);
  const auto has_values = [&](const Input& input) { return c.values.contains(input.name); };
  if (std::all_of(inputs.begin(), inputs.end(), has_values)) return;
  const ByName<ArrayType> types = completed_types(c, {});
  draw_values(random, Graph(program_mesh(c), inputs, case_program(c), types, c.values), mode,
              c.values);
}

}  // namespace gen

void draw_missing_values(Case& c, uint64_t seed, DataMode mode) {
  // No block of a run has this stream.
  gen::Random random(seed, UINT64_MAX);
  gen::draw_values(random, mode, c);
}

}  // namespace shardcheck
