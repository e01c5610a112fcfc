#include "engine/kernels/pooling_kernel.h"
#include "engine/partition/halo.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

std::vector<Value> reduce_window(const OpCall& call) {
  const Value& x = call.in[0];
  const auto& name = call.op.params.get<std::string>("reducer");
  const Reducer reducer = name == "sum"   ? Reducer::Sum
                          : name == "max" ? Reducer::Max
                                          : Reducer::Min;
  const Window window = reduce_window_dims(call.op, x.shape);
  const Axes kept = call.kept_unreduced(x);
  const Labelled operand{&x.spec, same_dims(x.rank())};
  Value result = call.plan_moved(call.type(), {&operand, 1}, kept);
  const Tiled fetched = call.partitioner.fetch(
      x, result, [&](const Box& box) { return halo_box(window, box, x.shape); }, kept);

  return call.finish({fetched}, std::move(result), [window, reducer](const Local& local) {
    const View& out = local.out[0];
    const Box span = padded_span(window, *out.box);
    const View padded = padded_view(local, local.in[0], window, span, reducer);
    Loops<1> windows({padded.offset(span)});
    for (int dim = 0; dim < out.rank(); ++dim) {
      windows.add(out.size(dim), {window[dim].stride * padded.strides[dim]});
    }
    local.reduce(out, padded, reducer, windows, window_taps(window, padded));
  });
}

struct Selection {
  Window window;
  Dims source_shape;
  bool greatest;

  // The windows that overlap a box of the operand.
  Box windows_over(const Box& box) const {
    Box windows(box.size());
    for (size_t dim = 0; dim < box.size(); ++dim) {
      const WindowDim& along = window[dim];
      const Range starts{box[dim].begin - along.size + 1, box[dim].end};
      windows[dim] =
          intersection(steps_within(starts, -along.low, along.stride), {0, source_shape[dim]});
    }
    return windows;
  }
};

// Works on a padded copy of the operand, and adds into an array of the same shape.
void scatter_to_selected(const Local& local, const Selection& selection) {
  const View& out = local.out[0];
  const View& source = local.in[0];
  const Window& window = selection.window;
  local.fill(out, 0);
  const Box overlapping = selection.windows_over(*out.box);
  if (is_empty(overlapping)) return;

  const Box span = padded_span(window, overlapping);
  Embedding embedding = embedding_of(window);
  const View padded = local.scratch(out.dtype(), span);
  const View sums = local.scratch(out.dtype(), span);
  local.fill_identity(padded, selection.greatest ? Reducer::Max : Reducer::Min);
  local.embed(padded, local.in[1], embedding);
  local.fill(sums, 0);

  Loops<2> windows({0, source.offset(overlapping)});
  for (int dim = 0; dim < out.rank(); ++dim) {
    windows.add(overlapping[dim].size(),
                {window[dim].stride * padded.strides[dim], source.strides[dim]});
  }
  const Loops<1> taps = window_taps(window, padded);
  const View choices = local.scratch(DType::I64, overlapping);
  auto* const selected = reinterpret_cast<int64_t*>(choices.elements.data);
  kernels::with_compute_type(out.dtype(), [&]<class T>(T) {
    local.launch(kernels::SelectInWindowKernel<T>{selection.greatest, selected, padded.elements,
                                                  windows, taps},
                 windows.total(), taps.total());
    for (int64_t tap = 0; tap < taps.total(); ++tap) {
      local.launch(kernels::ScatterTapKernel<T>{sums.elements, source.elements, selected, windows,
                                                taps.at(tap)[0]},
                   windows.total());
    }
  });
  for (Spread& spread : embedding) spread.low = -spread.low;
  local.embed(out, sums, embedding);
}

// A device redoes the selection of every window that overlaps its shard, so no result travels.
std::vector<Value> select_and_scatter_add(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value& source = call.in[0];
  const Value& x = call.in[1];
  const Selection selection{reduce_window_dims(call.op, x.shape), source.shape,
                            call.op.params.get<std::string>("select") == "ge"};
  const Axes kept = call.kept_unreduced(source);
  const std::array<Labelled, 2> operands{
      {{&x.spec, same_dims(x.rank())}, {&source.spec, same_dims(x.rank())}}};
  Value result = call.plan_moved(call.type(), operands, kept);

  const auto overlapping = [&](const Box& box) { return selection.windows_over(box); };
  const auto under_them = [&](const Box& box) {
    const Box windows = overlapping(box);
    return is_empty(windows) ? windows : halo_box(selection.window, windows, x.shape);
  };
  std::vector<Tiled> fetched = {partitioner.fetch(source, result, overlapping, kept),
                                partitioner.fetch(x, result, under_them, {})};
  return call.finish(std::move(fetched), std::move(result),
                     [selection](const Local& local) { scatter_to_selected(local, selection); });
}

const OpPartitions::Add kReduceWindow({"reduce_window"}, {reduce_window});
const OpPartitions::Add kSelectAndScatterAdd({"select_and_scatter_add"}, {select_and_scatter_add});

}  // namespace
}  // namespace shardcheck::partition
