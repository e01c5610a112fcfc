#pragma once

#include <cstdint>
#include <vector>

#include "spec/mesh.h"
#include "spec/shape.h"
#include "spec/sharding.h"

namespace shardcheck {

// The major part of `axes` that splits `size` evenly. The axes must be valid on the mesh.
//   x=4, y=2:   {"y", "x"} on 8 stays   on 4 is {"y", "x":(1)2}   on 3 is {}
std::vector<AxisRef> even_prefix(const Mesh& mesh, int64_t size, const std::vector<AxisRef>& axes);

// What a function's argument or result gets in place of `sharding`, which must be valid.
Sharding even_sharding(const Mesh& mesh, const Dims& shape, const Sharding& sharding);

}  // namespace shardcheck
