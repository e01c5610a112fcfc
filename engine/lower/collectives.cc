// A collective is a plain op on the levels of its axes. The exchange that its result's layout calls
// for then has the collective's own pattern.
#include "engine/lower/batching.h"
#include "engine/partition/axes.h"
#include "spec/lists.h"

namespace shardcheck::lower {
namespace {

struct Group {
  Levels& levels;
  const Op& op;
  Dims members;  // the levels of axis_name

  bool tiled() const { return op.params.get_or("tiled", false); }
  int64_t size() const { return element_count(levels.sizes_of(members)); }

  Mapped add_dim(const Mapped& x, int64_t dim) const {
    return levels.reshape(x, inserted(levels.inner_shape(x), dim, 1));
  }
  Mapped drop_dim(const Mapped& x, int64_t dim) const {
    return levels.reshape(x, erased(levels.inner_shape(x), dim));
  }
  Mapped join(const Mapped& x, int64_t dim, bool as_tiles) const {
    return levels.join(as_tiles ? x : add_dim(x, dim), members, dim);
  }
  Mapped cut(const Mapped& x, int64_t dim, bool as_tiles) const {
    const Mapped parts = levels.split(x, members, dim);
    return as_tiles ? parts : drop_dim(parts, dim);
  }
};

Mapped psum(const Group& group, const Mapped& x) {
  const Mapped terms = group.levels.expand(x, group.members);
  return {group.levels.trace.sum(terms.var, level_places(terms.levels, group.members)),
          without(terms.levels, group.members)};
}

Mapped all_gather(const Group& group, const Mapped& x) {
  const Mapped whole = group.join(x, group.op.params.get<int64_t>("axis"), group.tiled());
  return group.levels.expand(whole, group.members);
}

// The receivers get a dimension of their own first, since both parameters may name the same one.
Mapped all_to_all(const Group& group, Mapped x) {
  const int64_t split_dim = group.op.params.get<int64_t>("split_axis");
  if (group.tiled()) {
    Dims shape = group.levels.inner_shape(x);
    shape[split_dim] /= group.size();
    x = group.levels.reshape(x, inserted(shape, split_dim, group.size()));
  }
  x.var = group.levels.trace.move_dim(x.var, x.lead() + split_dim, x.lead());
  const int64_t concat_dim = group.op.params.get<int64_t>("concat_axis") + 1;
  return group.cut(group.join(x, concat_dim, group.tiled()), 0, false);
}

// In a trace, ppermute permutes the indices of its `dimension`.
Mapped ppermute(const Group& group, const Mapped& x) {
  Mapped rows = group.join(x, 0, false);
  Params params = group.op.params;
  params.set("dimension", int64_t{rows.lead()});
  rows.var = group.levels.trace.emit("ppermute", {rows.var}, std::move(params));
  return group.cut(rows, 0, false);
}

}  // namespace

Mapped lower_collective(Levels& levels, const Op& op, const Mapped& x) {
  const Axes& axes = op.params.get<Axes>("axis_name");
  const Group group{levels, op, levels.levels_of(axes)};
  if (op.name == "psum") return psum(group, x);
  if (op.name == "all_gather") return all_gather(group, x);
  if (op.name == "all_to_all") return all_to_all(group, x);
  if (op.name == "psum_scatter") {
    return group.cut(psum(group, x), op.params.get<int64_t>("scatter_dimension"), group.tiled());
  }
  const Axes in_mesh_order = partition::joined_axes(levels.trace.type(x.var).mesh, axes, {});
  return ppermute({levels, op, levels.levels_of(in_mesh_order)}, x);
}

}  // namespace shardcheck::lower
