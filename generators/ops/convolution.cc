#include <numeric>

#include "generators/ops/window.h"

namespace shardcheck::gen {
namespace {

using Layouts = std::vector<std::string>;  // lhs, rhs, out

// W, HW, DHW, and on for the ranks that only case files have.
std::string spatial_letters(size_t count) {
  constexpr std::string_view kLetters = "PQRSTUVDHW";
  return std::string(kLetters.substr(kLetters.size() - count));
}

std::string shuffled(Random& random, const std::string& layout) {
  std::string result;
  for (const int64_t position : random.permutation(layout.size())) result += layout[position];
  return result;
}

// Puts the features on a dimension that names no axis, as the rules want.
Layouts draw_layouts(Draft& draft, const ArrayType& lhs) {
  Random& random = draft.random;
  const std::string spatial = spatial_letters(lhs.rank() - 2);
  Layouts layouts = random.percent(60) ? Layouts{"N" + spatial + "C", spatial + "IO"}
                                       : Layouts{"NC" + spatial, "OI" + spatial};
  if (random.percent(20)) layouts[0] = shuffled(random, layouts[0]);
  if (random.percent(20)) layouts[1] = shuffled(random, layouts[1]);
  const size_t feature = layouts[0].find('C');
  if (!lhs.spec.dims[feature].empty())
    std::swap(layouts[0][feature], layouts[0][draw_whole_dim(draft, lhs)]);
  // Halos are the hard part, so a spatial dimension mostly gets the axes that the batch would.
  const size_t batch = layouts[0].find('N');
  const size_t width = layouts[0].find('W');
  const bool spatial_is_larger = lhs.shape[width] >= lhs.shape[batch];
  if (lhs.spec.dims[width].empty() && (!lhs.spec.dims[batch].empty() || !spatial_is_larger) &&
      random.percent(60)) {
    std::swap(layouts[0][batch], layouts[0][width]);
  }
  layouts.push_back(random.percent(12) ? shuffled(random, layouts[0]) : layouts[0]);
  return layouts;
}

int64_t draw_groups(Random& random, int64_t size) {
  const int64_t groups = std::gcd(size, random.pick<int64_t>({2, 2, 3, 4, 6}));
  return size <= 6 && size > 0 && groups == 1 ? size : groups;
}

void draw_convolution(Draft& draft) {
  Random& random = draft.random;
  const int min_rank = random.percent(80) ? 3 : random.pick({4, 4, 4, 5});
  const ArrayType& lhs = draft.add_subject({DTypes::Real, min_rank, 5});
  const Layouts layouts = draw_layouts(draft, lhs);
  const auto size_in = [&](char letter) { return lhs.shape[layouts[0].find(letter)]; };
  const bool features_sharded = !lhs.spec.dims[layouts[0].find('C')].empty();
  const bool out_sharding = draft.wants_out_sharding(features_sharded ? 100 : 30);
  // Without an out_sharding, the result takes the axes of lhs by position.
  const auto step_out = [&](char letter) {
    return out_sharding ? 1 : draft.step(lhs, layouts[2].find(letter));
  };

  const int64_t feature_groups = random.percent(30) ? draw_groups(random, size_in('C')) : 1;
  const int64_t shard_batch = size_in('N') / std::gcd(size_in('N'), step_out('N'));
  const int64_t batch_groups =
      feature_groups == 1 && random.percent(15) ? draw_groups(random, shard_batch) : 1;
  WindowStyle style{draw_padding_name(random)};
  style.base_dilation = style.padding.empty();
  std::vector<WindowDim> window;
  Dims kernel;
  for (const char letter : layouts[1]) {
    if (letter == 'I') {
      kernel.push_back(size_in('C') / feature_groups);
    } else if (letter == 'O') {
      kernel.push_back(std::lcm(feature_groups * batch_groups, step_out('C')) *
                       random.pick({1, 1, 2, 2, 3, 4}));
    } else {
      const bool slides = letter == 'W' || random.percent(55);
      window.push_back(slides ? draw_window_dim(draft, style, size_in(letter), step_out(letter))
                              : WindowDim{});
      kernel.push_back(window.back().size);
    }
  }

  if (draft.style.annotate && random.percent(30)) {
    draft.add_unplaced(lhs.dtype, kernel);
  } else {
    const bool sharded = out_sharding && random.percent(45);
    draft.add_operand(lhs.dtype, kernel,
                      sharded ? draw_spec(random, lhs.mesh, kernel) : PartitionSpec{});
  }
  Params& params = draft.op.params;
  set_window(draft.op, window, style, "lhs_dilation", "rhs_dilation");
  params.set("dimension_numbers", layouts);
  if (feature_groups > 1) params.set("feature_group_count", feature_groups);
  if (batch_groups > 1) params.set("batch_group_count", batch_groups);
  if (out_sharding) draft.set_out_sharding(draft.result_shapes().front().shape);
}

ConvDims dims_of(const Site& site) {
  return conv_dims(*site.op, site.in(0).shape(), site.in(1).shape());
}

void link_convolution(const Site& site, Links& links) {
  const ConvDims dims = dims_of(site);
  links.join(site.in(0), dims.lhs_batch, site.out(), dims.out_batch);
  // Groups pair slices of the input with slices of the output features.
  const int64_t paired = dims.feature_groups > 1 ? dims.rhs_out_feature : dims.rhs_in_feature;
  links.join(site.in(0), dims.lhs_feature, site.in(1), paired);
  links.join(site.in(1), dims.rhs_out_feature, site.out(), dims.out_feature);
  for (size_t i = 0; i < dims.window.size(); ++i) {
    links.join(site.in(0), dims.lhs_spatial[i], site.out(), dims.out_spatial[i]);
    links.join(site.in(0), dims.lhs_spatial[i], site.in(1), dims.rhs_spatial[i]);
  }
}

Growth convolution_growth(const Site& site) {
  const Value& kernel = site.in(1);
  const int64_t outputs = kernel.size(site.params().get<Layouts>("dimension_numbers")[1].find('O'));
  const int64_t terms = element_count(kernel.shape()) / std::max<int64_t>(outputs, 1);
  return {Growth::Of::Product, static_cast<double>(terms)};
}

void describe_convolution(const Site& site, Traits& traits) {
  const ConvDims dims = dims_of(site);
  const Value& lhs = site.in(0);
  const Value& rhs = site.in(1);
  const Value& out = site.out();
  const bool batch = lhs.sharded(dims.lhs_batch) || out.sharded(dims.out_batch);
  const bool inputs = lhs.sharded(dims.lhs_feature) || rhs.sharded(dims.rhs_in_feature);
  const bool outputs = out.sharded(dims.out_feature) || rhs.sharded(dims.rhs_out_feature);
  traits.add("sharded-batch", batch);
  traits.add("sharded-input-features", inputs);
  traits.add("sharded-output-features", outputs);
  traits.add("sharded-kernel", rhs.sharded_dims != 0);
  traits.add("feature-groups", dims.feature_groups > 1, inputs || outputs);
  traits.add("batch-groups", dims.batch_groups > 1, batch || outputs);
  for (size_t i = 0; i < dims.window.size(); ++i) {
    const bool sharded = lhs.sharded(dims.lhs_spatial[i]) || out.sharded(dims.out_spatial[i]);
    traits.add("sharded-spatial", sharded);
    describe_window_dim(dims.window[i], sharded, traits);
  }
}

// Only a spatial dimension can go. The others take the letters that their number calls for.
void drop_convolution_dim(Op& op, const DroppedDims& dropped) {
  Layouts layouts = op.params.get<Layouts>("dimension_numbers");
  if (dropped.operands[1] == DroppedDims::kNone) return;
  const char gone = layouts[1][dropped.operands[1]];
  std::string spatial = layouts[1];
  std::erase_if(spatial, [](char letter) { return letter == 'I' || letter == 'O'; });
  const size_t position = spatial.find(gone);
  if (position == std::string::npos) return;
  for (const char* param : {"window_strides", "padding", "lhs_dilation", "rhs_dilation"})
    erase_entry(op, param, position);
  spatial.erase(position, 1);
  const std::string letters = spatial_letters(spatial.size());
  for (std::string& layout : layouts) {
    std::erase(layout, gone);
    for (char& letter : layout) {
      if (const size_t i = spatial.find(letter); i != std::string::npos) letter = letters[i];
    }
  }
  op.params.set("dimension_numbers", std::move(layouts));
}

// Fewer features or a smaller batch make fewer groups.
void refit_groups(Op& op, const Refit& refit) {
  const Dims& lhs = refit.operands[0].shape;
  const Dims& rhs = refit.operands[1].shape;
  const ConvDims dims = conv_dims(op, lhs, rhs);
  const auto fit = [&](std::string_view param, int64_t groups, int64_t size) {
    if (groups > 1)
      op.params.set(param, std::gcd(groups, std::gcd(size, rhs[dims.rhs_out_feature])));
  };
  fit("feature_group_count", dims.feature_groups, lhs[dims.lhs_feature]);
  fit("batch_group_count", dims.batch_groups, lhs[dims.lhs_batch]);
}

// The kernel takes the features of one group.
void resize_kernel(const Op& op, std::span<Shaped> operands) {
  const ConvDims dims = conv_dims(op, operands[0].shape, operands[1].shape);
  if (dims.feature_groups < 1) return;
  operands[1].shape[dims.rhs_in_feature] =
      operands[0].shape[dims.lhs_feature] / dims.feature_groups;
}

std::vector<Op> simpler_convolution(const Site& site) {
  return with_plainer_padding(*site.op, dims_of(site).window);
}

// NWC, WIO and NWC.
Reordering in_usual_layouts(const Site& site) {
  const ConvDims dims = dims_of(site);
  const auto framed = [](int64_t batch, Dims spatial, int64_t feature) {
    spatial.insert(spatial.begin(), batch);
    spatial.push_back(feature);
    return spatial;
  };
  Dims kernel = dims.rhs_spatial;
  kernel.insert(kernel.end(), {dims.rhs_in_feature, dims.rhs_out_feature});
  Reordering usual{*site.op,
                   {framed(dims.lhs_batch, dims.lhs_spatial, dims.lhs_feature), kernel},
                   framed(dims.out_batch, dims.out_spatial, dims.out_feature)};
  const std::string spatial = spatial_letters(dims.window.size());
  usual.op.params.set("dimension_numbers",
                      Layouts{"N" + spatial + "C", spatial + "IO", "N" + spatial + "C"});
  return usual;
}

std::vector<std::string_view> convolution_dim_traits() {
  std::vector<std::string_view> traits = window_traits({});
  traits.insert(traits.end(), {"feature-groups", "batch-groups"});
  return traits;
}

const OpGenerators::Add kConvolution(
    {"conv_general_dilated"},
    {.draw = draw_convolution,
     .weight = 8,
     .link = link_convolution,
     .growth = convolution_growth,
     .traits = {"sharded-batch", "sharded-spatial", "sharded-input-features",
                "sharded-output-features", "sharded-kernel"},
     .dim_traits = convolution_dim_traits(),
     .describe = describe_convolution,
     .tunable = {"feature_group_count", "batch_group_count", "lhs_dilation", "rhs_dilation",
                 "window_strides", "padding"},
     .drop_dim = drop_convolution_dim,
     .refit = refit_groups,
     .require = resize_kernel,
     .simpler = simpler_convolution,
     .reordered = in_usual_layouts});

}  // namespace
}  // namespace shardcheck::gen
