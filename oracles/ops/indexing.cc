#include "spec/ops/indexing.h"

#include <algorithm>
#include <string>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"
#include "spec/limits.h"

// Ops whose places come from the values of an operand.
namespace shardcheck::oracle {
namespace {

// A u64 index may be past any i64.
int64_t index_at(const Value& indices, int64_t at) {
  const Number index = element(indices.array, at);
  return index.real > static_cast<double>(kMaxElements) ? kMaxElements
                                                        : static_cast<int64_t>(index.integer);
}

// The window of the first operand whose starts are the last operands, clamped so that it fits.
struct DynamicWindow {
  Offsets offsets;
  bool is_free = false;
};

DynamicWindow dynamic_window(const Call& call, const Dims& sizes) {
  const Dims& shape = call.in(0).shape();
  DynamicWindow window;
  Dims starts(shape.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const Value& start = call.in(call.operands.size() - shape.size() + dim);
    starts[dim] = std::clamp<int64_t>(index_at(start, 0), 0, shape[dim] - sizes[dim]);
    window.is_free = window.is_free || start.is_free(0);
  }
  window.offsets = box_offsets(shape, starts, sizes);
  return window;
}

Value dynamic_slice(const Call& call) {
  const DynamicWindow window = dynamic_window(call, call.shape());
  Value result = take(call.in(0), window.offsets, call.shape());
  if (window.is_free) result.set_all_free();
  return result;
}

Value dynamic_update_slice(const Call& call) {
  const DynamicWindow window = dynamic_window(call, call.in(1).shape());
  Value result = call.in(0);
  put(result, window.offsets, call.in(1));
  if (window.is_free) result.set_all_free();
  return result;
}

// The element of the operand that one element of the slices stands for.
struct Place {
  int64_t offset = 0;
  bool clamped = false;  // its window did not fit where the indices put it
  bool is_free = false;
};

void advance(Dims& index, const Dims& shape) {
  for (int dim = std::ssize(shape) - 1; dim >= 0 && ++index[dim] == shape[dim]; --dim)
    index[dim] = 0;
}

// For each element of a gather's result or a scatter's updates.
std::vector<Place> places_of(const Call& call, const Dims& slices_shape) {
  const Dims& shape = call.in(0).shape();
  const Value& indices = call.in(1);
  const IndexRoles roles = index_roles(call.op, shape, slices_shape);
  const Dims indices_strides = row_major_strides(indices.shape());
  std::vector<Place> places(element_count(slices_shape));
  Dims index(slices_shape.size(), 0);
  for (Place& place : places) {
    int64_t index_vector = 0;
    for (size_t dim = 0; dim < roles.batch_dims.size(); ++dim) {
      index_vector += index[roles.batch_dims[dim]] * indices_strides[dim];
    }
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      const IndexedDim& role = roles.operand[dim];
      int64_t coordinate = role.window_dim >= 0 ? index[role.window_dim] : 0;
      if (role.batching_dim >= 0) coordinate = index[roles.batch_dims[role.batching_dim]];
      if (role.component >= 0) {
        const int64_t wanted = index_at(indices, index_vector + role.component);
        const int64_t start = std::clamp<int64_t>(wanted, 0, shape[dim] - role.slice_size);
        coordinate += start;
        place.clamped = place.clamped || start != wanted;
        place.is_free = place.is_free || indices.is_free(index_vector + role.component);
      }
      place.offset = place.offset * shape[dim] + coordinate;
    }
    advance(index, slices_shape);
  }
  return places;
}

Value gather(const Call& call) {
  const std::vector<Place> places = places_of(call, call.shape());
  Offsets offsets(places.size());
  for (size_t i = 0; i < places.size(); ++i) offsets[i] = places[i].offset;
  Value result = take(call.in(0), offsets, call.shape());
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i].is_free) result.set_bound(i, kFree);
  }
  return result;
}

// `combine` takes an element so far, an update, and whether an earlier update has come there.
template <class Combine>
Value scatter_with(const Call& call, const Combine& combine) {
  const Value& updates = call.in(2);
  const bool drops = call.param<std::string>("mode") == "drop";
  const std::vector<Place> places = places_of(call, updates.shape());
  Value result = call.blank();
  std::vector<Number> elements(result.size());
  std::vector<bool> updated(result.size());
  for (int64_t i = 0; i < result.size(); ++i) elements[i] = call.in(0).at(i);
  for (int64_t i = 0; i < updates.size(); ++i) {
    if (drops && places[i].clamped) continue;
    const int64_t offset = places[i].offset;
    elements[offset] = combine(elements[offset], updates.at(i), updated[offset]);
    updated[offset] = true;
  }
  for (int64_t i = 0; i < result.size(); ++i) result.set(i, elements[i]);
  if (std::any_of(places.begin(), places.end(), [](const Place& place) { return place.is_free; })) {
    result.set_all_free();
  }
  return result;
}

Value scatter(const Call& call) {
  return scatter_with(call, [](const Number&, Number update, bool contested) {
    if (contested) update.error = kFree;
    return update;
  });
}

Value scatter_add(const Call& call) {
  return scatter_with(call,
                      [](const Number& sum, const Number& update, bool) { return sum + update; });
}

const OpOracles::Add kDynamicSlice({"dynamic_slice"}, {dynamic_slice});
const OpOracles::Add kDynamicUpdateSlice({"dynamic_update_slice"}, {dynamic_update_slice});
const OpOracles::Add kGather({"gather"}, {gather});
const OpOracles::Add kScatter({"scatter"}, {scatter});
const OpOracles::Add kScatterAdd({"scatter_add"}, {scatter_add});

}  // namespace
}  // namespace shardcheck::oracle
