#include "engine/partition/partitioner.h"

#include <algorithm>

#include "spec/lists.h"

namespace shardcheck::partition {
namespace {

// Neighbouring ops mostly share layouts. Looking further back would make long programs quadratic.
constexpr size_t kRememberedLayouts = 32;

bool same_elements(const Tile& held, const Tile& needed) {
  return held.box == needed.box || (is_empty(held.box) && is_empty(needed.box));
}

bool covers(const Tile& held, const Tile& needed) {
  const auto within = [](Range outer, Range inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
  };
  return is_empty(needed.box) ||
         std::equal(held.box.begin(), held.box.end(), needed.box.begin(), within);
}

// Whether the devices can use their own tiles of `x`, with no sums to add up first.
bool in_place(const Value& x, const Layout& needs, const Axes& unreduced,
              bool (*suffices)(const Tile& held, const Tile& needed)) {
  return without(x.spec.unreduced, unreduced).empty() &&
         std::equal(x.layout().begin(), x.layout().end(), needs.begin(), suffices);
}

}  // namespace

const Layout& Partitioner::layout(const Dims& shape, const PartitionSpec& spec) {
  for (const KnownLayout& known : known_layouts_) {
    if (known.shape == shape && known.spec == spec) return *known.layout;
  }
  if (known_layouts_.size() == kRememberedLayouts) known_layouts_.clear();
  const Layout& layout = schedule_.store(layout_of(mesh_, shape, spec));
  known_layouts_.push_back({shape, spec, &layout});
  return layout;
}

Value Partitioner::place(const Input& input, const PartitionSpec& spec) {
  const ArrayType& type = input.type;
  Value value = plan(type.dtype, type.shape, normal_spec(mesh_, spec, type.rank()));
  value.tiled = schedule_.place(input.name, type.dtype, value.layout());
  return value;
}

Value Partitioner::plan(DType dtype, Dims shape, PartitionSpec spec) {
  const Layout& tiles = layout(shape, spec);
  return {std::move(shape), std::move(spec), {dtype, &tiles}};
}

Value Partitioner::compute(std::vector<Tiled> in, Value planned, Schedule::Work work) {
  planned.tiled = schedule_.compute(std::move(in), {planned.tiled}, std::move(work))[0];
  return planned;
}

Tiled Partitioner::fetch(const Value& x, const PartitionSpec& spec) {
  if (x.spec == spec) return x.tiled;
  return fetch_at_least(x, layout(x.shape, spec), spec.unreduced);
}

Tiled Partitioner::fetch(const Value& x, const Value& result, const NeededBox& needed,
                         const Axes& unreduced) {
  return fetch_at_least(x, needs(x, result, needed), unreduced);
}

Layout Partitioner::needs(const Value& x, const Value& result, const NeededBox& needed) const {
  Layout tiles;
  tiles.reserve(result.layout().size());
  for (const Tile& tile : result.layout()) {
    tiles.push_back({tile.device, is_empty(tile.box) ? Box(x.rank()) : needed(tile.box)});
  }
  return tiles;
}

Tiled Partitioner::fetch_at_least(const Value& x, const Layout& needs, const Axes& unreduced) {
  if (in_place(x, needs, unreduced, covers)) return x.tiled;
  return exchange(x, needs, unreduced, Reducer::Sum);
}

Tiled Partitioner::fetch_exactly(const Value& x, Layout needs, const Axes& unreduced) {
  if (in_place(x, needs, unreduced, same_elements)) return x.tiled;
  return exchange(x, std::move(needs), unreduced, Reducer::Sum);
}

// The coordinates of a position along the axes, row-major in mesh order.
int64_t Partitioner::part_at(int position, const Axes& axes) const {
  int64_t part = 0;
  if (axes.empty()) return part;
  int64_t stride = mesh_.size();
  for (const MeshAxis& axis : mesh_.axes()) {
    stride /= axis.size;
    if (contains(axes, axis.name)) part = part * axis.size + position / stride % axis.size;
  }
  return part;
}

Tiled Partitioner::exchange(const Value& x, Layout needs, const Axes& unreduced, Reducer reducer) {
  const Axes kept = common_axes(x.spec.unreduced, unreduced);
  std::vector<Move> moves;
  Move& move = moves.emplace_back(Move{x.dtype(), x.layout(), std::move(needs)});
  for (int position = 0; position < mesh_.size(); ++position) {
    move.needs[position].part = part_at(position, kept);
  }
  if (kept.size() < x.spec.unreduced.size()) move.reduce_by_position(reducer);
  return schedule_.exchange({x.tiled}, std::move(moves))[0];
}

Value Partitioner::reshard(Value x, PartitionSpec spec, Reducer reducer) {
  if (x.spec == spec) return x;
  return copy(x, std::move(spec), reducer);
}

Value Partitioner::copy(const Value& x, PartitionSpec spec, Reducer reducer) {
  Value result = plan(x.dtype(), x.shape, std::move(spec));
  if (!without(result.spec.unreduced, x.spec.unreduced).empty()) {
    return split_into_sums(x, std::move(result), reducer);
  }
  result.tiled.slot = exchange(x, result.layout(), result.spec.unreduced, reducer).slot;
  return result;
}

// Along an axis that turns unreduced, one device takes each element and the others hold zero. It is
// the device that has the element, where the axis shards `x`, and otherwise the first.
Value Partitioner::split_into_sums(const Value& x, Value result, Reducer reducer) {
  const Axes gained = without(result.spec.unreduced, x.spec.unreduced);
  Axes first_takes_all = gained;
  Layout shares = result.layout();
  for (int dim = 0; dim < x.rank(); ++dim) {
    if (!without(x.spec.dims[dim], gained).empty()) continue;
    first_takes_all = without(first_takes_all, x.spec.dims[dim]);
    for (int position = 0; position < mesh_.size(); ++position) {
      Range& share = shares[position].box[dim];
      share = intersection(share, x.layout()[position].box[dim]);
    }
  }
  std::vector<bool> takes_share(mesh_.size());
  for (int position = 0; position < mesh_.size(); ++position) {
    takes_share[position] = part_at(position, first_takes_all) == 0;
    if (!takes_share[position]) shares[position].box = Box(x.rank());
  }
  const Tiled taken = exchange(x, std::move(shares), result.spec.unreduced, reducer);
  return compute({taken}, std::move(result), [takes_share](const Local& local) {
    local.fill(local.out[0], 0);
    if (takes_share[local.position]) local.copy(local.out[0], local.in[0], *local.in[0].box);
  });
}

Value Partitioner::summed(const Value& x, Axes unreduced) {
  return reshard(x, {x.spec.dims, std::move(unreduced)});
}

Value Partitioner::deliver(Value x, const ArrayType& type, Reducer reducer) {
  PartitionSpec spec = settled_spec(type, x.spec);
  return reshard(std::move(x), std::move(spec), reducer);
}

Axes OpCall::kept_unreduced(std::span<const Value> linear) const {
  Axes kept = common_axes(linear[0].spec.unreduced, type().spec.unreduced);
  for (const Value& operand : linear.subspan(1)) kept = common_axes(kept, operand.spec.unreduced);
  return kept;
}

std::pair<Axes, Axes> OpCall::kept_unreduced_of_factors() const {
  const Axes lhs = kept_unreduced(in[0]);
  return {lhs, without(kept_unreduced(in[1]), lhs)};
}

Value OpCall::plan(const Alignment& alignment) const {
  return partitioner.plan(type().dtype, type().shape, alignment.result_spec(partitioner.mesh()));
}

Value OpCall::plan_moved(const ArrayType& result, std::span<const Labelled> operands,
                         const Axes& unreduced) const {
  const Alignment alignment(result, operands, unreduced);
  PartitionSpec spec = settled_spec(result, alignment.result_spec(partitioner.mesh()));
  spec.unreduced = unreduced;
  return partitioner.plan(result.dtype, result.shape, std::move(spec));
}

std::vector<Value> OpCall::finish(std::vector<Tiled> operands, Value planned, Schedule::Work work,
                                  Reducer reducer) const {
  Value computed = partitioner.compute(std::move(operands), std::move(planned), std::move(work));
  std::vector<Value> results;
  results.push_back(partitioner.deliver(std::move(computed), type(), reducer));
  return results;
}

}  // namespace shardcheck::partition
