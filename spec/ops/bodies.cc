#include "spec/ops/bodies.h"

#include <algorithm>

#include "spec/case.h"
#include "spec/lists.h"
#include "spec/look_up.h"
#include "spec/notation.h"
#include "spec/ops/checks.h"

namespace shardcheck {
namespace schema {
namespace {

Results values_named(const Shapes& visible, const std::vector<std::string>& list) {
  Results values;
  values.reserve(list.size());
  for (const std::string& name : list) values.push_back(look_up(visible, "value", name));
  return values;
}

// The outer values that the body reads, or whose names it takes again.
Shapes mentioned_by(const Op& op, const Shapes& visible) {
  Shapes mentioned;
  const auto keep = [&](std::string_view name) {
    if (const auto found = visible.find(name); found != visible.end()) mentioned.insert(*found);
  };
  for (const std::string_view name : names_read(op)) keep(name);
  for_each_op(op.body, [&](const Op& inner) {
    for (const std::string& name : inner.out) keep(name);
  });
  return mentioned;
}

Results body_results(const Op& op, const ShapeScope& outer) {
  if (op.results.empty()) bad_input("`results` is empty, but {} must return a value", op.name);
  // A body gets a copy of its scope, so the whole of a long program's would make this quadratic.
  const Shapes mentioned = mentioned_by(op, outer.visible);
  try {
    return values_named(body_shapes(op, {mentioned, outer.mesh}).visible, op.results);
  } catch (const InputError&) {
    if (mentioned.size() == outer.visible.size()) throw;
  }
  // Fails again, but can now suggest any visible name for a misspelt one.
  return values_named(body_shapes(op, outer).visible, op.results);
}

void check_float(std::string_view what, const Shaped& value) {
  if (is_float(value.dtype)) return;
  bad_input("{} is {}, but must be of a real float dtype", what, shaped_text(value));
}

// Takes dimension 0 off each of the arrays.
void drop_leading(std::span<Shaped> arrays) {
  const Shaped first = arrays[0];
  for (Shaped& array : arrays) {
    if (array.rank() == 0) bad_input("{} has no dimension to map", shaped_text(array));
    if (array.shape[0] != first.shape[0]) {
      bad_input("{} and {} must agree in dimension 0", shaped_text(first), shaped_text(array));
    }
    array.shape.erase(array.shape.begin());
  }
}

void add_leading(int64_t size, std::span<Shaped> arrays) {
  for (Shaped& array : arrays) {
    array.shape.insert(array.shape.begin(), size);
    check_shape("the result's shape", array.shape);
  }
}

int64_t carry_count(const Op& op) {
  const int64_t count = op.params.get<int64_t>("num_carry");
  if (count < 0 || count >= std::ssize(op.in)) {
    bad_input("num_carry is {}, but must be from 0 to {}, so that an operand is left to scan",
              count, std::ssize(op.in) - 1);
  }
  return count;
}

// How many shards each dimension has. Axes that are not mapped are for the rules to refuse.
Dims shard_counts(const PartitionSpec& spec, const Shaped& array, const Axes& mapped,
                  const Mesh& mesh) {
  if (std::ssize(spec.dims) > array.rank()) {
    bad_input("{} is longer than the rank of {}", to_text(spec), shaped_text(array));
  }
  Dims counts(array.rank(), 1);
  for (size_t dim = 0; dim < spec.dims.size(); ++dim) {
    for (const std::string& axis : mapped) {
      if (contains(spec.dims[dim], axis)) counts[dim] *= mesh.axis(axis).size;
    }
  }
  return counts;
}

const std::vector<PartitionSpec>& specs_param(const Op& op, std::string_view name, size_t count) {
  const auto& specs = op.params.get<std::vector<PartitionSpec>>(name);
  check_length(name, specs.size(), count);
  return specs;
}

// Cuts the operands down to one shard, and gives the body's mesh.
Mesh take_shards(const Op& op, const Mesh& mesh, std::span<Shaped> operands) {
  const Axes mapped = mapped_axes(op, mesh);
  const auto& specs = specs_param(op, "in_specs", operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    const Shaped& whole = operands[i];
    const Dims counts = shard_counts(specs[i], whole, mapped, mesh);
    for (int dim = 0; dim < whole.rank(); ++dim) {
      if (whole.shape[dim] % counts[dim] != 0) {
        bad_input("{} does not split dimension {} of {} evenly", to_text(specs[i]), dim,
                  shaped_text(whole));
      }
    }
    for (int dim = 0; dim < whole.rank(); ++dim) operands[i].shape[dim] /= counts[dim];
  }
  std::vector<MeshAxis> axes = mesh.axes();
  for (MeshAxis& axis : axes) {
    if (contains(mapped, axis.name)) axis.type = AxisType::Manual;
  }
  return Mesh(std::move(axes), mesh.devices());
}

void check_has_derivative(const Op& op) {
  if (op.name != "reduce_window" || op.params.get<std::string>("reducer") == "sum") return;
  const Dims* dilation = op.params.find<Dims>("window_dilation");
  if (dilation != nullptr && *dilation != Dims(dilation->size(), 1)) {
    bad_input("inside grad, a reduce_window of max or min cannot have a window_dilation");
  }
}

Results grad(const Op& op, Operands in, const ShapeScope& scope) {
  check_length("results", op.results.size(), 1);
  check_float("the result", body_results(op, scope)[0]);
  for_each_op(op.body, check_has_derivative);
  return {in.begin(), in.end()};
}

Results vmap(const Op& op, Operands in, const ShapeScope& scope) {
  Results results = body_results(op, scope);
  add_leading(in[0].shape[0], results);
  return results;
}

Results scan(const Op& op, Operands in, const ShapeScope& scope) {
  Results results = body_results(op, scope);
  const int64_t carries = carry_count(op);
  if (std::ssize(results) < carries) {
    bad_input("`results` names {}, but num_carry is {}", results.size(), carries);
  }
  for (int64_t i = 0; i < carries; ++i) {
    if (results[i] == in[i]) continue;
    bad_input("the carry '{}' is {}, but its next value '{}' is {}", op.in[i], shaped_text(in[i]),
              op.results[i], shaped_text(results[i]));
  }
  add_leading(in[carries].shape[0], std::span(results).subspan(carries));
  return results;
}

Results shard_map(const Op& op, Operands, const ShapeScope& scope) {
  Results results = body_results(op, scope);
  const Axes mapped = mapped_axes(op, scope.mesh);
  const auto& specs = specs_param(op, "out_specs", results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    Dims& shape = results[i].shape;
    const Dims counts = shard_counts(specs[i], results[i], mapped, scope.mesh);
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      shape[dim] = multiplied_size(shape[dim], counts[dim]);
    }
    check_shape("the result's shape", shape);
  }
  return results;
}

constexpr int kAny = OpSchema::kAnyCount;

const OpSchemas::Add kGrad({"grad"}, {1, kAny, {}, grad, true});
const OpSchemas::Add kVmap({"vmap"}, {1, kAny, {}, vmap, true});
const OpSchemas::Add kScan({"scan"}, {1, kAny, {{"num_carry", ParamKind::Int}}, scan, true});
const OpSchemas::Add kShardMap({"shard_map"}, {0,
                                               kAny,
                                               {{"in_specs", ParamKind::Specs},
                                                {"out_specs", ParamKind::Specs},
                                                {"axis_names", ParamKind::Strings, true},
                                                {"check_vma", ParamKind::Bool, true}},
                                               shard_map,
                                               true});

}  // namespace
}  // namespace schema

namespace {

void add_names_read(const Op& op, std::vector<std::string_view>& read) {
  read.append_range(op.in);
  read.append_range(op.results);
  for (const Op& inner : op.body) add_names_read(inner, read);
}

}  // namespace

BodyScope body_scope(const Op& op, const ShapeScope& outer) {
  for (auto name = op.in.begin(); name != op.in.end(); ++name) {
    if (std::find(op.in.begin(), name, *name) == name) continue;
    bad_input("'{}' is twice in `in`, but can stand for only one value in the body", *name);
  }
  std::vector<Shaped> operands = schema::values_named(outer.visible, op.in);
  BodyScope scope{outer.visible, outer.mesh};
  if (op.name == "grad") {
    for (const Shaped& operand : operands) schema::check_float("an operand of grad", operand);
  } else if (op.name == "shard_map") {
    scope.mesh = schema::take_shards(op, outer.mesh, operands);
  } else {
    const int64_t carries = op.name == "scan" ? schema::carry_count(op) : 0;
    schema::drop_leading(std::span(operands).subspan(carries));
  }
  for (size_t i = 0; i < operands.size(); ++i) scope.visible[op.in[i]] = std::move(operands[i]);
  return scope;
}

BodyScope body_shapes(const Op& op, const ShapeScope& outer) {
  BodyScope scope = body_scope(op, outer);
  for (const Op& inner : op.body) {
    try {
      add_result_shapes(inner, scope.mesh, scope.visible);
    } catch (const InputError& error) {
      bad_input("in the body of {}, {} = {}: {}", op.name, to_text(inner.out), inner.name,
                error.what());
    }
  }
  return scope;
}

std::vector<std::string_view> names_read(const Op& op) {
  std::vector<std::string_view> read;
  add_names_read(op, read);
  return read;
}

std::vector<std::string_view> names_read(const Program& program) {
  std::vector<std::string_view> read;
  for (const Op& op : program) add_names_read(op, read);
  return read;
}

Axes mapped_axes(const Op& op, const Mesh& mesh) {
  const Axes* named = op.params.find<Axes>("axis_names");
  if (named != nullptr) group_size(mesh, *named);
  Axes mapped;
  for (const MeshAxis& axis : mesh.axes()) {
    if (named != nullptr ? contains(*named, axis.name) : axis.type != AxisType::Manual) {
      mapped.push_back(axis.name);
    }
  }
  if (mapped.empty()) bad_input("shard_map has no axis to map on the mesh '{}'", to_text(mesh));
  return mapped;
}

}  // namespace shardcheck
