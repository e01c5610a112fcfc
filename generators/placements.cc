#include "generators/placements.h"

#include "spec/ceil_div.h"

namespace shardcheck::gen {
namespace {

void draw_axis_types(Random& random, const GeneratorOptions& options, std::vector<MeshAxis>& axes) {
  if (!options.explicit_axes || (options.auto_axes && random.percent(38))) {
    for (MeshAxis& axis : axes) axis.type = AxisType::Auto;
    return;
  }
  if (!options.auto_axes || axes.size() == 1) return;
  if (random.percent(25)) axes[random.below(axes.size())].type = AxisType::Auto;
  if (random.percent(3)) axes[random.below(axes.size())].type = AxisType::Manual;
}

bool in_scope(const MeshAxis& axis, SpecScope scope) {
  return (axis.type == AxisType::Explicit && scope.explicit_axes) ||
         (axis.type == AxisType::Auto && scope.auto_axes);
}

void insert_axis(Random& random, const std::string& name, Axes& axes) {
  axes.insert(axes.end() - random.below(axes.size() + 1), name);
}

}  // namespace

int64_t shard_count(const Mesh& mesh, const Axes& axes) {
  int64_t count = 1;
  for (const std::string& name : axes) {
    if (const auto axis = mesh.find_axis(name)) count *= mesh.axes()[*axis].size;
  }
  return count;
}

std::optional<size_t> dim_using(const PartitionSpec& spec, std::string_view axis) {
  for (size_t dim = 0; dim < spec.dims.size(); ++dim) {
    if (contains(spec.dims[dim], axis)) return dim;
  }
  return std::nullopt;
}

bool uses_axis(const PartitionSpec& spec, std::string_view axis) {
  return dim_using(spec, axis) || contains(spec.unreduced, axis) || contains(spec.reduced, axis);
}

std::string axis_name(size_t position) {
  return position < 4 ? std::string(1, "xyzw"[position]) : "w" + std::to_string(position - 3);
}

int64_t draw_device_count(Random& random, int max_devices) {
  if (max_devices > 8 && random.percent(40)) {
    const int64_t count = random.between(9, max_devices);
    return count - count % random.pick({1, 2, 4, 4, 8});
  }
  const int64_t count = random.pick({2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4, 6, 6, 6, 8, 8, 8, 8, 8});
  return std::min<int64_t>(random.percent(4) ? random.pick({1, 5, 7}) : count, max_devices);
}

std::vector<MeshAxis> draw_axes(Random& random, int64_t devices) {
  Dims sizes(random.pick({1, 2, 2, 2, 3}), 1);
  int64_t factors = 0;
  for (int64_t prime = 2; devices > 1; ++prime) {
    for (; devices % prime == 0; devices /= prime) sizes[factors++ % sizes.size()] *= prime;
  }
  std::erase(sizes, 1);
  if (sizes.empty() || random.percent(20)) sizes.push_back(1);
  random.shuffle(sizes);
  std::vector<MeshAxis> axes;
  for (const int64_t size : sizes) axes.push_back({axis_name(axes.size()), size});
  return axes;
}

std::vector<int> draw_devices(Random& random, int64_t count, int max_devices) {
  if (random.percent(75)) return {};
  const Dims ids = random.permutation(random.percent(50) ? max_devices : count);
  return {ids.begin(), ids.begin() + count};
}

Mesh draw_mesh(Random& random, const GeneratorOptions& options) {
  const int64_t count = draw_device_count(random, options.max_devices);
  std::vector<MeshAxis> axes = draw_axes(random, count);
  draw_axis_types(random, options, axes);
  return Mesh(std::move(axes), draw_devices(random, count, options.max_devices));
}

bool includes(DTypes dtypes, DType dtype) {
  if (dtypes == DTypes::Float) return is_float(dtype);
  if (dtypes == DTypes::Signed) return is_signed(dtype) || is_float(dtype);
  if (dtype == DType::Bool) return dtypes == DTypes::Any || dtypes == DTypes::Ordered;
  return !is_complex(dtype) || dtypes == DTypes::Any || dtypes == DTypes::Numeric;
}

DType draw_dtype(Random& random, DTypes dtypes) {
  const DType dtype = random.percent(65) ? random.pick({DType::F32, DType::F32, DType::I32})
                                         : all_dtypes()[random.below(all_dtypes().size())];
  return includes(dtypes, dtype) ? dtype : DType::F32;
}

int draw_rank(Random& random, int min_rank, int max_rank) {
  const int rank = random.percent(2) ? 0 : random.pick({1, 1, 2, 2, 2, 2, 3, 3, 3, 4});
  return std::clamp(rank, min_rank, max_rank);
}

ArrayType draw_placement(Random& random, const Mesh& mesh, DType dtype, int rank) {
  // Every axis divides 0, so the axes can be placed before the sizes are known.
  ArrayType type = replicated_type(dtype, Dims(rank, 0), mesh);
  add_axes(random, mesh, type.shape, {}, 72, type.spec);
  int64_t elements = 1;
  for (int dim = 0; dim < rank; ++dim) {
    const int64_t shards = shard_count(type, dim);
    const int64_t width = shards > 1 ? random.pick({1, 1, 2, 2, 3, 4}) : random.between(1, 6);
    type.shape[dim] = shards * width;
    elements *= type.shape[dim];
  }
  if (rank == 0) return type;
  // One dimension takes all the growth, so that the others keep their thin shards.
  const int64_t wanted = random.pick({1, 24, 48, 64, 64, 80}) / (rank == 1 ? 2 : 1);
  if (elements < wanted) {
    const int64_t dim = random.below(rank);
    const int64_t step = shard_count(type, dim);
    const int64_t layer = elements / type.shape[dim] * step;
    type.shape[dim] = ceil_div(wanted, layer) * step;
  }
  return type;
}

void add_axes(Random& random, const Mesh& mesh, const Dims& shape, SpecScope scope, int chance,
              PartitionSpec& spec) {
  if (shape.empty()) return;
  for (const MeshAxis& axis : mesh.axes()) {
    if (!in_scope(axis, scope) || uses_axis(spec, axis.name) || !random.percent(chance)) continue;
    const size_t first = random.below(shape.size());
    for (size_t offset = 0; offset < shape.size(); ++offset) {
      const size_t dim = (first + offset) % shape.size();
      const bool even = shape[dim] % (shard_count(mesh, spec.dims[dim]) * axis.size) == 0;
      if (!even && !scope.uneven) continue;
      insert_axis(random, axis.name, spec.dims[dim]);
      break;
    }
  }
}

PartitionSpec draw_spec(Random& random, const Mesh& mesh, const Dims& shape, SpecScope scope) {
  PartitionSpec spec{.dims = std::vector<Axes>(shape.size())};
  add_axes(random, mesh, shape, scope, 65, spec);
  return spec;
}

void add_sum_axes(Random& random, const Mesh& mesh, PartitionSpec& spec) {
  for (const MeshAxis& axis : mesh.axes()) {
    if (axis.type != AxisType::Explicit || uses_axis(spec, axis.name)) continue;
    if (random.percent(80))
      (random.percent(68) ? spec.unreduced : spec.reduced).push_back(axis.name);
  }
}

void spoil_spec(Random& random, const Mesh& mesh, bool may_lengthen, PartitionSpec& spec) {
  const std::string name =
      mesh.empty() || random.percent(15) ? "unknown" : random.pick(mesh.axes()).name;
  if (may_lengthen && random.percent(20)) {
    spec.dims.push_back(uses_axis(spec, name) ? Axes{} : Axes{name});
  } else if (spec.dims.empty() || random.percent(20)) {
    if (!contains(spec.unreduced, name)) spec.unreduced.push_back(name);
  } else {
    insert_axis(random, name, spec.dims[random.below(spec.dims.size())]);
  }
}

}  // namespace shardcheck::gen
