#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "spec/errors.h"
#include "spec/limits.h"
#include "spec/shape.h"

namespace shardcheck::plan {

// A box with one more dimension in front, the layer, in which a value's partial results are
// stacked. It lives off the heap, since planning makes one for every piece.
class Region {
 public:
  static constexpr int kMaxDims = kMaxRank + 1;

  Region() = default;
  Region(Range layers, const Box& box) : dims_(static_cast<int>(box.size()) + 1) {
    SHARDCHECK_ASSERT(dims_ <= kMaxDims);
    ranges_[0] = layers;
    for (int dim = 1; dim < dims_; ++dim) ranges_[dim] = box[dim - 1];
  }

  int dims() const { return dims_; }
  Range& operator[](int dim) { return ranges_[dim]; }
  const Range& operator[](int dim) const { return ranges_[dim]; }
  Range& layers() { return ranges_[0]; }
  const Range& layers() const { return ranges_[0]; }

  int64_t elements() const {
    int64_t count = 1;
    for (int dim = 0; dim < dims_; ++dim) count *= ranges_[dim].size();
    return count;
  }

  Region first_layer() const {
    Region region = *this;
    region.layers().end = layers().begin + 1;
    return region;
  }

 private:
  int dims_ = 0;
  std::array<Range, kMaxDims> ranges_;
};

// Negative, zero or positive, by the first range that differs.
inline int compare(const Region& a, const Region& b) {
  for (int dim = 0; dim < a.dims(); ++dim) {
    if (a[dim].begin != b[dim].begin) return a[dim].begin < b[dim].begin ? -1 : 1;
    if (a[dim].end != b[dim].end) return a[dim].end < b[dim].end ? -1 : 1;
  }
  return 0;
}

inline bool overlaps(const Region& a, const Region& b) {
  for (int dim = 0; dim < a.dims(); ++dim) {
    if (a[dim].begin >= b[dim].end || b[dim].begin >= a[dim].end) return false;
  }
  return true;
}

// The greatest begin and the least end of each dimension.
inline Region intersection(Region a, const Region& b) {
  for (int dim = 0; dim < a.dims(); ++dim) {
    a[dim] = {std::max(a[dim].begin, b[dim].begin), std::min(a[dim].end, b[dim].end)};
  }
  return a;
}

// The least region that holds both.
inline Region hull(Region a, const Region& b) {
  for (int dim = 0; dim < a.dims(); ++dim) {
    a[dim] = {std::min(a[dim].begin, b[dim].begin), std::max(a[dim].end, b[dim].end)};
  }
  return a;
}

// Visits disjoint regions that make up what `hole` leaves of `region`.
template <class Visit>
void subtract(Region region, const Region& hole, const Visit& visit) {
  if (!overlaps(region, hole)) {
    visit(region);
    return;
  }
  for (int dim = 0; dim < region.dims(); ++dim) {
    const Range whole = region[dim];
    for (const Range side :
         {Range{whole.begin, hole[dim].begin}, Range{hole[dim].end, whole.end}}) {
      region[dim] = side;
      if (side.size() > 0) visit(region);
    }
    region[dim] = {std::max(whole.begin, hole[dim].begin), std::min(whole.end, hole[dim].end)};
  }
}

// Visits `region` in row-major order, in chunks of at most `limit` elements, or of one.
template <class Visit>
void split(const Region& region, int64_t limit, const Visit& visit) {
  if (region.elements() <= std::max<int64_t>(limit, 1)) {
    visit(region);
    return;
  }
  int dim = 0;
  while (region[dim].size() == 1) ++dim;
  const int64_t step = std::max<int64_t>(limit / (region.elements() / region[dim].size()), 1);
  Region chunk = region;
  for (int64_t at = region[dim].begin; at < region[dim].end; at += step) {
    chunk[dim] = {at, std::min(at + step, region[dim].end)};
    split(chunk, limit, visit);
  }
}

}  // namespace shardcheck::plan
