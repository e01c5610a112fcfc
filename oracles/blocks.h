#pragma once

#include <cstdint>
#include <vector>

#include "oracles/tape.h"
#include "spec/op_schema.h"

// Cuts arrays into steps or shards, and joins them again. Each move goes on the tape, if any.
namespace shardcheck::oracle {

// The elements of a shape that is cut into `counts` equal blocks, in the block at `index`.
struct Block {
  Dims counts;
  Dims index;
};
Block block_along(int rank, int64_t dim, int64_t count, int64_t index);

// A block of `x`, in a shape with as many elements.
Held cut(Tape* tape, const Held& x, const Block& block, const Dims& shape);
// The array that has these pieces as its blocks.
Held joined(Tape* tape, std::vector<Held> pieces, const std::vector<Block>& blocks,
            const Shaped& whole);
// The same for pieces in order along one dimension.
Held joined_along(Tape* tape, std::vector<Held> pieces, int64_t dim, const Shaped& whole);

}  // namespace shardcheck::oracle
