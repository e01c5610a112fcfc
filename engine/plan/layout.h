#pragma once

#include <vector>

#include "spec/array_type.h"
#include "spec/shape.h"
#include "spec/sharding.h"

namespace shardcheck {

// A box of an array that one device holds, or needs, as one dense row-major buffer.
struct Tile {
  int device = 0;  // its id
  Box box;         // within the array; may be empty
  int part = 0;    // of a value held as partial results: which one

  bool operator==(const Tile&) const = default;
};

// Tiles may overlap, and a device may have any number of them.
using Layout = std::vector<Tile>;

// One tile for each mesh position, in order. Parts number the unreduced axes' coordinates,
// row-major in mesh order. An uneven dimension splits evenly over the longest prefix of its axes
// that even export keeps, and rounds up inside each such block: 6 over x=4 is 2,1,2,1.
Layout layout_of(const Mesh& mesh, const Dims& shape, const Sharding& sharding);
Layout layout_of(const Mesh& mesh, const Dims& shape, const PartitionSpec& spec);

}  // namespace shardcheck
