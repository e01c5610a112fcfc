#include "engine/kernels/contraction.h"
#include "engine/partition/partitioner.h"
#include "spec/ops/dims.h"

namespace shardcheck::partition {
namespace {

// One label of the dot: the dimension of each operand that has it, or kWhole.
struct Factor {
  int64_t lhs = kWhole;
  int64_t rhs = kWhole;
};

// The result's dimensions, then the contracted ones.
std::vector<Factor> factors_of(const DotDims& dims, int lhs_rank, int rhs_rank) {
  std::vector<Factor> factors;
  for (size_t i = 0; i < dims.lhs_batch.size(); ++i) {
    factors.push_back({dims.lhs_batch[i], dims.rhs_batch[i]});
  }
  for (const int64_t dim : other_dims(lhs_rank, dims.lhs_batch, dims.lhs_contracting)) {
    factors.push_back({.lhs = dim});
  }
  for (const int64_t dim : other_dims(rhs_rank, dims.rhs_batch, dims.rhs_contracting)) {
    factors.push_back({.rhs = dim});
  }
  for (size_t i = 0; i < dims.lhs_contracting.size(); ++i) {
    factors.push_back({dims.lhs_contracting[i], dims.rhs_contracting[i]});
  }
  return factors;
}

void multiply_locally(const Local& local, const std::vector<Factor>& factors) {
  const View& out = local.out[0];
  const View& lhs = local.in[0];
  const View& rhs = local.in[1];
  const auto stride = [](const View& x, int64_t dim) { return dim == kWhole ? 0 : x.strides[dim]; };
  kernels::Contraction contraction{out.elements, lhs.elements, rhs.elements, Loops<3>(),
                                   Loops<2>()};
  for (int label = 0; label < std::ssize(factors); ++label) {
    const int64_t lhs_stride = stride(lhs, factors[label].lhs);
    const int64_t rhs_stride = stride(rhs, factors[label].rhs);
    if (label < out.rank()) {
      contraction.results.add(out.size(label), {out.strides[label], lhs_stride, rhs_stride});
    } else {
      contraction.terms.add(lhs.size(factors[label].lhs), {lhs_stride, rhs_stride});
    }
  }
  kernels::contract(local.backend, contraction);
}

std::vector<Value> dot_general(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value& lhs = call.in[0];
  const Value& rhs = call.in[1];
  const std::vector<Factor> factors =
      factors_of(call.op.params.get<DotDims>("dimension_numbers"), lhs.rank(), rhs.rank());
  std::array<Labelled, 2> operands{
      {{&lhs.spec, Labels(lhs.rank())}, {&rhs.spec, Labels(rhs.rank())}}};
  for (int label = 0; label < std::ssize(factors); ++label) {
    if (factors[label].lhs != kWhole) operands[0].labels[factors[label].lhs] = label;
    if (factors[label].rhs != kWhole) operands[1].labels[factors[label].rhs] = label;
  }
  const auto [lhs_kept, rhs_kept] = call.kept_unreduced_of_factors();
  const Alignment alignment(call.type(), operands,
                            joined_axes(partitioner.mesh(), lhs_kept, rhs_kept));
  return call.finish({partitioner.reshard(lhs, alignment.spec(operands[0].labels, lhs_kept)).tiled,
                      partitioner.reshard(rhs, alignment.spec(operands[1].labels, rhs_kept)).tiled},
                     call.plan(alignment),
                     [factors](const Local& local) { multiply_locally(local, factors); });
}

const OpPartitions::Add kDotGeneral({"dot_general"}, {dot_general});

}  // namespace
}  // namespace shardcheck::partition
