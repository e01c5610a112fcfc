#include <algorithm>

#include "oracles/offsets.h"
#include "oracles/op_oracle.h"

// Ops that copy elements to places that their parameters fix.
namespace shardcheck::oracle {
namespace {

Value unchanged(const Call& call) { return call.in(0); }

Value reshape(const Call& call) {
  const Value& x = call.in(0);
  Value result{call.blank().array, x.bound, x.mass};
  std::copy(x.array.bytes().begin(), x.array.bytes().end(), result.array.mutable_bytes().begin());
  return result;
}

Value broadcast_in_dim(const Call& call) {
  return broadcast(call.in(0), call.shape(), call.param<Dims>("broadcast_dimensions"));
}

Value transpose(const Call& call) {
  const Value& x = call.in(0);
  return take(x, offsets_along(x.shape(), call.param<Dims>("permutation")), call.shape());
}

Value rev(const Call& call) {
  const Value& x = call.in(0);
  Dims starts(x.rank(), 0);
  Dims steps(x.rank(), 1);
  for (const int64_t dim : call.param<Dims>("dimensions")) {
    starts[dim] = x.shape()[dim] - 1;
    steps[dim] = -1;
  }
  return take(x, box_offsets(x.shape(), starts, x.shape(), steps), x.shape());
}

Value slice(const Call& call) {
  const Value& x = call.in(0);
  const Dims& starts = call.param<Dims>("start_indices");
  const Dims* strides = call.op.params.find<Dims>("strides");
  const Dims steps = strides != nullptr ? *strides : Dims(x.rank(), 1);
  return take(x, box_offsets(x.shape(), starts, call.shape(), steps), call.shape());
}

// Element i lands at low + i * (interior + 1), unless negative padding cuts that place off.
Value pad(const Call& call) {
  const Value& x = call.in(0);
  Value result = broadcast(call.in(1), call.shape());
  if (x.size() == 0) return result;
  const auto& config = call.param<DimsList>("padding_config");
  Dims first_kept(x.rank()), kept(x.rank()), first_place(x.rank()), steps(x.rank());
  for (int dim = 0; dim < x.rank(); ++dim) {
    steps[dim] = config[dim][2] + 1;
    for (int64_t i = 0; i < x.shape()[dim]; ++i) {
      const int64_t place = config[dim][0] + i * steps[dim];
      if (place < 0 || place >= call.shape()[dim]) continue;
      if (kept[dim]++ == 0) {
        first_kept[dim] = i;
        first_place[dim] = place;
      }
    }
  }
  put(result, box_offsets(call.shape(), first_place, kept, steps),
      take(x, box_offsets(x.shape(), first_kept, kept), kept));
  return result;
}

Value concatenate(const Call& call) {
  const int64_t dim = call.param<int64_t>("dimension");
  Value result = call.blank();
  Dims starts(result.rank(), 0);
  for (const Value* piece : call.operands) {
    put(result, box_offsets(result.shape(), starts, piece->shape()), *piece);
    starts[dim] += piece->shape()[dim];
  }
  return result;
}

std::vector<Value> split(const Call& call) {
  const Value& x = call.in(0);
  const int64_t axis = call.param<int64_t>("axis");
  std::vector<Value> pieces;
  Dims starts(x.rank(), 0);
  for (const Shaped* piece : call.results) {
    pieces.push_back(take(x, box_offsets(x.shape(), starts, piece->shape), piece->shape));
    starts[axis] += piece->shape[axis];
  }
  return pieces;
}

const OpOracles::Add kPlacement({"reshard", "mesh_cast", "sharding_constraint"},
                                {.one = unchanged, .only_places = true});
const OpOracles::Add kReshape({"reshape", "squeeze"}, {reshape});
const OpOracles::Add kBroadcastInDim({"broadcast_in_dim"}, {broadcast_in_dim});
const OpOracles::Add kTranspose({"transpose"}, {transpose});
const OpOracles::Add kRev({"rev"}, {rev});
const OpOracles::Add kSlice({"slice"}, {slice});
const OpOracles::Add kPad({"pad"}, {pad});
const OpOracles::Add kConcatenate({"concatenate"}, {concatenate});
const OpOracles::Add kSplit({"split"}, {.several = split});

}  // namespace
}  // namespace shardcheck::oracle
