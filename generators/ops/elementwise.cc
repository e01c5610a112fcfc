#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

template <DTypes kDTypes>
void draw_unary(Draft& draft) {
  draft.add_subject({kDTypes});
}

Axes axes_outside(const Mesh& mesh, const Axes& axes) {
  Axes others;
  for (const MeshAxis& axis : mesh.axes()) {
    if (!contains(axes, axis.name)) others.push_back(axis.name);
  }
  return others;
}

template <DTypes kDTypes>
void draw_binary(Draft& draft) {
  Random& random = draft.random;
  const ArrayType& x = draft.add_subject({kDTypes});
  PartitionSpec spec = x.spec;
  // Partial sums add to partial sums, but are scaled by a reduced factor.
  if (draft.op.name == "mul" && !spec.unreduced.empty())
    spec.reduced = std::exchange(spec.unreduced, {});
  Dims shape = x.shape;

  if (draft.style.careless && !spec.reduced.empty() && x.dtype != DType::Bool &&
      random.percent(50)) {
    shape.clear();
    spec = {.unreduced = axes_outside(x.mesh, spec.reduced)};
  } else if (random.percent(10)) {
    shape.clear();
    if (random.percent(50)) spec = {};
  } else if (x.rank() > 0 && random.percent(35)) {
    const int64_t dim = random.below(x.rank());
    spec.dims[dim].clear();
    if (random.percent(60)) shape[dim] = shape[dim] == 1 ? random.between(2, 4) : 1;
  }
  draft.add_operand(x.dtype, shape, std::move(spec));
  if (random.percent(35)) std::swap(draft.op.in[0], draft.op.in[1]);
}

void describe_broadcasts(const Site& site, Traits& traits) {
  const Value& out = site.out();
  for (const Value* operand : site.operands) {
    traits.add("scalar", operand->rank() < out.rank());
    for (int dim = 0; dim < operand->rank(); ++dim) {
      traits.add("broadcast", operand->size(dim) != out.size(dim), out.sharded(dim));
    }
  }
}

template <Growth::Of kOf>
Growth grows(const Site&) {
  return {kOf};
}

OpGenerator binary(void (*draw)(Draft&), Growth (*growth)(const Site&), int weight, bool linear) {
  return {.draw = draw,
          .weight = weight,
          .linear = linear,
          .growth = growth,
          .traits = {"scalar"},
          .dim_traits = {"broadcast"},
          .describe = describe_broadcasts};
}

void draw_select(Draft& draft) {
  Random& random = draft.random;
  const ArrayType* earlier = draft.latest();
  if (earlier != nullptr && earlier->dtype == DType::Bool && !draft.style.fresh) {
    const ArrayType& which = draft.add_subject({.only = DType::Bool});
    const DType dtype = draw_dtype(random);
    for (int i = 0; i < 2; ++i) draft.add_operand(dtype, which.shape, {which.spec.dims});
    return;
  }
  const ArrayType& x = draft.add_subject();
  const int cases = random.pick({2, 2, 2, 3, 4, 1});
  for (int i = 1; i < cases; ++i) draft.add_operand_like(x);
  const DType dtype = cases == 2 && random.percent(60) ? DType::Bool : DType::I32;
  draft.add_indices(dtype, random.percent(20) ? Dims{} : x.shape, x.spec.dims);
  std::reverse(draft.op.in.begin(), draft.op.in.end());
}

void draw_which(Random& random, const Site& site, size_t, Array& which) {
  const int64_t cases = site.operands.size() - 1;
  for (int64_t i = 0; i < which.size(); ++i) which.set_integer(i, random.below(cases));
}

void describe_select(const Site& site, Traits& traits) {
  traits.add("scalar", site.in().rank() < site.out().rank());
  traits.add("many-cases", site.operands.size() > 3);
}

void draw_clamp(Draft& draft) {
  const ArrayType& x = draft.add_subject({DTypes::Real});
  for (int bound = 0; bound < 2; ++bound) {
    draft.add_operand(x.dtype, draft.random.percent(50) ? Dims{} : x.shape, x.spec);
  }
  std::swap(draft.op.in[0], draft.op.in[1]);
}

void draw_convert(Draft& draft) {
  const DType from = draft.add_subject().dtype;
  DType to = all_dtypes()[draft.random.below(all_dtypes().size())];
  // These lose the imaginary part, or have no defined answer for negative values.
  if (is_complex(from) && !is_complex(to)) to = DType::C128;
  if (is_float(from) && is_unsigned(to)) to = DType::I32;
  draft.op.params.set("new_dtype", to);
}

void describe_convert(const Site& site, Traits& traits) {
  const DType to = site.out().type->dtype;
  traits.add("to-bool", to == DType::Bool);
  traits.add("float-to-integer", is_float(site.in().type->dtype) && is_integer(to));
}

using Of = Growth::Of;
const OpGenerators::Add kNeg({"neg"}, {.draw = draw_unary<DTypes::Numeric>, .weight = 1});
const OpGenerators::Add kAbs({"abs"}, {.draw = draw_unary<DTypes::Signed>, .weight = 1});
const OpGenerators::Add kAdd({"add"},
                             binary(draw_binary<DTypes::Numeric>, grows<Of::Sum>, 3, true));
const OpGenerators::Add kSub({"sub"},
                             binary(draw_binary<DTypes::Numeric>, grows<Of::Sum>, 1, false));
const OpGenerators::Add kMul({"mul"},
                             binary(draw_binary<DTypes::Numeric>, grows<Of::Product>, 2, true));
const OpGenerators::Add kOrdered({"max", "min", "lt"},
                                 binary(draw_binary<DTypes::Ordered>, nullptr, 1, false));
const OpGenerators::Add kEq({"eq"}, binary(draw_binary<DTypes::Any>, nullptr, 1, false));
const OpGenerators::Add kSelect({"select_n"}, {.draw = draw_select,
                                               .indices = {0, 1, draw_which},
                                               .traits = {"scalar", "many-cases"},
                                               .describe = describe_select});
const OpGenerators::Add kClamp({"clamp"}, {.draw = draw_clamp, .weight = 1});
const OpGenerators::Add kConvert({"convert_element_type"},
                                 {.draw = draw_convert,
                                  .linear = true,
                                  .traits = {"to-bool", "float-to-integer"},
                                  .describe = describe_convert});

}  // namespace
}  // namespace shardcheck::gen
