#pragma once

#include <array>
#include <cstdint>

#include "spec/limits.h"
#include "spec/shape.h"

namespace shardcheck {

// Calls visit(flat index in the array, flat index in the box, count) for each stretch of a box that
// is contiguous in a row-major array, in order.
template <class Visit>
void for_each_run(const Dims& shape, const Box& box, const Visit& visit) {
  const int64_t total = element_count(box);
  if (total == 0) return;
  int outer = static_cast<int>(box.size());
  int64_t run = 1;
  while (outer > 0) {
    run *= box[--outer].size();
    if (box[outer].size() != shape[outer]) break;
  }
  std::array<int64_t, kMaxRank> step{};
  for (int64_t in_box = 0; in_box < total; in_box += run) {
    int64_t in_whole = 0;
    for (size_t dim = 0; dim < box.size(); ++dim)
      in_whole = in_whole * shape[dim] + box[dim].begin + step[dim];
    visit(in_whole, in_box, run);
    for (int dim = outer - 1; dim >= 0 && ++step[dim] == box[dim].size(); --dim) step[dim] = 0;
  }
}

}  // namespace shardcheck
