#pragma once

#include <vector>

#include "engine/partition/local.h"
#include "spec/ops/window.h"

// A sliding window reads its operand dilated and padded. A device fetches the real elements under
// its own windows, which are its shard and a halo, and dilates and pads those itself.
namespace shardcheck::partition {

// One entry for each dimension of the operand.
using Window = std::vector<WindowDim>;

Embedding embedding_of(const Window& window);

// The padded indices from the first element of the first of these windows to the last of the last.
Box padded_span(const Window& window, const Box& windows);

// The operand's indices within that span. Throws CannotRun if padding makes the span enormous.
Box halo_box(const Window& window, const Box& windows, const Dims& operand_shape);

// `x` by padded indices, over a span that must outlive the view. The reducer's identity fills the
// padding and the holes; nothing is copied if the span has none.
View padded_view(const Local& local, const View& x, const Window& window, const Box& span,
                 Reducer reducer);

// From the first element of a window to each of its elements.
Loops<1> window_taps(const Window& window, const View& padded);

}  // namespace shardcheck::partition
