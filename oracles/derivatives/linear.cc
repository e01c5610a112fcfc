#include <limits>

#include "oracles/derivatives.h"

// Ops that are their own derivative: they run on tangents as they do on values.
namespace shardcheck::oracle {
namespace {

using Tangents = std::vector<const Value*>;

// `fixed` has a value for each operand that stays as it is, and null for those that move.
Map on_tangents(const Computed& computed, size_t result, std::vector<Held> fixed) {
  std::vector<Shaped> shapes;
  for (const Held& out : computed.out) shapes.push_back({wide_dtype(out->dtype()), out->shape()});
  return [&op = computed.op, result, fixed = std::move(fixed), shapes](const Tangents& tangents) {
    Call call{op};
    auto tangent = tangents.begin();
    for (const Held& operand : fixed) call.operands.push_back(operand ? operand.get() : *tangent++);
    for (const Shaped& shaped : shapes) call.results.push_back(&shaped);
    return std::move(compute(call)[result]);
  };
}

Derivative product(const Computed& computed, size_t result) {
  return {.map = linear(computed, result).map, .is_product = true};
}

Derivative conversion(const Computed& computed, size_t) {
  const DType wide = wide_dtype(computed.out[0]->dtype());
  return {[wide](const Tangents& tangents) { return widened(*tangents[0], wide); }};
}

// A backward pass may break a tie another way. A tiny error on each element makes ties free.
Derivative select_and_scatter_add(const Computed& computed, size_t result) {
  Value x = widened(*computed.in[1], DType::F64);
  for (int64_t i = 0; i < x.size(); ++i) {
    x.set_bound(i, x.at(i).error + std::numeric_limits<double>::min());
  }
  return {on_tangents(computed, result, {nullptr, hold(std::move(x))})};
}

const Derivatives::Add kConstant({"iota", "broadcasted_iota", "full", "eq", "lt", "argmax"}, {});
const Derivatives::Add kLinear({"neg",
                                "add",
                                "sub",
                                "select_n",
                                "broadcast_in_dim",
                                "reshape",
                                "transpose",
                                "squeeze",
                                "rev",
                                "slice",
                                "pad",
                                "concatenate",
                                "split",
                                "dynamic_slice",
                                "dynamic_update_slice",
                                "reduce_sum",
                                "cumsum",
                                "gather",
                                "scatter",
                                "scatter_add",
                                "fft",
                                "reshard",
                                "mesh_cast",
                                "sharding_constraint"},
                               {linear});
const Derivatives::Add kProduct({"mul", "dot_general", "conv_general_dilated"}, {product});
const Derivatives::Add kConversion({"convert_element_type"}, {conversion});
const Derivatives::Add kSelectAndScatterAdd({"select_and_scatter_add"}, {select_and_scatter_add});

}  // namespace

Derivative linear(const Computed& computed, size_t result) {
  std::vector<Held> positions = computed.in;
  for (Held& operand : positions) {
    if (is_inexact(operand->dtype())) operand = nullptr;
  }
  return {on_tangents(computed, result, std::move(positions))};
}

}  // namespace shardcheck::oracle
