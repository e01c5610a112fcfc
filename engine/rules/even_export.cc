#include "engine/rules/even_export.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/rules/kinds.h"

namespace shardcheck {
namespace {

// A whole axis is the part (1)size of itself.
SubAxis part_of(const Mesh& mesh, const AxisRef& axis) {
  return axis.sub ? *axis.sub : SubAxis{1, mesh.axis(axis.name).size};
}

int64_t next_pre_size(const SubAxis& part) { return part.pre_size * part.size; }

}  // namespace

std::vector<AxisRef> even_prefix(const Mesh& mesh, int64_t size, const std::vector<AxisRef>& axes) {
  int64_t blocks = 1;
  for (const AxisRef& axis : axes) blocks *= part_of(mesh, axis).size;
  if (size % blocks == 0) return axes;

  std::vector<AxisRef> prefix;
  int64_t rest = size;
  for (const AxisRef& axis : axes) {
    const SubAxis part = part_of(mesh, axis);
    const int64_t common = std::gcd(rest, part.size);
    if (common == 1) break;
    if (common < part.size) {
      prefix.push_back({axis.name, SubAxis{part.pre_size, common}});
      break;
    }
    prefix.push_back(axis);
    rest /= common;
  }
  return prefix;
}

Sharding even_sharding(const Mesh& mesh, const Dims& shape, const Sharding& sharding) {
  Sharding even = sharding;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    std::vector<AxisRef> prefix = even_prefix(mesh, shape[dim], sharding.dims[dim].axes);
    if (prefix == sharding.dims[dim].axes) continue;
    even.dims[dim].axes = std::move(prefix);
    even.dims[dim].priority.reset();
  }
  return even;
}

namespace rules {
namespace {

const Rule kRank("even_export.C1");
const Rule kAxesExist("even_export.C2");
const Rule kPriority("even_export.C3");
const Rule kSubAxis("even_export.C4");
const Rule kNoOverlap("even_export.C5");
const Rule kMerged("even_export.C6");
const Rule kSorted("even_export.C7");
const Rule kUntouched("even_export.R1");
const Rule kWholeAxesKept("even_export.R2");
const Rule kSubAxisKept("even_export.R3");
const Rule kMarks("even_export.R4");
const Rule kListsStay("even_export.R5");

bool check_axis(Checker& check, const Mesh& mesh, const AxisRef& axis) {
  if (!check.require(kAxesExist, mesh.find_axis(axis.name).has_value(),
                     "the mesh '{}' lacks axis {}; use one of its axes", mesh, axis)) {
    return false;
  }
  if (!axis.sub) return true;
  const int64_t whole = mesh.axis(axis.name).size;
  const auto [pre_size, size] = *axis.sub;
  const bool in_range = pre_size >= 1 && pre_size < whole && size >= 2 && size < whole;
  return check.require(kSubAxis, in_range && whole % (pre_size * size) == 0,
                       "{} is no proper part of an axis of size {}; in (p)s, p must be at least 1, "
                       "s from 2 to below {}, and p*s must divide {}",
                       axis, whole, whole, whole);
}

bool overlap(const AxisRef& a, const AxisRef& b) {
  if (a.name != b.name) return false;
  if (!a.sub || !b.sub) return true;
  return a.sub->pre_size < next_pre_size(*b.sub) && b.sub->pre_size < next_pre_size(*a.sub);
}

// `seen` holds the axes of the sharding's earlier lists.
bool check_list(Checker& check, const Mesh& mesh, const std::vector<AxisRef>& axes,
                std::vector<const AxisRef*>& seen) {
  const AxisRef* previous = nullptr;
  for (const AxisRef& axis : axes) {
    if (!check_axis(check, mesh, axis)) return false;
    for (const AxisRef* earlier : seen) {
      check.require(kNoOverlap, !overlap(*earlier, axis),
                    "{} and {} overlap; use each part of an axis once", *earlier, axis);
    }
    if (previous != nullptr && previous->name == axis.name && previous->sub && axis.sub) {
      check.require(kMerged, next_pre_size(*previous->sub) != axis.sub->pre_size,
                    "{} and {} are consecutive parts of one axis; write them as one", *previous,
                    axis);
    }
    if (check.refused()) return false;
    seen.push_back(&axis);
    previous = &axis;
  }
  return true;
}

bool check_sorted(Checker& check, const Mesh& mesh, const std::vector<AxisRef>& axes) {
  const auto key = [&](const AxisRef& axis) {
    return std::pair(*mesh.find_axis(axis.name), part_of(mesh, axis).pre_size);
  };
  for (size_t i = 1; i < axes.size(); ++i) {
    check.require(kSorted, key(axes[i - 1]) < key(axes[i]),
                  "{} comes before {}; sort the list by mesh order, then by pre-size", axes[i - 1],
                  axes[i]);
  }
  return !check.refused();
}

bool check_sharding(Checker& check, const Mesh& mesh, const BoundaryValue& value) {
  const Sharding& sharding = value.sharding;
  if (!check.require(kRank, sharding.dims.size() == value.array.shape.size(),
                     "shape {} has rank {}; give exactly that many dimensions", value.array.shape,
                     value.array.rank())) {
    return false;
  }
  std::vector<const AxisRef*> seen;
  for (const DimSharding& dim : sharding.dims) {
    if (dim.priority) {
      check.require(kPriority, dim.open || !dim.axes.empty(),
                    "an empty closed dimension has the priority p{}; drop it, or add an axis or ?",
                    *dim.priority);
    }
    if (check.refused() || !check_list(check, mesh, dim.axes, seen)) return false;
  }
  return check_list(check, mesh, sharding.replicated, seen) &&
         check_list(check, mesh, sharding.unreduced, seen) &&
         check_sorted(check, mesh, sharding.replicated) &&
         check_sorted(check, mesh, sharding.unreduced);
}

void cite_changes(Checker& check, const Sharding& given, const Sharding& even) {
  for (size_t dim = 0; dim < given.dims.size(); ++dim) {
    const DimSharding& before = given.dims[dim];
    const std::vector<AxisRef>& kept = even.dims[dim].axes;
    if (kept == before.axes) {
      check.cite(kUntouched);
      continue;
    }
    const bool cut = !std::equal(kept.begin(), kept.end(), before.axes.begin());
    check.cite(cut ? kSubAxisKept : kWholeAxesKept);
    if (before.open || before.priority) check.cite(kMarks);
    if (!given.replicated.empty() || !given.unreduced.empty()) check.cite(kListsStay);
  }
}

bool make_even(Checker& check, const Mesh& mesh, std::string_view role,
               const std::vector<BoundaryValue>& values, std::vector<Sharding>& even) {
  for (const BoundaryValue& value : values) {
    if (!check_sharding(check, mesh, value)) {
      return check.blame("{} {}, {}", role, even.size(), value.sharding);
    }
    even.push_back(even_sharding(mesh, value.array.shape, value.sharding));
    cite_changes(check, value.sharding, even.back());
  }
  return true;
}

}  // namespace

void type_body(const EvenExportCase& body, Checker& check, Typing& typing) {
  if (!make_even(check, body.mesh, "argument", body.arguments, typing.arguments)) return;
  make_even(check, body.mesh, "result", body.results, typing.results);
}

}  // namespace rules
}  // namespace shardcheck
