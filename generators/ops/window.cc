#include "generators/ops/window.h"

#include "spec/ceil_div.h"
#include "spec/ops/checks.h"

namespace shardcheck::gen {
namespace {

Dims column(const std::vector<WindowDim>& window, int64_t WindowDim::* field) {
  Dims values;
  values.reserve(window.size());
  for (const WindowDim& dim : window) values.push_back(dim.*field);
  return values;
}

DimsList padding_of(const std::vector<WindowDim>& window) {
  DimsList padding;
  padding.reserve(window.size());
  for (const WindowDim& dim : window) padding.push_back({dim.low, dim.high});
  return padding;
}

WindowDim draw_unpadded(Random& random, const WindowStyle& style, int64_t size) {
  WindowDim window{.size = random.pick({2, 1, 2, 3, 3, 4, 5}),
                   .stride = random.pick({1, 1, 1, 2, 2, 3})};
  if (style.base_dilation && size <= 32 && random.percent(25))
    window.base_dilation = random.pick({2, 2, 3});
  if (style.window_dilation && random.percent(25)) window.window_dilation = random.pick({2, 2, 3});
  return window;
}

// Draws the dimensions of a window over all of `x`, and sets window_dimensions.
std::vector<WindowDim> draw_whole_window(Draft& draft, const ArrayType& x, const WindowStyle& style,
                                         bool inherits_axes) {
  std::vector<WindowDim> window(x.rank());
  const int64_t surely = draft.random.below(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (dim != surely && !draft.random.percent(x.rank() > 2 ? 30 : 50)) continue;
    window[dim] =
        draw_window_dim(draft, style, x.shape[dim], inherits_axes ? draft.step(x, dim) : 1);
  }
  draft.op.params.set("window_dimensions", column(window, &WindowDim::size));
  set_window(draft.op, window, style, "base_dilation", "window_dilation");
  return window;
}

void draw_reduce_window(Draft& draft) {
  const ArrayType& x = draft.add_subject({DTypes::Real, 1, 4});
  const std::string reducer = draft.random.pick({"sum", "sum", "max", "min"});
  draft.op.params.set("reducer", reducer);
  WindowStyle style{draw_padding_name(draft.random)};
  style.window_dilation = reducer == "sum" || !draft.nesting.differentiated;
  draw_whole_window(draft, x, style, true);
}

constexpr WindowStyle kPlainWindows{
    .base_dilation = false, .window_dilation = false, .negative_padding = false};

void draw_select_and_scatter(Draft& draft) {
  const ArrayType& x =
      draft.add_subject({.dtypes = DTypes::Real, .min_rank = 1, .max_rank = 4, .filled = true});
  WindowStyle style = kPlainWindows;
  style.padding = draw_padding_name(draft.random);
  draft.op.params.set("select", std::string(draft.random.pick({"ge", "le"})));
  draw_whole_window(draft, x, style, draft.random.percent(70));
  const std::vector<WindowDim> window = reduce_window_dims(draft.op, x.shape);
  Dims counts(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) counts[dim] = window_count(window[dim], x.shape[dim]);
  draft.add_operand(x.dtype, counts, x.spec);
  std::swap(draft.op.in[0], draft.op.in[1]);
}

// The operand that the window slides over is the last.
std::vector<WindowDim> window_of(const Site& site) {
  return reduce_window_dims(*site.op, site.operands.back()->shape());
}

Growth window_growth(const Site& site) {
  const auto* reducer = site.params().find<std::string>("reducer");
  if (reducer != nullptr && *reducer != "sum") return {};
  return {.terms =
              static_cast<double>(element_count(site.params().get<Dims>("window_dimensions")))};
}

void describe_window(const Site& site, Traits& traits) {
  const auto* reducer = site.params().find<std::string>("reducer");
  traits.add("max-or-min", reducer != nullptr && *reducer != "sum");
  const std::vector<WindowDim> window = window_of(site);
  for (size_t dim = 0; dim < window.size(); ++dim) {
    describe_window_dim(window[dim], site.sharded(dim) || site.operands.back()->sharded(dim),
                        traits);
  }
}

void drop_window_dim(Op& op, const DroppedDims& dropped) {
  for (const char* param :
       {"window_dimensions", "window_strides", "padding", "base_dilation", "window_dilation"}) {
    erase_entry(op, param, dropped.result);
  }
}

std::vector<Op> simpler_window(const Site& site) {
  return with_plainer_padding(*site.op, window_of(site));
}

// The source must have an element for each window.
void resize_source(const Op& op, std::span<Shaped> operands) {
  const std::vector<WindowDim> window = reduce_window_dims(op, operands[1].shape);
  for (size_t dim = 0; dim < window.size(); ++dim) {
    operands[0].shape[dim] = window_count(window[dim], operands[1].shape[dim]);
  }
}

const OpGenerators::Add kReduceWindow({"reduce_window"},
                                      {.draw = draw_reduce_window,
                                       .weight = 7,
                                       .growth = window_growth,
                                       .traits = {"max-or-min"},
                                       .dim_traits = window_traits({}),
                                       .describe = describe_window,
                                       .tunable = {"reducer", "base_dilation", "window_dilation",
                                                   "window_strides", "window_dimensions",
                                                   "padding"},
                                       .drop_dim = drop_window_dim,
                                       .simpler = simpler_window});
const OpGenerators::Add kSelectAndScatter({"select_and_scatter_add"},
                                          {.draw = draw_select_and_scatter,
                                           .weight = 3,
                                           .growth = window_growth,
                                           .dim_traits = window_traits(kPlainWindows),
                                           .describe = describe_window,
                                           .tunable = {"select", "window_strides",
                                                       "window_dimensions", "padding"},
                                           .drop_dim = drop_window_dim,
                                           .require = resize_source,
                                           .simpler = simpler_window});

}  // namespace

std::string_view draw_padding_name(Random& random) {
  return random.pick({"", "", "", "SAME", "VALID"});
}

WindowDim draw_window_dim(Draft& draft, const WindowStyle& style, int64_t size, int64_t step) {
  Random& random = draft.random;
  if (!style.padding.empty()) {
    for (int attempt = 0; attempt < 4; ++attempt) {
      const WindowDim window = draw_unpadded(random, style, size);
      const int64_t count =
          style.padding == "SAME" ? ceil_div(size, window.stride) : window_count(window, size);
      if ((count > 0 || draft.style.empty_arrays) && count % step == 0) return window;
    }
    return {};
  }
  WindowDim window = draw_unpadded(random, style, size);
  const int64_t spread = schema::dilated_size(size, window.base_dilation);
  const int64_t extent = schema::dilated_size(window.size, window.window_dilation);
  const int64_t least = style.negative_padding ? -spread / 2 : 0;
  window.low = std::max<int64_t>(random.pick({0, 0, 1, 1, 2, 3, -1, -2}), least);
  window.high = std::max<int64_t>(random.pick({0, 0, 1, 1, 2, 3, -1, -2}), least);
  window.high = std::max(window.high, extent - spread - window.low);
  while (window_count(window, size) % step != 0) ++window.high;
  return window;
}

void set_window(Op& op, const std::vector<WindowDim>& window, const WindowStyle& style,
                std::string_view base_dilation, std::string_view window_dilation) {
  op.params.set("window_strides", column(window, &WindowDim::stride));
  if (style.padding.empty()) {
    op.params.set("padding", padding_of(window));
  } else {
    op.params.set("padding", std::string(style.padding));
  }
  for (const auto& [param, field] : {std::pair(base_dilation, &WindowDim::base_dilation),
                                     std::pair(window_dilation, &WindowDim::window_dilation)}) {
    Dims values = column(window, field);
    if (element_count(values) != 1) op.params.set(param, std::move(values));
  }
}

std::vector<std::string_view> window_traits(const WindowStyle& style) {
  std::vector<std::string_view> traits{"window", "stride", "padding"};
  if (style.negative_padding) traits.insert(traits.end(), {"negative-low", "negative-high"});
  if (style.base_dilation) traits.emplace_back("base-dilation");
  if (style.window_dilation) traits.emplace_back("window-dilation");
  return traits;
}

void describe_window_dim(const WindowDim& window, bool sharded, Traits& traits) {
  traits.add("window", window.size > 1, sharded);
  traits.add("stride", window.stride > 1, sharded);
  traits.add("padding", window.low != 0 || window.high != 0, sharded);
  traits.add("negative-low", window.low < 0, sharded);
  traits.add("negative-high", window.high < 0, sharded);
  traits.add("base-dilation", window.base_dilation > 1, sharded);
  traits.add("window-dilation", window.window_dilation > 1, sharded);
}

std::vector<Op> with_plainer_padding(const Op& op, const std::vector<WindowDim>& window) {
  std::vector<Op> ops(2, op);
  ops[0].params.set("padding", std::string("VALID"));
  ops[1].params.set("padding", padding_of(window));
  return ops;
}

}  // namespace shardcheck::gen
