#pragma once

#include <algorithm>
#include <cstdint>

#include "generators/generate.h"
#include "generators/random.h"
#include "spec/axis_types.h"
#include "spec/lists.h"

// Meshes, and arrays placed on them.
namespace shardcheck::gen {

// Axes that the mesh lacks count as size 1.
int64_t shard_count(const Mesh& mesh, const Axes& axes);
inline int64_t shard_count(const ArrayType& type, int64_t dim) {
  return shard_count(type.mesh, type.spec.dims[dim]);
}

std::optional<size_t> dim_using(const PartitionSpec& spec, std::string_view axis);
// Whether any part of the spec names the axis.
bool uses_axis(const PartitionSpec& spec, std::string_view axis);

std::string axis_name(size_t position);  // x, y, z, w, w1, ...

// One to four explicit axes whose sizes multiply to `devices`.
std::vector<MeshAxis> draw_axes(Random& random, int64_t devices);
int64_t draw_device_count(Random& random, int max_devices);
// Mostly 0..count-1; otherwise permuted, or any of the ids below `max_devices`.
std::vector<int> draw_devices(Random& random, int64_t count, int max_devices);
Mesh draw_mesh(Random& random, const GeneratorOptions& options);

// The dtypes that an op takes.
enum class DTypes : uint8_t { Any, Numeric, Ordered, Real, Signed, Float };
bool includes(DTypes dtypes, DType dtype);
DType draw_dtype(Random& random, DTypes dtypes = DTypes::Any);

int draw_rank(Random& random, int min_rank = 0, int max_rank = 4);

// An array that its sharding divides evenly, with few elements a shard.
ArrayType draw_placement(Random& random, const Mesh& mesh, DType dtype, int rank);

// Which axes a spec may name, and how.
struct SpecScope {
  bool explicit_axes = true;
  bool auto_axes = true;
  bool uneven = false;
};

// Adds each axis that `spec` lacks, with the given chance, to a dimension that it fits.
void add_axes(Random& random, const Mesh& mesh, const Dims& shape, SpecScope scope, int chance,
              PartitionSpec& spec);
PartitionSpec draw_spec(Random& random, const Mesh& mesh, const Dims& shape, SpecScope scope = {});

// Marks explicit axes that the spec lacks as unreduced or, less often, reduced.
void add_sum_axes(Random& random, const Mesh& mesh, PartitionSpec& spec);

// Makes one mistake that is likely to stop the spec from fitting. The number of dimensions stays
// unless `may_lengthen`.
void spoil_spec(Random& random, const Mesh& mesh, bool may_lengthen, PartitionSpec& spec);

}  // namespace shardcheck::gen
