#include <algorithm>

#include "engine/kernels/contraction.h"
#include "engine/partition/halo.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

// Output features come in equal groups. Each reads its own run of lhs features or, with batch
// groups, of lhs batch entries.
struct Convolution {
  ConvDims dims;
  Window window;         // over lhs; of size 1 along batch and features
  int64_t grouped_dim;   // of lhs
  int64_t group_inputs;  // along that dimension
  int64_t group_outputs;

  Convolution(const Op& op, const Dims& lhs_shape, const Dims& rhs_shape)
      : dims(conv_dims(op, lhs_shape, rhs_shape)),
        window(lhs_shape.size()),
        grouped_dim(dims.batch_groups > 1 ? dims.lhs_batch : dims.lhs_feature),
        group_inputs(lhs_shape[grouped_dim] / group_count()),
        group_outputs(rhs_shape[dims.rhs_out_feature] / group_count()) {
    for (size_t i = 0; i < dims.window.size(); ++i) window[dims.lhs_spatial[i]] = dims.window[i];
  }

  int64_t group_count() const { return dims.feature_groups * dims.batch_groups; }

  // The share of the convolution that a box of the kernel has in it.
  Convolution restricted_to(const Box& kernel) const {
    Convolution share = *this;
    for (size_t i = 0; i < dims.window.size(); ++i) {
      WindowDim& along = share.dims.window[i];
      along.size = kernel[dims.rhs_spatial[i]].size();
      along.low -= kernel[dims.rhs_spatial[i]].begin * along.window_dilation;
      share.window[dims.lhs_spatial[i]] = along;
    }
    return share;
  }

  // The windows over lhs that a box of the result reads, given the kernel's input features.
  Box windows(const Box& result, Range in_features) const {
    Box box(result.size());
    box[dims.lhs_batch] = result[dims.out_batch];
    box[dims.lhs_feature] = in_features;
    for (size_t i = 0; i < dims.window.size(); ++i) {
      box[dims.lhs_spatial[i]] = result[dims.out_spatial[i]];
    }
    const Range features = result[dims.out_feature];
    box[grouped_dim].begin += features.begin / group_outputs * group_inputs;
    box[grouped_dim].end += (features.end - 1) / group_outputs * group_inputs;
    return box;
  }
};

// The output features of `part` are some of one group, or several whole groups.
void convolve_groups(const Local& local, const Convolution& conv, const View& lhs,
                     const Box& part) {
  const ConvDims& dims = conv.dims;
  const View& out = local.out[0];
  const View& rhs = local.in[1];
  const Range features = part[dims.out_feature];
  const Box span = padded_span(conv.window, conv.windows(part, (*rhs.box)[dims.rhs_in_feature]));
  const int64_t out_step = out.strides[dims.out_feature];
  const int64_t rhs_step = rhs.strides[dims.rhs_out_feature];
  const int64_t first_kernel = (features.begin - rhs.begin(dims.rhs_out_feature)) * rhs_step;

  Loops<3> results({out.offset(part), lhs.offset(span), first_kernel});
  Loops<2> terms;
  results.add(part[dims.out_batch].size(),
              {out.strides[dims.out_batch], lhs.strides[dims.lhs_batch], 0});
  for (size_t i = 0; i < dims.window.size(); ++i) {
    const WindowDim& window = dims.window[i];
    const int64_t lhs_step = lhs.strides[dims.lhs_spatial[i]];
    results.add(part[dims.out_spatial[i]].size(),
                {out.strides[dims.out_spatial[i]], window.stride * lhs_step, 0});
    terms.add(window.size, {window.window_dilation * lhs_step, rhs.strides[dims.rhs_spatial[i]]});
  }
  const int64_t width = std::min(features.size(), conv.group_outputs);
  results.add(
      features.size() / width,
      {width * out_step, conv.group_inputs * lhs.strides[conv.grouped_dim], width * rhs_step});
  results.add(width, {out_step, 0, rhs_step});
  terms.add(rhs.size(dims.rhs_in_feature),
            {lhs.strides[dims.lhs_feature], rhs.strides[dims.rhs_in_feature]});
  kernels::contract(local.backend, {out.elements, lhs.elements, rhs.elements, results, terms});
}

void convolve_locally(const Local& local, const Convolution& whole) {
  const View& out = local.out[0];
  const Box& kernel = *local.in[1].box;
  if (is_empty(kernel)) return local.fill(out, 0);
  const Convolution conv = whole.restricted_to(kernel);
  const Range in_features = kernel[conv.dims.rhs_in_feature];
  const Box span = padded_span(conv.window, conv.windows(*out.box, in_features));
  const View lhs = padded_view(local, local.in[0], conv.window, span, Reducer::Sum);

  // A shard may begin and end in the middle of a group.
  Box part = *out.box;
  Range& features = part[conv.dims.out_feature];
  for (const int64_t end = features.end; features.begin < end; features.begin = features.end) {
    const int64_t into_group = features.begin % conv.group_outputs;
    const int64_t whole_groups = into_group == 0 ? (end - features.begin) / conv.group_outputs : 0;
    const int64_t reach = std::max<int64_t>(whole_groups, 1) * conv.group_outputs - into_group;
    features.end = std::min(features.begin + reach, end);
    convolve_groups(local, conv, lhs, part);
  }
}

std::array<Labelled, 2> label_operands(const Convolution& conv, const Value& lhs, const Value& rhs,
                                       const Dims& result_shape) {
  const ConvDims& dims = conv.dims;
  const int64_t contracted = lhs.rank();
  Labels lhs_labels(lhs.rank());
  Labels rhs_labels(rhs.rank(), kWhole);
  for (size_t i = 0; i < dims.window.size(); ++i) {
    lhs_labels[dims.lhs_spatial[i]] = dims.out_spatial[i];
    // A kernel longer than the result, as in a kernel's gradient, stays put, and the sums travel.
    if (dims.window[i].size > result_shape[dims.out_spatial[i]]) {
      rhs_labels[dims.rhs_spatial[i]] = contracted + 1 + i;
    }
  }
  lhs_labels[dims.lhs_batch] = dims.out_batch;
  lhs_labels[dims.lhs_feature] = contracted;
  rhs_labels[dims.rhs_out_feature] = dims.out_feature;
  if (conv.group_count() > 1) lhs_labels[conv.grouped_dim] = dims.out_feature;
  if (dims.feature_groups == 1) rhs_labels[dims.rhs_in_feature] = contracted;
  return {{{&lhs.spec, std::move(lhs_labels)}, {&rhs.spec, std::move(rhs_labels)}}};
}

// Works with each role sharded as the operands have it. The type may then call for a reshard,
// since it forwards axes by position.
std::vector<Value> convolution(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value& lhs = call.in[0];
  const Value& rhs = call.in[1];
  const Convolution conv(call.op, lhs.shape, rhs.shape);
  const auto operands = label_operands(conv, lhs, rhs, call.type().shape);
  const auto [lhs_kept, rhs_kept] = call.kept_unreduced_of_factors();
  const Alignment alignment(call.type(), operands,
                            joined_axes(partitioner.mesh(), lhs_kept, rhs_kept));
  Value result = call.plan(alignment);
  const Value kernel = partitioner.reshard(rhs, alignment.spec(operands[1].labels, rhs_kept));

  Layout needs = result.layout();
  for (size_t position = 0; position < needs.size(); ++position) {
    Box& box = needs[position].box;
    const Box& taps = kernel.layout()[position].box;
    if (is_empty(box) || is_empty(taps)) {
      box = Box(lhs.rank());
    } else {
      const Box windows = conv.windows(box, taps[conv.dims.rhs_in_feature]);
      box = halo_box(conv.restricted_to(taps).window, windows, lhs.shape);
    }
  }
  return call.finish({partitioner.fetch_at_least(lhs, needs, lhs_kept), kernel.tiled},
                     std::move(result),
                     [conv](const Local& local) { convolve_locally(local, conv); });
}

const OpPartitions::Add kConvolution({"conv_general_dilated"}, {convolution});

}  // namespace
}  // namespace shardcheck::partition
