#include <algorithm>

#include "oracles/blocks.h"
#include "oracles/scope.h"

namespace shardcheck::oracle {
namespace {

// A collective as one member of a group sees it.
struct Member {
  const Op& op;
  Tape* tape = nullptr;
  const Shaped& result;
  std::vector<Held> operands;  // of all members, in order
  int64_t index = 0;

  // Its own part of `x`, cut along the dimension that a parameter names.
  Held part(const Held& x, std::string_view param, const Dims& shape) const {
    const int64_t dim = op.params.get<int64_t>(param);
    return cut(tape, x, block_along(x->rank(), dim, std::ssize(operands), index), shape);
  }
};

Held psum(const Member& member) { return sum_of(member.tape, member.operands); }

Held all_gather(const Member& member) {
  return joined_along(member.tape, member.operands, member.op.params.get<int64_t>("axis"),
                      member.result);
}

Held psum_scatter(const Member& member) {
  std::vector<Held> parts = member.operands;
  for (Held& x : parts) x = member.part(x, "scatter_dimension", member.result.shape);
  return sum_of(member.tape, std::move(parts));
}

Held all_to_all(const Member& member) {
  std::vector<Held> parts = member.operands;
  for (Held& x : parts) x = member.part(x, "split_axis", {x->size() / std::ssize(parts)});
  return joined_along(member.tape, std::move(parts), member.op.params.get<int64_t>("concat_axis"),
                      member.result);
}

Held ppermute(const Member& member) {
  for (const Dims& pair : member.op.params.get<DimsList>("perm")) {
    if (pair[1] == member.index) return member.operands[pair[0]];
  }
  return hold({Array(member.result.dtype, member.result.shape)});
}

template <Held (*kResult)(const Member&)>
std::vector<Spread> collective(const Op& op, const Scope& scope) {
  const Mesh& mesh = scope.mesh;
  const Spread& x = scope.value(op.in[0]);
  const Axes& named = op.params.get<Axes>("axis_name");
  const AxisSet set = axis_set(mesh, named);
  const Axes axes = kResult == ppermute ? axes_in(mesh, set) : named;
  const AxisSet varies = kResult == psum ? x.varies & ~set : x.varies | set;
  return {spread_over(mesh, varies, [&](const Position& position) {
    Member member{op, scope.tape, scope.shapes.at(op.out[0])};
    const std::vector<Position> group = positions_along(mesh, axes, position);
    for (const Position& other : group) member.operands.push_back(x.at(mesh, other));
    member.index = std::find(group.begin(), group.end(), position) - group.begin();
    return kResult(member);
  })};
}

const ScopedOracles::Add kPsum({"psum"}, {collective<psum>});
const ScopedOracles::Add kAllGather({"all_gather"}, {collective<all_gather>});
const ScopedOracles::Add kPsumScatter({"psum_scatter"}, {collective<psum_scatter>});
const ScopedOracles::Add kAllToAll({"all_to_all"}, {collective<all_to_all>});
const ScopedOracles::Add kPpermute({"ppermute"}, {collective<ppermute>});

}  // namespace
}  // namespace shardcheck::oracle
