#include "engine/lower/levels.h"

#include <algorithm>

#include "spec/lists.h"
#include "spec/ops/dims.h"

namespace shardcheck::lower {

Dims level_union(const Dims& a, const Dims& b) {
  const Dims both = joined(a, without(b, a));
  return sizes_at(both, sorting_order(both));
}

Dims level_places(const Dims& levels, const Dims& some) {
  Dims places;
  for (const int64_t level : some) {
    places.push_back(std::find(levels.begin(), levels.end(), level) - levels.begin());
  }
  return places;
}

Dims Levels::levels_of(const Axes& axes) const {
  Dims levels;
  for (const std::string& axis : axes) {
    for (size_t level = 0; level < stack.size(); ++level) {
      if (stack[level].is_manual && stack[level].axes[0] == axis) levels.push_back(level);
    }
  }
  return levels;
}

Axes Levels::axes_of(const Dims& levels) const {
  Axes axes;
  for (const Axes& more : leading_spec(levels).dims) {
    axes.append_range(more);
  }
  return axes;
}

Dims Levels::sizes_of(const Dims& levels) const {
  Dims sizes;
  for (const int64_t level : levels) sizes.push_back(stack[level].size);
  return sizes;
}

Dims Levels::inner_shape(const Mapped& x) const {
  const Dims& shape = trace.shape(x.var);
  return {shape.begin() + x.lead(), shape.end()};
}

// Two vmaps may share an axis where no value of the program has examples of both. A value that is
// only repeated along one can, and the first level then keeps the axis.
PartitionSpec Levels::leading_spec(const Dims& levels) const {
  PartitionSpec spec;
  for (const int64_t level : levels) {
    Axes axes = stack[level].axes;
    for (const Axes& taken : spec.dims) axes = without(axes, taken);
    spec.dims.push_back(std::move(axes));
  }
  return spec;
}

Mapped Levels::pin(Mapped x, const ArrayType& inner) {
  const Axes taken = axes_of(x.levels);
  PartitionSpec spec = leading_spec(x.levels);
  for (const Axes& axes : inner.spec.dims) spec.dims.push_back(without(axes, taken));
  spec.unreduced = without(inner.spec.unreduced, taken);
  spec.reduced = without(inner.spec.reduced, taken);
  x.var = trace.pin(x.var, std::move(spec), inner.mesh);
  return x;
}

Mapped Levels::expand(const Mapped& x, const Dims& levels) {
  const Dims all = level_union(x.levels, levels);
  if (all == x.levels) return x;
  const Dims shape = joined(sizes_of(all), inner_shape(x));
  const Dims targets = joined(level_places(all, x.levels), dim_range(all.size(), shape.size()));
  return {trace.pin(trace.broadcast(x.var, shape, targets), leading_spec(all)), all};
}

Mapped Levels::reshape(Mapped x, const Dims& inner_shape) {
  x.var = trace.reshape(x.var, joined(sizes_of(x.levels), inner_shape));
  return x;
}

Mapped Levels::shard_dim(Mapped x, const Dims& levels, int64_t dim) {
  PartitionSpec spec = leading_spec(x.levels);
  spec.dims.resize(x.lead() + dim);
  spec.dims.push_back(without(axes_of(levels), axes_of(x.levels)));
  x.var = trace.pin(x.var, std::move(spec));
  return x;
}

Mapped Levels::join(const Mapped& x, const Dims& levels, int64_t dim) {
  if (levels.empty()) return x;
  const Mapped parts = expand(x, levels);
  const Dims rest = without(parts.levels, levels);
  const int64_t place = parts.lead() + dim;
  Dims order = joined(level_places(parts.levels, rest), dim_range(parts.lead(), place));
  order = joined(order, level_places(parts.levels, levels));
  order = joined(order, dim_range(place, trace.rank(parts.var)));
  Dims shape = inner_shape(x);
  shape[dim] *= element_count(sizes_of(levels));
  return shard_dim(reshape({trace.transpose(parts.var, order), rest}, shape), levels, dim);
}

Mapped Levels::split(const Mapped& x, const Dims& levels, int64_t dim) {
  if (levels.empty()) return x;
  const Dims sizes = sizes_of(levels);
  Dims shape = inner_shape(x);
  // Only an empty vmap has a level of size 0, and it runs no op.
  shape[dim] /= element_count(sizes);
  shape.insert(shape.begin() + dim, sizes.begin(), sizes.end());
  const Dims held = joined(x.levels, levels);
  PartitionSpec spec = leading_spec(held);
  spec.dims.insert(spec.dims.begin() + x.lead(), dim, Axes());
  const Var parts = trace.pin(reshape(shard_dim(x, levels, dim), shape).var, std::move(spec));

  const int64_t place = x.lead() + dim;
  const Dims level_dims = joined(dim_range(0, x.lead()), dim_range(place, place + sizes.size()));
  const Dims order =
      joined(sizes_at(level_dims, sorting_order(held)), other_dims(trace.rank(parts), level_dims));
  return {trace.transpose(parts, order), level_union(x.levels, levels)};
}

}  // namespace shardcheck::lower
