#include <algorithm>

#include "spec/notation.h"
#include "spec/ops/bodies.h"
#include "spec/ops/checks.h"

namespace shardcheck {
namespace schema {
namespace {

int64_t member_count(const Op& op, const ShapeScope& scope) {
  const Axes& axes = op.params.get<Axes>("axis_name");
  if (axes.empty()) bad_input("axis_name is empty, but must name an axis");
  return group_size(scope.mesh, axes);
}

// Leaves one member's part of the dimension that the parameter names.
Dims cut(const Op& op, std::string_view name, const Shaped& x, int64_t members) {
  const int64_t dim = dimension_param(op, name, x.rank());
  const bool tiled = op.params.get_or("tiled", false);
  if (tiled ? x.shape[dim] % members != 0 : x.shape[dim] != members) {
    bad_input("dimension {} of {} must be {} the group's size, {}", dim, shaped_text(x),
              tiled ? "a multiple of" : "exactly", members);
  }
  Dims shape = x.shape;
  shape[dim] /= members;
  if (!tiled) shape.erase(shape.begin() + dim);
  return shape;
}

// Joins the parts of all members at the dimension that the parameter names.
Dims joined(const Op& op, std::string_view name, Dims shape, int64_t members) {
  if (op.params.get_or("tiled", false)) {
    int64_t& size = shape[dimension_param(op, name, shape.size())];
    size = multiplied_size(size, members);
  } else {
    shape.insert(shape.begin() + dimension_param(op, name, shape.size() + 1), members);
  }
  return shape;
}

Results psum(const Op& op, Operands in, const ShapeScope& scope) {
  check_dtype("the operand", in[0].dtype, Takes::Numbers);
  member_count(op, scope);
  return {in[0]};
}

Results all_gather(const Op& op, Operands in, const ShapeScope& scope) {
  return one_result(in[0].dtype, joined(op, "axis", in[0].shape, member_count(op, scope)));
}

Results psum_scatter(const Op& op, Operands in, const ShapeScope& scope) {
  check_dtype("the operand", in[0].dtype, Takes::Numbers);
  return one_result(in[0].dtype, cut(op, "scatter_dimension", in[0], member_count(op, scope)));
}

Results all_to_all(const Op& op, Operands in, const ShapeScope& scope) {
  const int64_t members = member_count(op, scope);
  return one_result(in[0].dtype,
                    joined(op, "concat_axis", cut(op, "split_axis", in[0], members), members));
}

Results ppermute(const Op& op, Operands in, const ShapeScope& scope) {
  const int64_t members = member_count(op, scope);
  std::vector<bool> sends(members);
  std::vector<bool> receives(members);
  for (const Dims& pair : op.params.get<DimsList>("perm")) {
    check_length("a [source, destination] of perm", pair.size(), 2);
    if (std::min(pair[0], pair[1]) < 0 || std::max(pair[0], pair[1]) >= members) {
      bad_input("perm has {}, but the members are 0 to {}", to_text(pair), members - 1);
    }
    if (sends[pair[0]] || receives[pair[1]]) {
      bad_input("{} in perm repeats a source or a destination", to_text(pair));
    }
    sends[pair[0]] = true;
    receives[pair[1]] = true;
  }
  return {in[0]};
}

const ParamSchema kAxisName{"axis_name", ParamKind::Strings};
const ParamSchema kTiled{"tiled", ParamKind::Bool, true};

const OpSchemas::Add kPsum({"psum"}, {1, 1, {kAxisName}, psum});
const OpSchemas::Add kAllGather({"all_gather"},
                                {1, 1, {kAxisName, {"axis", ParamKind::Int}, kTiled}, all_gather});
const OpSchemas::Add kPsumScatter(
    {"psum_scatter"},
    {1, 1, {kAxisName, {"scatter_dimension", ParamKind::Int}, kTiled}, psum_scatter});
const OpSchemas::Add kAllToAll(
    {"all_to_all"},
    {1,
     1,
     {kAxisName, {"split_axis", ParamKind::Int}, {"concat_axis", ParamKind::Int}, kTiled},
     all_to_all});
const OpSchemas::Add kPpermute({"ppermute"},
                               {1, 1, {kAxisName, {"perm", ParamKind::IntLists}}, ppermute});

}  // namespace
}  // namespace schema

bool is_collective(const Op& op) { return op.params.find("axis_name") != nullptr; }

int64_t group_size(const Mesh& mesh, const Axes& axes) {
  int64_t size = 1;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    if (!mesh.find_axis(*axis)) bad_input("the mesh '{}' has no axis '{}'", to_text(mesh), *axis);
    if (std::find(axes.begin(), axis, *axis) != axis) bad_input("axis '{}' is named twice", *axis);
    size *= mesh.axis(*axis).size;
  }
  return size;
}

}  // namespace shardcheck
