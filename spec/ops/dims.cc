#include "spec/ops/dims.h"

#include "spec/lists.h"

namespace shardcheck {

Dims other_dims(int rank, const Dims& dims, const Dims& more_dims) {
  Dims others;
  others.reserve(rank);
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (!contains(dims, dim) && !contains(more_dims, dim)) others.push_back(dim);
  }
  return others;
}

Dims sizes_at(const Dims& shape, const Dims& dims) {
  Dims sizes;
  sizes.reserve(dims.size());
  for (const int64_t dim : dims) sizes.push_back(shape[dim]);
  return sizes;
}

}  // namespace shardcheck
