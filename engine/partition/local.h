#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/backends/backend.h"
#include "engine/kernels/element.h"
#include "engine/kernels/loops.h"
#include "spec/shape.h"

// What an op does on one device.
namespace shardcheck::partition {

using kernels::Elements;
using kernels::Loops;

// A dense buffer that holds a box of an array, addressed by the indices of the whole array.
struct View {
  View(Elements held, const Box& held_box);

  Elements elements;
  const Box* box;
  std::array<int64_t, kMaxRank> strides;
  int64_t origin = 0;  // where index 0 would lie
  Buffer scratch;      // keeps a temporary alive

  DType dtype() const { return elements.dtype; }
  int rank() const { return static_cast<int>(box->size()); }
  int64_t begin(int64_t dim) const { return (*box)[dim].begin; }
  int64_t size(int64_t dim) const { return (*box)[dim].size(); }
  // Of the first element of `part`.
  int64_t offset(const Box& part) const;
};

// How a dimension lies within a larger one: index i goes to `low + i * dilation`.
struct Spread {
  int64_t low = 0;
  int64_t dilation = 1;
};
using Embedding = std::vector<Spread>;

// The indices of `from` that the embedding takes into `to`.
Box landing_in(const Box& to, const Box& from, const Embedding& embedding);

// The indices i at which `low + i * step` lies in `to`.
Range steps_within(Range to, int64_t low, int64_t step);

Range intersection(Range a, Range b);
bool is_empty(const Box& box);

// One device's share of a step. An input holds at least what the op fetched, and maybe more.
struct Local {
  Backend& backend;
  int position;  // in the mesh
  std::span<const View> in;
  std::span<const View> out;

  template <class Kernel>
  void launch(const Kernel& kernel, int64_t count, int64_t work_per_index = 1) const {
    if (count > 0) backend.run(kernel_call(kernel, count, work_per_index));
  }

  // The box must outlive the view.
  View scratch(DType dtype, const Box& box) const;

  void fill(const View& to, double value) const;
  void fill_identity(const View& to, Reducer reducer) const;
  void copy(const View& to, const View& from, const Box& part) const;
  // Copies whatever part of `from` lands in `to`.
  void embed(const View& to, const View& from, const Embedding& embedding) const;
  // Writes every element of `to`, each the reduction of `terms` from its place in `results`.
  void reduce(const View& to, const View& from, Reducer reducer, const Loops<1>& results,
              const Loops<1>& terms) const;
};

}  // namespace shardcheck::partition
