#include "generators/shrink/shrinker.h"

// Steps for parameters, dtypes and values.
namespace shardcheck::gen {
namespace {

// Numbers nearer 0, nearest first.
Dims nearer_zero(int64_t number) {
  const int64_t sign = number < 0 ? -1 : 1;
  Dims others{0, 1, sign, 2 * sign, number % (int64_t{1} << 16), number / 2};
  for (const int64_t amount : amounts_to_remove(number)) others.push_back(number - sign * amount);
  Dims numbers;
  for (const int64_t other : others) {
    const bool is_nearer = number < 0 ? other > number : other >= 0 && other < number;
    if (is_nearer && !contains(numbers, other)) numbers.push_back(other);
  }
  return numbers;
}

bool offer_op(Shrinker& shrinker, size_t position, Op op) {
  if (op == *shrinker.graph().sites()[position].op) return false;
  Case c = shrinker.current();
  *all_ops(c)[position] = std::move(op);
  return offer_resized(shrinker, c, Resizing(shrinker.graph()));
}

// All at once, then number by number.
std::vector<Param> simpler_values(Param param, const ParamSchema& schema) {
  std::vector<Param> values;
  if (!schema.choices.empty()) values.emplace_back(std::string(schema.choices.front()));
  if (std::holds_alternative<bool>(param)) values.emplace_back(false);
  for (const int64_t plainest : {0, 1}) {
    Param all = param;
    for (int64_t* number : numbers_in(all)) *number = plainest;
    values.push_back(std::move(all));
  }
  for (int64_t* number : numbers_in(param)) {
    const int64_t before = *number;
    for (const int64_t nearer : nearer_zero(before)) {
      *number = nearer;
      values.push_back(param);
    }
    *number = before;
  }
  return values;
}

std::vector<Op> simpler_ops(const Site& site) {
  std::vector<Op> ops;
  if (site.generator->simpler != nullptr) ops = site.generator->simpler(site);
  const std::vector<ParamSchema>& schemas = OpSchemas::get(site.op->name).params;
  for (const ParamSchema& schema : schemas) {
    if (schema.optional) ops.emplace_back(*site.op).params.erase(schema.name);
  }
  for (const ParamSchema& schema : schemas) {
    const Param* param = site.params().find(schema.name);
    if (param == nullptr || !contains(site.generator->tunable, schema.name)) continue;
    for (Param& value : simpler_values(*param, schema))
      ops.emplace_back(*site.op).params.set(schema.name, std::move(value));
  }
  return ops;
}

Array converted(const Array& array, DType dtype, bool positions) {
  Array result(dtype, array.shape());
  const bool from_reals = is_float(array.dtype()) || is_complex(array.dtype());
  for (int64_t i = 0; i < array.size(); ++i) {
    if (from_reals) {
      result.set_real(i, array.real(i));
    } else {
      const int64_t value = array.integer(i);
      result.set_integer(i, positions ? std::clamp<int64_t>(value, INT32_MIN, INT32_MAX) : value);
    }
  }
  return result;
}

// Changes either the inputs that hold positions or those that hold data.
Case with_dtype(const Shrinker& shrinker, DType from, DType to, bool positions) {
  Case c = shrinker.current();
  for (const ArrayPart& part : array_parts(c)) {
    const Value& input = shrinker.graph().value(part.name);
    if (*part.dtype != from || holds_positions(shrinker.graph(), input) != positions) continue;
    *part.dtype = to;
    if (input.data != nullptr) c.values[part.name] = converted(*input.data, to, positions);
  }
  for (Op* op : all_ops(c)) {
    Params& params = op->params;
    for (const char* name : {"dtype", "new_dtype", "index_dtype"}) {
      const bool is_index = std::string_view(name) == "index_dtype";
      if (is_index == positions && params.get_or(name, to) == from) params.set(name, to);
    }
  }
  return c;
}

bool offer_values(Shrinker& shrinker, const Value& input, Array values) {
  Case c = shrinker.current();
  c.values[std::string(input.name)] = std::move(values);
  return shrinker.offer(std::move(c));
}

// Makes all of an input plain, then a half, a quarter and so on.
bool offer_plainer_stretches(Shrinker& shrinker, const Value& input) {
  const Array plainest = plainest_values(shrinker.graph(), input);
  if (plainest == *input.data) return false;
  const int64_t width = byte_width(plainest.dtype());
  for (int64_t pieces = 1; pieces <= 16 && pieces < 2 * plainest.size(); pieces *= 2) {
    for (int64_t piece = 0; piece < pieces; ++piece) {
      const int64_t begin = plainest.size() * piece / pieces * width;
      const int64_t end = plainest.size() * (piece + 1) / pieces * width;
      Array values = *input.data;
      std::copy_n(plainest.bytes().begin() + begin, end - begin,
                  values.mutable_bytes().begin() + begin);
      if (offer_values(shrinker, input, std::move(values))) return true;
    }
  }
  return false;
}

std::vector<const Value*> inputs_with_values(const Graph& graph, bool positions) {
  std::vector<const Value*> inputs;
  for (const Value& value : graph.values()) {
    if (value.data != nullptr && holds_positions(graph, value) == positions)
      inputs.push_back(&value);
  }
  return inputs;
}

}  // namespace

bool offer_simpler_params(Shrinker& shrinker) {
  for (size_t i = 0; i < shrinker.graph().sites().size(); ++i) {
    for (Op& op : simpler_ops(shrinker.graph().sites()[i])) {
      if (offer_op(shrinker, i, std::move(op))) return true;
    }
  }
  return false;
}

bool offer_simpler_dtypes(Shrinker& shrinker) {
  std::vector<DType> dtypes;
  for (const Value& value : shrinker.graph().values()) {
    if (value.type->dtype != DType::F32 && !contains(dtypes, value.type->dtype))
      dtypes.push_back(value.type->dtype);
  }
  for (const DType from : dtypes) {
    if (shrinker.offer(with_dtype(shrinker, from, DType::F32, false))) return true;
    for (const bool positions : {false, true}) {
      if (is_integer(from) && shrinker.offer(with_dtype(shrinker, from, DType::I32, positions)))
        return true;
    }
  }
  return false;
}

bool offer_simpler_positions(Shrinker& shrinker) {
  constexpr int64_t kMostToTrySingly = 16;
  for (const Value* input : inputs_with_values(shrinker.graph(), true)) {
    if (offer_plainer_stretches(shrinker, *input)) return true;
    for (int64_t i = 0; i < std::min(input->data->size(), kMostToTrySingly); ++i) {
      for (const int64_t nearer : nearer_zero(input->data->integer(i))) {
        Array values = *input->data;
        values.set_integer(i, nearer);
        if (offer_values(shrinker, *input, std::move(values))) return true;
      }
    }
  }
  return false;
}

bool offer_simpler_data(Shrinker& shrinker) {
  const std::vector<const Value*> inputs = inputs_with_values(shrinker.graph(), false);
  Case c = shrinker.current();
  for (const Value* input : inputs)
    c.values[std::string(input->name)] = plainest_values(shrinker.graph(), *input);
  if (shrinker.offer(std::move(c))) return true;
  return std::any_of(inputs.begin(), inputs.end(),
                     [&](const Value* input) { return offer_plainer_stretches(shrinker, *input); });
}

}  // namespace shardcheck::gen
