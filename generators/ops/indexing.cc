#include "spec/ops/indexing.h"

#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

// What gather and the scatters share. "The slices" are a gather's result or a scatter's updates.
struct Indexing {
  IndexDims dims;
  Dims slice_sizes;
  ArrayType indices;
  ArrayType slices;
  bool needs_out_sharding = false;
};

// Chooses what each dimension of the operand does. The rules index only whole dimensions, unless
// the op has an out_sharding.
void draw_operand_roles(Draft& draft, const ArrayType& x, Indexing& plan) {
  Random& random = draft.random;
  const int64_t surely =
      plan.needs_out_sharding ? random.below(x.rank()) : draw_whole_dim(draft, x);
  if (!x.spec.dims[surely].empty() && !draft.style.careless) plan.needs_out_sharding = true;
  plan.slice_sizes = x.shape;
  for (int dim = 0; dim < x.rank(); ++dim) {
    const bool may_cut =
        plan.needs_out_sharding || draft.style.careless || x.spec.dims[dim].empty();
    int64_t& size = plan.slice_sizes[dim];
    // A careless op mostly batches its sharded dimensions, on which its operands must agree.
    const bool batches =
        dim != surely && size > 0 &&
        random.percent(draft.style.careless && !x.spec.dims[dim].empty() ? 60 : 20);
    if (batches) {
      plan.dims.operand_batching.push_back(dim);
      size = 1;
    } else if (dim == surely || (may_cut && random.percent(30))) {
      plan.dims.index_map.push_back(dim);
      const bool collapsed = size > 0 && random.percent(60);
      size = collapsed ? 1 : draw_extent(draft, std::min<int64_t>(size, 4), 1);
      if (collapsed) plan.dims.collapsed.push_back(dim);
    } else if (may_cut && random.percent(15)) {
      size = draw_extent(draft, size, 1);
    }
  }
  random.shuffle(plan.dims.index_map);
}

// How many windows fit side by side in an indexed dimension.
int64_t slot_count(int64_t size, int64_t slice_size) {
  return std::max<int64_t>(size / std::max<int64_t>(slice_size, 1), 1);
}

void draw_indices_type(Draft& draft, const ArrayType& x, Indexing& plan) {
  Random& random = draft.random;
  const int batching = plan.dims.operand_batching.size();
  const int rank = batching + (x.rank() > 3 ? 1 : random.pick({1, 1, 1, 1, 2, 0}));
  int64_t room = 24;
  if (draft.op.name == "scatter") {
    room = 1;
    for (const int64_t dim : plan.dims.index_map)
      room *= slot_count(x.shape[dim], plan.slice_sizes[dim]);
  }
  ArrayType& indices = plan.indices = replicated_type(draw_index_dtype(random), Dims(rank));
  const Dims order = random.permutation(rank);
  for (int i = 0; i < rank; ++i) {
    if (i >= batching) {
      indices.shape[order[i]] = std::min<int64_t>(random.pick({2, 1, 3, 4, 4, 6, 8}), room);
      room /= indices.shape[order[i]];
      continue;
    }
    plan.dims.indices_batching.push_back(order[i]);
    indices.shape[order[i]] = x.shape[plan.dims.operand_batching[i]];
    indices.spec.dims[order[i]] = x.spec.dims[plan.dims.operand_batching[i]];
  }
  if (plan.needs_out_sharding || random.percent(30))
    add_axes(random, x.mesh, indices.shape, {}, 60, indices.spec);
}

Indexing draw_indexing(Draft& draft, const ArrayType& x) {
  Indexing plan{.needs_out_sharding = draft.wants_out_sharding(40)};
  draw_operand_roles(draft, x, plan);
  draw_indices_type(draft, x, plan);

  const Dims windowed = other_dims(x.rank(), plan.dims.collapsed, plan.dims.operand_batching);
  const int rank = plan.indices.rank() + windowed.size();
  plan.dims.window = draft.random.subset(rank, windowed.size());
  plan.slices = replicated_type(x.dtype, Dims(rank));
  for (int dim = 0, window = 0, batch = 0; dim < rank; ++dim) {
    const bool in_window = contains(plan.dims.window, dim);
    const int64_t source = in_window ? windowed[window++] : batch++;
    plan.slices.shape[dim] = (in_window ? plan.slice_sizes : plan.indices.shape)[source];
    plan.slices.spec.dims[dim] = (in_window ? x : plan.indices).spec.dims[source];
  }
  plan.indices.shape.push_back(plan.dims.index_map.size());
  draft.add_indices(plan.indices.dtype, plan.indices.shape, plan.indices.spec.dims);
  draft.op.params.set("dimension_numbers", plan.dims);
  return plan;
}

void draw_gather(Draft& draft) {
  const Indexing plan = draw_indexing(draft, draft.add_subject({.min_rank = 1, .max_rank = 4}));
  draft.op.params.set("slice_sizes", plan.slice_sizes).set("mode", std::string("clip"));
  if (plan.needs_out_sharding) draft.set_out_sharding(plan.slices.shape);
}

template <DTypes kDTypes>
void draw_scatter(Draft& draft) {
  const ArrayType& x = draft.add_subject({kDTypes, 1, 4});
  Indexing plan = draw_indexing(draft, x);
  if (plan.needs_out_sharding && draft.random.percent(50)) {
    plan.slices.spec = draw_spec(draft.random, x.mesh, plan.slices.shape);
  }
  draft.add_operand_like(plan.slices);
  draft.op.params.set("mode", std::string(draft.random.pick({"clip", "drop"})));
  if (plan.needs_out_sharding) draft.set_out_sharding(x.shape);
}

bool is_gather(const Site& site) { return site.operands.size() == 2; }
const Value& slices_of(const Site& site) { return is_gather(site) ? site.out() : site.in(2); }
IndexRoles roles_of(const Site& site) {
  return index_roles(*site.op, site.in().shape(), slices_of(site).shape());
}

// Deals each index vector a slot of its own, as far as they go, since the winner of an overlap is
// unspecified.
void draw_apart(Random& random, const Site& site, const IndexRoles& roles, Array& indices) {
  const Dims& index_map = site.params().get<IndexDims>("dimension_numbers").index_map;
  const int64_t width = index_map.size();
  const int64_t first = random.below(1 << 10);
  // A prime that divides no likely number of slots, so that stepping by it visits them all.
  constexpr int64_t kStep = 7919;
  for (int64_t i = 0; i < indices.size(); i += width) {
    int64_t slot = first + i / width * kStep;
    for (int64_t component = 0; component < width; ++component) {
      const int64_t size = site.in().size(index_map[component]);
      const int64_t slice_size = roles.operand[index_map[component]].slice_size;
      const int64_t slots = slot_count(size, slice_size);
      const int64_t last = (slots - 1) * slice_size;
      int64_t start = slot % slots * slice_size;
      // Clipping brings a start beyond either end back to the slot at that end.
      if (start == 0 || start == last) {
        const int64_t stray = draw_start(random, last, indices.dtype(), true);
        if ((start == 0 && stray < 0) || (start == last && stray > last)) start = stray;
      }
      indices.set_integer(i + component, start);
      slot /= slots;
    }
  }
}

void draw_index_vectors(Random& random, const Site& site, size_t, Array& indices) {
  const IndexRoles roles = roles_of(site);
  if (site.op->name == "scatter") return draw_apart(random, site, roles, indices);
  const Dims& index_map = site.params().get<IndexDims>("dimension_numbers").index_map;
  const bool strays = random.percent(60);
  for (int64_t i = 0; i < indices.size(); ++i) {
    const int64_t dim = index_map[i % index_map.size()];
    const int64_t last = site.in().size(dim) - roles.operand[dim].slice_size;
    const int64_t start = draw_start(random, last, indices.dtype(), true);
    indices.set_integer(i,
                        strays ? start : std::clamp<int64_t>(start, 0, std::max<int64_t>(last, 0)));
  }
}

void link_indexing(const Site& site, Links& links) {
  const IndexRoles roles = roles_of(site);
  const Value& indices = site.in(1);
  for (size_t dim = 0; dim < roles.operand.size(); ++dim) {
    const IndexedDim& role = roles.operand[dim];
    if (role.window_dim >= 0) links.join(site.in(), dim, slices_of(site), role.window_dim);
    if (role.batching_dim >= 0) links.join(site.in(), dim, indices, role.batching_dim);
  }
  for (size_t dim = 0; dim < roles.batch_dims.size(); ++dim)
    links.join(indices, dim, slices_of(site), roles.batch_dims[dim]);
  if (!is_gather(site)) links.join_all(site.in(), site.out());
}

// Few windows meet at any one element, and the oracle allows for it when more do.
Growth scatter_add_growth(const Site&) { return {Growth::Of::Sum, 4}; }

void describe_indexing(const Site& site, Traits& traits) {
  const IndexRoles roles = roles_of(site);
  const Value& indices = site.in(1);
  traits.add("index-dtype", indices.type->dtype != DType::I32);
  traits.add("sharded-indices", indices.sharded_dims != 0);
  traits.add("index-vector", indices.shape().back() > 1);
  if (!is_gather(site)) traits.add("drop", site.params().get<std::string>("mode") == "drop");
  for (int dim = 0; dim < site.in().rank(); ++dim) {
    const IndexedDim& role = roles.operand[dim];
    const bool sharded = is_gather(site) ? site.in().sharded(dim) : site.sharded(dim);
    const int64_t last = site.in().size(dim) - role.slice_size;
    traits.add("indexed", role.component >= 0, sharded);
    traits.add("batching", role.batching_dim >= 0, sharded);
    traits.add("partial-window", role.window_dim >= 0 && last > 0, sharded);
    if (role.component < 0 || indices.data == nullptr) continue;
    int64_t least = 0;
    int64_t most = 0;
    for (int64_t i = role.component; i < indices.data->size(); i += indices.shape().back()) {
      least = std::min(least, indices.data->integer(i));
      most = std::max(most, indices.data->integer(i));
    }
    traits.add("huge-index", most >= INT32_MAX);
    traits.add("out-of-range", least < 0 || most > last, sharded);
  }
}

void drop_indexing_dim(Op& op, const DroppedDims& dropped) {
  IndexDims dims = op.params.get<IndexDims>("dimension_numbers");
  erase_dim(dims.window, op.in.size() == 2 ? dropped.result : dropped.operands[2]);
  erase_dim(dims.collapsed, dropped.operands[0]);
  erase_dim(dims.index_map, dropped.operands[0]);
  erase_dim(dims.operand_batching, dropped.operands[0]);
  erase_dim(dims.indices_batching, dropped.operands[1]);
  op.params.set("dimension_numbers", std::move(dims));
  erase_entry(op, "slice_sizes", dropped.operands[0]);
}

// Shorter index vectors index fewer dimensions.
void refit_indexing(Op& op, const Refit& refit) {
  IndexDims dims = op.params.get<IndexDims>("dimension_numbers");
  const Dims& indices = refit.operands[1].shape;
  if (!indices.empty() && indices.back() < std::ssize(dims.index_map)) {
    dims.index_map.resize(indices.back());
    op.params.set("dimension_numbers", dims);
  }
  if (op.params.find("slice_sizes") == nullptr) return;
  rescale_entries(op, "slice_sizes", refit);
  Dims sizes = op.params.get<Dims>("slice_sizes");
  for (const int64_t dim : dims.collapsed) sizes[dim] = 1;
  for (const int64_t dim : dims.operand_batching) sizes[dim] = 1;
  op.params.set("slice_sizes", std::move(sizes));
}

OpGenerator indexing(void (*draw)(Draft&), Growth (*growth)(const Site&), int weight) {
  OpGenerator generator{.draw = draw,
                        .weight = weight,
                        .link = link_indexing,
                        .growth = growth,
                        .indices = {1, 2, draw_index_vectors},
                        .traits = {"index-dtype", "sharded-indices", "index-vector", "huge-index"},
                        .dim_traits = {"indexed", "batching", "partial-window", "out-of-range"},
                        .describe = describe_indexing,
                        .tunable = {"mode", "slice_sizes"},
                        .drop_dim = drop_indexing_dim,
                        .refit = refit_indexing};
  if (draw != draw_gather) generator.traits.emplace_back("drop");
  return generator;
}

const OpGenerators::Add kGather({"gather"}, indexing(draw_gather, nullptr, 6));
const OpGenerators::Add kScatter({"scatter"}, indexing(draw_scatter<DTypes::Any>, nullptr, 3));
const OpGenerators::Add kScatterAdd({"scatter_add"},
                                    indexing(draw_scatter<DTypes::Numeric>, scatter_add_growth, 4));

}  // namespace
}  // namespace shardcheck::gen
