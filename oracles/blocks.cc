#include "oracles/blocks.h"

#include <algorithm>

#include "oracles/offsets.h"

namespace shardcheck::oracle {
namespace {

Offsets block_offsets(const Dims& shape, const Block& block) {
  Dims starts(shape.size());
  Dims sizes(shape.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    sizes[dim] = shape[dim] / block.counts[dim];
    starts[dim] = sizes[dim] * block.index[dim];
  }
  return box_offsets(shape, starts, sizes);
}

}  // namespace

Block block_along(int rank, int64_t dim, int64_t count, int64_t index) {
  Block block{Dims(rank, 1), Dims(rank, 0)};
  block.counts[dim] = count;
  block.index[dim] = index;
  return block;
}

Held cut(Tape* tape, const Held& x, const Block& block, const Dims& shape) {
  const auto map = [offsets = block_offsets(x->shape(), block),
                    shape](const std::vector<const Value*>& in) {
    return take(*in[0], offsets, shape);
  };
  return apply_linear(tape, {x}, {map});
}

Held joined(Tape* tape, std::vector<Held> pieces, const std::vector<Block>& blocks,
            const Shaped& whole) {
  if (pieces.empty()) return hold({Array(whole.dtype, whole.shape)});
  std::vector<Offsets> places;
  places.reserve(blocks.size());
  for (const Block& block : blocks) places.push_back(block_offsets(whole.shape, block));
  auto map = [places = std::move(places),
              shape = whole.shape](const std::vector<const Value*>& in) {
    Value result{Array(in[0]->dtype(), shape)};
    for (size_t i = 0; i < in.size(); ++i) {
      put(result, places[i], *in[i]);
      result.parts = std::max(result.parts, in[i]->parts);
    }
    return result;
  };
  return apply_linear(tape, std::move(pieces), {std::move(map)});
}

Held joined_along(Tape* tape, std::vector<Held> pieces, int64_t dim, const Shaped& whole) {
  std::vector<Block> blocks;
  blocks.reserve(pieces.size());
  for (int64_t i = 0; i < std::ssize(pieces); ++i) {
    blocks.push_back(block_along(whole.rank(), dim, std::ssize(pieces), i));
  }
  return joined(tape, std::move(pieces), blocks, whole);
}

}  // namespace shardcheck::oracle
