#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

Dims draw_window(Draft& draft, const ArrayType& x, bool inherits_axes) {
  Dims window = x.shape;
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (!draft.random.percent(x.rank() == 1 ? 95 : 65)) continue;
    window[dim] = draw_extent(draft, x.shape[dim], inherits_axes ? draft.step(x, dim) : 1);
  }
  return window;
}

void add_starts(Draft& draft, int rank) {
  const DType dtype = draw_index_dtype(draft.random);
  for (int dim = 0; dim < rank; ++dim) draft.add_indices(dtype, {});
}

void draw_dynamic_slice(Draft& draft) {
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  draft.op.params.set("slice_sizes", draw_window(draft, x, true));
  add_starts(draft, x.rank());
}

void draw_dynamic_update_slice(Draft& draft) {
  const ArrayType& x = draft.add_subject({.min_rank = 1});
  const Dims window = draw_window(draft, x, draft.random.percent(90));
  draft.add_operand(x.dtype, window, x.spec);
  add_starts(draft, x.rank());
}

size_t first_start(const Site& site) { return site.generator->indices.first; }

// The slice or the update.
const Value& window_of(const Site& site) {
  return first_start(site) == 1 ? site.out() : site.in(1);
}

int64_t last_start(const Site& site, int64_t dim) {
  return site.in().size(dim) - window_of(site).size(dim);
}

void draw_start_of(Random& random, const Site& site, size_t operand, Array& start) {
  const int64_t last = last_start(site, operand - first_start(site));
  start.set_integer(0, draw_start(random, last, start.dtype(), false));
}

void describe(const Site& site, Traits& traits) {
  for (int dim = 0; dim < site.in().rank(); ++dim) {
    const Value& start = site.in(first_start(site) + dim);
    const bool sharded = site.sharded(dim) || window_of(site).sharded(dim);
    traits.add("index-dtype", start.type->dtype != DType::I32);
    traits.add("partial", last_start(site, dim) > 0, sharded);
    if (start.data == nullptr) continue;
    const int64_t value = start.data->integer(0);
    traits.add("huge-start", value >= INT32_MAX);
    traits.add("start", value != 0, sharded);
    traits.add("out-of-range", value < 0 || value > last_start(site, dim), sharded);
  }
}

template <size_t kFirstStart>
void drop_dim(Op& op, const DroppedDims& dropped) {
  if (dropped.result == DroppedDims::kNone) return;
  op.in.erase(op.in.begin() + kFirstStart + dropped.result);
  erase_entry(op, "slice_sizes", dropped.result);
}

void refit_slice(Op& op, const Refit& refit) { rescale_entries(op, "slice_sizes", refit); }

const OpGenerators::Add kSlice({"dynamic_slice"},
                               {.draw = draw_dynamic_slice,
                                .weight = 5,
                                .indices = {1, SIZE_MAX, draw_start_of},
                                .traits = {"index-dtype", "huge-start"},
                                .dim_traits = {"partial", "start", "out-of-range"},
                                .describe = describe,
                                .tunable = {"slice_sizes"},
                                .drop_dim = drop_dim<1>,
                                .refit = refit_slice});
const OpGenerators::Add kUpdate({"dynamic_update_slice"},
                                {.draw = draw_dynamic_update_slice,
                                 .weight = 5,
                                 .linear = true,
                                 .indices = {2, SIZE_MAX, draw_start_of},
                                 .traits = {"index-dtype", "huge-start"},
                                 .dim_traits = {"partial", "start", "out-of-range"},
                                 .describe = describe,
                                 .drop_dim = drop_dim<2>});

}  // namespace
}  // namespace shardcheck::gen
