#include "engine/partition/local.h"

#include <algorithm>

#include "engine/kernels/copy_kernel.h"
#include "engine/kernels/reduce_kernel.h"
#include "spec/ceil_div.h"

namespace shardcheck::partition {

View::View(Elements held, const Box& held_box) : elements(held), box(&held_box) {
  int64_t stride = 1;
  for (int dim = rank() - 1; dim >= 0; --dim) {
    strides[dim] = stride;
    origin -= begin(dim) * stride;
    stride *= size(dim);
  }
}

int64_t View::offset(const Box& part) const {
  int64_t offset = origin;
  for (int dim = 0; dim < rank(); ++dim) offset += part[dim].begin * strides[dim];
  return offset;
}

Range intersection(Range a, Range b) {
  const Range both{std::max(a.begin, b.begin), std::min(a.end, b.end)};
  return both.size() > 0 ? both : Range{};
}

bool is_empty(const Box& box) {
  return std::any_of(box.begin(), box.end(), [](Range range) { return range.size() <= 0; });
}

Range steps_within(Range to, int64_t low, int64_t step) {
  return {ceil_div(to.begin - low, step), ceil_div(to.end - low, step)};
}

Box landing_in(const Box& to, const Box& from, const Embedding& embedding) {
  Box part(from.size());
  for (size_t dim = 0; dim < from.size(); ++dim) {
    const auto [low, dilation] = embedding[dim];
    part[dim] = intersection(from[dim], steps_within(to[dim], low, dilation));
  }
  return part;
}

View Local::scratch(DType dtype, const Box& box) const {
  Buffer buffer = backend.allocate(element_count(box) * byte_width(dtype));
  View view({buffer.get(), dtype}, box);
  view.scratch = std::move(buffer);
  return view;
}

void Local::fill(const View& to, double value) const {
  kernels::with_compute_type(to.dtype(), [&]<class T>(T) {
    launch(kernels::FillKernel<T>{to.elements, T(value)}, element_count(*to.box));
  });
}

void Local::fill_identity(const View& to, Reducer reducer) const {
  kernels::with_compute_type(to.dtype(), [&]<class T>(T) {
    const T identity = kernels::identity<T>(reducer, to.dtype());
    launch(kernels::FillKernel<T>{to.elements, identity}, element_count(*to.box));
  });
}

void Local::copy(const View& to, const View& from, const Box& part) const {
  Loops<2> loops({to.offset(part), from.offset(part)});
  for (int dim = 0; dim < to.rank(); ++dim) {
    loops.add(part[dim].size(), {to.strides[dim], from.strides[dim]});
  }
  launch(kernels::CopyKernel{to.elements, from.elements, loops}, loops.total());
}

void Local::embed(const View& to, const View& from, const Embedding& embedding) const {
  const Box part = landing_in(*to.box, *from.box, embedding);
  if (is_empty(part)) return;
  View spread = to;
  for (int dim = 0; dim < to.rank(); ++dim) {
    spread.origin += embedding[dim].low * to.strides[dim];
    spread.strides[dim] *= embedding[dim].dilation;
  }
  copy(spread, from, part);
}

void Local::reduce(const View& to, const View& from, Reducer reducer, const Loops<1>& results,
                   const Loops<1>& terms) const {
  kernels::with_compute_type(to.dtype(), [&]<class T>(T) {
    launch(kernels::ReduceKernel<T>{reducer, to.elements, from.elements, results, terms},
           results.total(), terms.total());
  });
}

}  // namespace shardcheck::partition
