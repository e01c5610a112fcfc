#include "engine/kernels/elementwise_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

using kernels::Function;

// Aligns the operands with the result. `unreduced` says along which axes each keeps its partial
// sums apart.
std::vector<Value> map_elements(const OpCall& call, const std::vector<Axes>& unreduced,
                                Schedule::Work work) {
  Partitioner& partitioner = call.partitioner;
  const ArrayType& type = call.type();
  std::vector<Labelled> operands;
  Axes kept;
  for (size_t i = 0; i < call.in.size(); ++i) {
    const Value& x = call.in[i];
    Labels labels = same_dims(x.rank());
    for (int dim = 0; dim < x.rank(); ++dim) {
      if (x.shape[dim] != type.shape[dim]) labels[dim] = kWhole;
    }
    operands.push_back({&x.spec, std::move(labels)});
    kept = joined_axes(partitioner.mesh(), kept, unreduced[i]);
  }
  const Alignment alignment(type, operands, kept);
  std::vector<Tiled> fetched;
  for (size_t i = 0; i < call.in.size(); ++i) {
    fetched.push_back(
        partitioner.fetch(call.in[i], alignment.spec(operands[i].labels, unreduced[i])));
  }
  return call.finish(std::move(fetched), call.plan(alignment), std::move(work));
}

// Walks the operands in step with the result. One that holds a single index of a dimension
// stretches along it.
template <int N>
Loops<N> loops_over(const View& out, const std::array<const View*, N>& in) {
  kernels::Offsets<N> first{};
  const auto stride = [&](int n, int dim) {
    return in[n]->rank() == 0 || in[n]->size(dim) == 1 ? 0 : in[n]->strides[dim];
  };
  for (int n = 0; n < N; ++n) {
    for (int dim = 0; dim < in[n]->rank(); ++dim) {
      first.of[n] += (out.begin(dim) - in[n]->begin(dim)) * stride(n, dim);
    }
  }
  Loops<N> loops(first);
  for (int dim = 0; dim < out.rank(); ++dim) {
    kernels::Offsets<N> strides;
    for (int n = 0; n < N; ++n) strides.of[n] = stride(n, dim);
    loops.add(out.size(dim), strides);
  }
  return loops;
}

std::vector<Value> apply(const OpCall& call, Function function,
                         const std::vector<Axes>& unreduced) {
  return map_elements(call, unreduced, [function](const Local& local) {
    const View& a = local.in.front();
    const View& b = local.in[local.in.size() / 2];
    const View& c = local.in.back();
    const Loops<3> loops = loops_over<3>(local.out[0], {&a, &b, &c});
    kernels::with_compute_type(a.dtype(), [&]<class T>(T) {
      const kernels::MapKernel<T> kernel{
          function, local.out[0].elements, {a.elements, b.elements, c.elements}, loops};
      local.launch(kernel, loops.total());
    });
  });
}

// The result's type is unreduced only if the function is linear.
template <Function kFunction>
std::vector<Value> plain(const OpCall& call) {
  return apply(call, kFunction, std::vector<Axes>(call.in.size(), call.kept_unreduced(call.in)));
}

std::vector<Value> mul(const OpCall& call) {
  const auto [lhs, rhs] = call.kept_unreduced_of_factors();
  return apply(call, Function::Mul, {lhs, rhs});
}

// Integer partial sums may have wrapped, which only a conversion that wraps no later preserves.
std::vector<Value> convert(const OpCall& call) {
  const DType from = call.in[0].dtype();
  const DType to = call.type().dtype;
  const bool narrows = is_integer(from) && is_integer(to) && byte_width(to) <= byte_width(from);
  const bool linear = narrows || is_float(from) || is_complex(from);
  return apply(call, Function::Convert, {linear ? call.kept_unreduced(call.in) : Axes()});
}

// As in XLA, a selector that is out of range takes the nearest case.
std::vector<Value> select_n(const OpCall& call) {
  std::vector<Axes> unreduced(call.in.size(), call.kept_unreduced(call.in.subspan(1)));
  unreduced[0].clear();
  return map_elements(call, unreduced, [](const Local& local) {
    const View& which = local.in[0];
    const int64_t last = std::ssize(local.in) - 2;
    for (int64_t i = 0; i <= last; ++i) {
      const View& chosen = local.in[i + 1];
      const Loops<2> loops = loops_over<2>(local.out[0], {&which, &chosen});
      local.launch(kernels::SelectKernel{local.out[0].elements, which.elements, chosen.elements,
                                         loops, i == 0 ? INT64_MIN : i, i == last ? INT64_MAX : i},
                   loops.total());
    }
  });
}

const OpPartitions::Add kNeg({"neg"}, {plain<Function::Neg>});
const OpPartitions::Add kAbs({"abs"}, {plain<Function::Abs>});
const OpPartitions::Add kAdd({"add"}, {plain<Function::Add>});
const OpPartitions::Add kSub({"sub"}, {plain<Function::Sub>});
const OpPartitions::Add kMul({"mul"}, {mul});
const OpPartitions::Add kMax({"max"}, {plain<Function::Max>});
const OpPartitions::Add kMin({"min"}, {plain<Function::Min>});
const OpPartitions::Add kEq({"eq"}, {plain<Function::Eq>});
const OpPartitions::Add kLt({"lt"}, {plain<Function::Lt>});
const OpPartitions::Add kClamp({"clamp"}, {plain<Function::Clamp>});
const OpPartitions::Add kConvert({"convert_element_type"}, {convert});
const OpPartitions::Add kSelectN({"select_n"}, {select_n});

}  // namespace
}  // namespace shardcheck::partition
