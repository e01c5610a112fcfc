#include "engine/partition/halo.h"

namespace shardcheck::partition {

Embedding embedding_of(const Window& window) {
  Embedding embedding;
  embedding.reserve(window.size());
  for (const WindowDim& dim : window) embedding.push_back({dim.low, dim.base_dilation});
  return embedding;
}

Box padded_span(const Window& window, const Box& windows) {
  Box span(window.size());
  for (size_t dim = 0; dim < window.size(); ++dim) {
    const WindowDim& along = window[dim];
    const int64_t extent = (along.size - 1) * along.window_dilation + 1;
    span[dim] = {windows[dim].begin * along.stride, (windows[dim].end - 1) * along.stride + extent};
  }
  return span;
}

Box halo_box(const Window& window, const Box& windows, const Dims& operand_shape) {
  return landing_in(padded_span(window, windows), whole_box(operand_shape), embedding_of(window));
}

View padded_view(const Local& local, const View& x, const Window& window, const Box& span,
                 Reducer reducer) {
  View shifted = x;
  shifted.box = &span;
  bool all_real = true;
  for (int dim = 0; dim < x.rank(); ++dim) {
    const Range real{x.begin(dim) + window[dim].low, x.begin(dim) + x.size(dim) + window[dim].low};
    all_real &= window[dim].base_dilation == 1 && intersection(span[dim], real) == span[dim];
    if (all_real) shifted.origin -= window[dim].low * x.strides[dim];
  }
  if (all_real) return shifted;
  View padded = local.scratch(x.dtype(), span);
  local.fill_identity(padded, reducer);
  local.embed(padded, x, embedding_of(window));
  return padded;
}

Loops<1> window_taps(const Window& window, const View& padded) {
  Loops<1> taps;
  for (int dim = 0; dim < padded.rank(); ++dim) {
    taps.add(window[dim].size, {window[dim].window_dilation * padded.strides[dim]});
  }
  return taps;
}

}  // namespace shardcheck::partition
