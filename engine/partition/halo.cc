#include "engine/partition/halo.h"

#include "spec/errors.h"

namespace shardcheck::partition {
namespace {

// A device stores its padding, so a tiny array with a huge dilation could fill the memory.
constexpr double kFreePaddedElements = 1 << 26;
constexpr double kMaxPaddedGrowth = 64;

void check_padding_fits(const Box& span, const Dims& operand_shape) {
  double padded = 1;
  for (const Range range : span) padded *= static_cast<double>(range.size());
  if (padded <= kFreePaddedElements || padded <= kMaxPaddedGrowth * element_count(operand_shape)) {
    return;
  }
  cannot_run(
      "padding and dilation spread an operand of shape {} over {} on one device; the engine allows "
      "{} elements, or {} times the operand's",
      to_text(operand_shape), to_text(box_shape(span)), kFreePaddedElements, kMaxPaddedGrowth);
}

}  // namespace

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
  const Box span = padded_span(window, windows);
  check_padding_fits(span, operand_shape);
  return landing_in(span, whole_box(operand_shape), embedding_of(window));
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
