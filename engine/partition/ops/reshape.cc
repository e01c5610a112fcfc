#include <algorithm>

#include "engine/kernels/copy_kernel.h"
#include "engine/partition/partitioner.h"

namespace shardcheck::partition {
namespace {

// Dimensions of the operand that hold the same elements as some of the result.
//   [2,3,4] to [6,2,2] has the groups [2,3] to [6], and [4] to [2,2].
struct Group {
  Range from;
  Range to;
};

// The array must have elements.
std::vector<Group> groups_of(const Dims& from, const Dims& to) {
  std::vector<Group> groups;
  int64_t i = 0;
  int64_t j = 0;
  while (i < std::ssize(from) || j < std::ssize(to)) {
    const Range first{i, j};
    int64_t from_size = 1;
    int64_t to_size = 1;
    do {
      if (i < std::ssize(from) && from_size <= to_size) {
        from_size *= from[i++];
      } else {
        to_size *= to[j++];
      }
    } while (from_size != to_size);
    groups.push_back({{first.begin, i}, {first.end, j}});
  }
  return groups;
}

// Axes can follow a group only from its major dimension to its major dimension.
Labels major_dims(const std::vector<Group>& groups, const Dims& from, const Dims& to) {
  const auto major = [](const Dims& shape, Range dims) {
    while (dims.size() > 0 && shape[dims.begin] == 1) ++dims.begin;
    return dims.size() > 0 ? dims.begin : kWhole;
  };
  Labels labels(from.size(), kWhole);
  for (const Group& group : groups) {
    const int64_t dim = major(from, group.from);
    if (dim != kWhole) labels[dim] = major(to, group.to);
  }
  return labels;
}

// A box of the operand that holds the elements of a box of the result.
Box enclosing_box(const std::vector<Group>& groups, const Dims& from, const Dims& to,
                  const Box& result) {
  Box box = whole_box(from);
  for (const Group& group : groups) {
    int64_t first = 0;
    int64_t last = 0;
    int64_t stride = 1;
    for (int64_t dim = group.to.begin; dim < group.to.end; ++dim) {
      first = first * to[dim] + result[dim].begin;
      last = last * to[dim] + result[dim].end - 1;
      stride *= to[dim];
    }
    for (int64_t dim = group.from.begin; dim < group.from.end; ++dim) {
      stride /= from[dim];
      box[dim] = {first / stride, last / stride + 1};
      if (box[dim].size() > 1) break;
      first %= stride;
      last %= stride;
    }
  }
  return box;
}

bool same_sizes(const Layout& a, const Layout& b) {
  return std::equal(a.begin(), a.end(), b.begin(), [](const Tile& x, const Tile& y) {
    return element_count(x.box) == element_count(y.box);
  });
}

void pick_elements(const Local& local, const Dims& from, const Dims& to) {
  const View& x = local.in[0];
  const View& out = local.out[0];
  const Box whole = whole_box(to);
  const View flat({}, whole);
  Loops<1> flat_index({flat.offset(*out.box)});
  for (int dim = 0; dim < out.rank(); ++dim) flat_index.add(out.size(dim), {flat.strides[dim]});
  Loops<1> source({x.origin});
  for (int dim = 0; dim < x.rank(); ++dim) source.add(from[dim], {x.strides[dim]});
  local.launch(kernels::ReshapeKernel{out.elements, x.elements, flat_index, source},
               flat_index.total());
}

std::vector<Value> reshape(const OpCall& call) {
  Partitioner& partitioner = call.partitioner;
  const Value& x = call.in[0];
  const ArrayType& type = call.type();
  const Axes kept = call.kept_unreduced(x);
  const auto groups =
      element_count(x.shape) == 0 ? std::vector<Group>() : groups_of(x.shape, type.shape);
  const Labelled operand{&x.spec, major_dims(groups, x.shape, type.shape)};
  const auto needed = [&](const Box& box) {
    return enclosing_box(groups, x.shape, type.shape, box);
  };

  // Where the result's shards are not boxes of the operand, reshape first and reshard after.
  Value result = call.plan_moved(type, {&operand, 1}, kept);
  Layout needs = partitioner.needs(x, result, needed);
  if (!same_sizes(needs, result.layout())) {
    result = call.plan(Alignment(type, {&operand, 1}, kept));
    needs = partitioner.needs(x, result, needed);
  }
  if (same_sizes(needs, result.layout())) {
    result.tiled.slot = partitioner.fetch_exactly(x, std::move(needs), kept).slot;
    return {partitioner.deliver(std::move(result), type)};
  }
  const Tiled fetched = partitioner.fetch(x, result, needed, kept);
  return call.finish(
      {fetched}, std::move(result),
      [from = x.shape, to = type.shape](const Local& local) { pick_elements(local, from, to); });
}

const OpPartitions::Add kReshape({"reshape"}, {reshape});

}  // namespace
}  // namespace shardcheck::partition
