// One dimension is transformed at a time, while each device holds whole rows of it.
#include <algorithm>

#include "engine/kernels/fft_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

using kernels::Complex;

struct Pass {
  int64_t dim;
  int64_t length;
  bool inverse;
};

int64_t least_factor(int64_t number) {
  for (int64_t factor = 2; factor <= number / factor; ++factor) {
    if (number % factor == 0) return factor;
  }
  return number;
}

void transform_locally(const Local& local, Pass pass) {
  const View& x = local.in[0];
  const View& out = local.out[0];
  const kernels::FftShape shape{pass.length, x.strides[pass.dim]};
  const int64_t count = element_count(*x.box) / x.size(pass.dim) * pass.length;
  const Buffer scratch = local.backend.allocate((2 * count + pass.length) * sizeof(Complex));
  auto* from = reinterpret_cast<Complex*>(scratch.get());
  Complex* to = from + count;
  Complex* const roots = to + count;
  local.launch(kernels::FftRootsKernel{roots, pass.length, pass.inverse}, pass.length);
  local.launch(kernels::FftLoadKernel{from, shape, x.elements, x.size(pass.dim)}, count);
  for (int64_t done = 1; done < pass.length;) {
    const int64_t radix = least_factor(pass.length / done);
    local.launch(kernels::FftPassKernel{to, from, roots, shape, done, radix}, count, radix);
    std::swap(from, to);
    done *= radix;
  }
  const double divisor = pass.inverse ? static_cast<double>(pass.length) : 1;
  local.launch(
      kernels::FftStoreKernel{
          out.elements, {out.size(pass.dim), shape.inner}, from, pass.length, divisor},
      element_count(*out.box));
}

// Moves the axes of `dim` to the dimension with the longest shards, which takes an all-to-all. An
// axis that no dimension has room for is gathered.
PartitionSpec with_whole_rows(const Mesh& mesh, const Value& x, int64_t dim) {
  PartitionSpec spec{x.spec.dims};
  spec.dims[dim].clear();
  Dims room = box_shape(x.layout()[0].box);
  room[dim] = 0;
  for (const std::string& axis : x.spec.dims[dim]) {
    const auto longest = std::max_element(room.begin(), room.end());
    if (*longest < mesh.axis(axis).size) continue;
    *longest /= mesh.axis(axis).size;
    spec.dims[longest - room.begin()].push_back(axis);
  }
  return spec;
}

std::vector<Value> fft(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const ArrayType& type = call.type();
  const auto& kind = call.op.params.get<std::string>("fft_type");
  const Dims& lengths = call.op.params.get<Dims>("fft_lengths");
  const bool inverse = kind.starts_with('I');
  Value x = call.in[0];
  // The last dimension is the one with real values, so it comes first or, in an inverse, last.
  for (int64_t step = 0; step < std::ssize(lengths); ++step) {
    const int64_t index = inverse ? step : std::ssize(lengths) - 1 - step;
    const Pass pass{x.rank() - std::ssize(lengths) + index, lengths[index], inverse};
    x = partitioner.reshard(x, with_whole_rows(partitioner.mesh(), x, pass.dim));
    Dims shape = x.shape;
    shape[pass.dim] = type.shape[pass.dim];
    const DType dtype = pass.dim == x.rank() - 1 ? type.dtype : x.dtype();
    x = partitioner.compute({x.tiled}, partitioner.plan(dtype, std::move(shape), x.spec),
                            [pass](const Local& local) { transform_locally(local, pass); });
  }
  return {partitioner.deliver(std::move(x), type)};
}

const OpPartitions::Add kFft({"fft"}, {fft});

}  // namespace
}  // namespace shardcheck::partition
