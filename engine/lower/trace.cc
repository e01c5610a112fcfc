#include "engine/lower/trace.h"

#include <algorithm>
#include <numeric>

#include "engine/rules/axes.h"
#include "engine/rules/export_checks.h"
#include "spec/lists.h"

namespace shardcheck::lower {
namespace {

// docs/ops.md states it.
constexpr int64_t kMaxSteps = 200'000;

}  // namespace

Trace::Trace(const Mesh& mesh) : free_mesh_(with_auto_axes(mesh)), meshes_{{0, free_mesh_}} {}

Var Trace::input(const ArrayType& type) {
  types_.push_back(type);
  retype(var_count() - 1, type.spec, type.mesh);
  return var_count() - 1;
}

void Trace::check_room(int64_t more_steps) const {
  if (std::ssize(steps_) + more_steps <= kMaxSteps) return;
  cannot_run("the engine unrolls scans, and this one takes more than {} ops", kMaxSteps);
}

Vars Trace::emit_all(std::string_view name, Vars in, Params params) {
  check_room(1);
  Step step{{.name = std::string(name), .params = std::move(params)}, std::move(in)};
  std::vector<Shaped> operands;
  operands.reserve(step.in.size());
  for (const Var x : step.in) operands.push_back({dtype(x), shape(x)});
  try {
    for (Shaped& result : result_shapes(step.op, operands, {{}, free_mesh_})) {
      step.out.push_back(var_count());
      types_.push_back(replicated_type(result.dtype, std::move(result.shape), free_mesh_));
    }
  } catch (const InputError& error) {
    cannot_run("the engine gives each vmap and each mapped axis a dimension, and then {}",
               error.what());
  }
  return steps_.emplace_back(std::move(step)).out;
}

Var Trace::emit(std::string_view name, Vars in, Params params) {
  return emit_all(name, std::move(in), std::move(params))[0];
}

void Trace::retype(Var x, PartitionSpec spec, const Mesh& mesh) {
  uint32_t fixed = 0;
  const auto fix = [&](const std::string& axis) {
    fixed |= 1U << free_mesh_.find_axis(axis).value();
    return true;
  };
  rules::all_axes(spec, fix);
  for (const MeshAxis& axis : mesh.axes()) {
    if (axis.type != AxisType::Auto) fix(axis.name);
  }
  Mesh& known = meshes_[fixed];
  if (known.empty()) {
    std::vector<MeshAxis> axes = free_mesh_.axes();
    for (size_t i = 0; i < axes.size(); ++i) {
      if ((fixed >> i & 1) != 0) axes[i].type = AxisType::Explicit;
    }
    known = Mesh(std::move(axes), free_mesh_.devices());
  }
  spec.dims.resize(rank(x));
  types_[x].spec = std::move(spec);
  types_[x].mesh = known;
}

Var Trace::pin(Var x, PartitionSpec spec, const Mesh& mesh) {
  const bool is_fresh = !steps_.empty() && contains(steps_.back().out, x) && !is_pinned(x);
  const Var pinned = is_fresh ? x : alias(x);
  retype(pinned, std::move(spec), mesh);
  return pinned;
}

Var Trace::alias(Var x) {
  types_.push_back(types_[x]);
  steps_.push_back({{.name = "mesh_cast"}, {x}, {var_count() - 1}});
  return var_count() - 1;
}

Var Trace::full(DType dtype, Dims shape, double value) {
  return emit("full", {},
              Params().set("shape", std::move(shape)).set("dtype", dtype).set("fill_value", value));
}

Var Trace::zeros_like(Var x) {
  return pin(full(dtype(x), shape(x), 0), {type(x).spec.dims}, type(x).mesh);
}

Var Trace::indices(Dims shape, int64_t dimension) {
  return emit(
      "broadcasted_iota", {},
      Params().set("dtype", DType::I64).set("shape", std::move(shape)).set("dimension", dimension));
}

Var Trace::convert(Var x, DType to) {
  return dtype(x) == to ? x : emit("convert_element_type", {x}, Params().set("new_dtype", to));
}

Var Trace::select(Var which, Var if_false, Var if_true) {
  return emit("select_n", {which, if_false, if_true});
}

Var Trace::reshape(Var x, Dims to) {
  return shape(x) == to ? x : emit("reshape", {x}, Params().set("new_sizes", std::move(to)));
}

Var Trace::transpose(Var x, Dims permutation) {
  if (std::is_sorted(permutation.begin(), permutation.end())) return x;
  return emit("transpose", {x}, Params().set("permutation", std::move(permutation)));
}

Var Trace::move_dim(Var x, int64_t from, int64_t to) {
  return transpose(x, inserted(erased(dim_range(0, rank(x)), from), to, from));
}

Var Trace::broadcast(Var x, Dims to, Dims dimensions) {
  if (shape(x) == to && std::is_sorted(dimensions.begin(), dimensions.end())) return x;
  return emit(
      "broadcast_in_dim", {x},
      Params().set("shape", std::move(to)).set("broadcast_dimensions", std::move(dimensions)));
}

Var Trace::slice(Var x, Dims starts, Dims limits, Dims strides) {
  Params params;
  params.set("start_indices", std::move(starts)).set("limit_indices", std::move(limits));
  return emit("slice", {x}, params.set("strides", std::move(strides)));
}

Var Trace::slice_dim(Var x, int64_t dim, Range range) {
  if (range.size() == shape(x)[dim]) return x;
  Dims starts(rank(x));
  Dims limits = shape(x);
  starts[dim] = range.begin;
  limits[dim] = range.end;
  return slice(x, std::move(starts), std::move(limits), Dims(rank(x), 1));
}

Vars Trace::rows(Var x, int64_t dim) {
  const int64_t count = shape(x)[dim];
  if (count <= 1) return Vars(count, x);
  check_room(count);
  return emit_all("split", {x}, Params().set("sizes", Dims(count, 1)).set("axis", dim));
}

Var Trace::pad(Var x, double value, DimsList config) {
  if (config == DimsList(config.size(), Dims(3))) return x;
  return emit("pad", {x, full(dtype(x), {}, value)},
              Params().set("padding_config", std::move(config)));
}

Var Trace::concatenate(Vars pieces, int64_t dim) {
  if (pieces.size() == 1) return pieces[0];
  return emit("concatenate", std::move(pieces), Params().set("dimension", dim));
}

Var Trace::sum(Var x, Dims axes) {
  return axes.empty() ? x : emit("reduce_sum", {x}, Params().set("axes", std::move(axes)));
}

Dims dim_range(int64_t begin, int64_t end) {
  Dims dims(end - begin);
  std::iota(dims.begin(), dims.end(), begin);
  return dims;
}

Dims joined(Dims first, const Dims& second) {
  first.append_range(second);
  return first;
}

Dims shifted(Dims dims, int64_t by) {
  for (int64_t& dim : dims) dim += by;
  return dims;
}

Dims inserted(Dims dims, int64_t place, int64_t value) {
  dims.insert(dims.begin() + place, value);
  return dims;
}

Dims erased(Dims dims, int64_t place) {
  dims.erase(dims.begin() + place);
  return dims;
}

Dims sorting_order(const Dims& values) {
  Dims order(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const auto is_before = [&](int64_t other) { return other < values[i]; };
    order[std::count_if(values.begin(), values.end(), is_before)] = i;
  }
  return order;
}

}  // namespace shardcheck::lower
