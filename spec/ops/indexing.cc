#include "spec/ops/indexing.h"

#include <algorithm>
#include <tuple>

#include "spec/lists.h"
#include "spec/op_fields.h"
#include "spec/ops/checks.h"
#include "spec/ops/dims.h"

namespace shardcheck {

IndexRoles index_roles(const Op& op, const Dims& operand_shape, const Dims& slices_shape) {
  const auto& dims = op.params.get<IndexDims>("dimension_numbers");
  IndexRoles roles{std::vector<IndexedDim>(operand_shape.size()),
                   other_dims(slices_shape.size(), dims.window)};
  const Dims windowed = other_dims(operand_shape.size(), dims.collapsed, dims.operand_batching);
  for (size_t i = 0; i < windowed.size(); ++i) {
    roles.operand[windowed[i]].window_dim = dims.window[i];
    roles.operand[windowed[i]].slice_size = slices_shape[dims.window[i]];
  }
  for (size_t i = 0; i < dims.index_map.size(); ++i) roles.operand[dims.index_map[i]].component = i;
  for (size_t i = 0; i < dims.operand_batching.size(); ++i) {
    roles.operand[dims.operand_batching[i]].batching_dim = dims.indices_batching[i];
  }
  return roles;
}

namespace schema {
namespace {

// What users call the fields of IndexDims.
struct FieldNames {
  std::string_view window, collapsed, index_map, operand_batching, indices_batching;
};

FieldNames field_names(ParamKind kind) {
  return std::apply([](auto... names) { return FieldNames{names...}; }, index_dims_fields(kind));
}

void check_sorted_dimensions(std::string_view name, const Dims& dims, int rank) {
  check_dimensions(name, dims, rank);
  if (!std::is_sorted(dims.begin(), dims.end())) {
    bad_input("{} {} must be in increasing order", name, to_text(dims));
  }
}

void check_batching(const IndexDims& dims, const FieldNames& names, const Shaped& x,
                    const Shaped& indices) {
  check_sorted_dimensions(names.operand_batching, dims.operand_batching, x.rank());
  check_dimensions(names.indices_batching, dims.indices_batching, indices.rank());
  if (contains(dims.indices_batching, indices.rank() - 1)) {
    bad_input("{} names the last dimension, which is the index vector", names.indices_batching);
  }
  for (const int64_t dim : dims.operand_batching) {
    if (contains(dims.collapsed, dim) || contains(dims.index_map, dim)) {
      bad_input("batching dimension {} may be in neither {} nor {}", dim, names.collapsed,
                names.index_map);
    }
  }
  const Dims operand_sizes = sizes_at(x.shape, dims.operand_batching);
  const Dims indices_sizes = sizes_at(indices.shape, dims.indices_batching);
  if (operand_sizes != indices_sizes) {
    bad_input("the batching dimensions have sizes {} in the operand but {} in the indices",
              to_text(operand_sizes), to_text(indices_sizes));
  }
}

// Returns the rank of the slices.
int check_index_dims(const IndexDims& dims, const FieldNames& names, const Shaped& x,
                     const Shaped& indices) {
  check_dtype("the dtype of the indices", indices.dtype, Takes::Integers);
  if (indices.rank() == 0) bad_input("the indices need a last dimension, for the index vector");
  check_dimensions(names.index_map, dims.index_map, x.rank());
  check_length(names.index_map, dims.index_map.size(), indices.shape.back());
  check_sorted_dimensions(names.collapsed, dims.collapsed, x.rank());
  check_batching(dims, names, x, indices);
  check_length(names.window, dims.window.size(),
               x.rank() - dims.collapsed.size() - dims.operand_batching.size());
  const int slices_rank = indices.rank() - 1 + dims.window.size();
  check_sorted_dimensions(names.window, dims.window, slices_rank);
  return slices_rank;
}

Results gather(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const auto& dims = op.params.get<IndexDims>("dimension_numbers");
  const int rank = check_index_dims(dims, field_names(ParamKind::GatherDims), x, in[1]);
  const Dims& sizes = shape_param(op, "slice_sizes");
  check_fits("slice_sizes", sizes, x.shape);

  Dims shape(rank);
  auto window_dim = dims.window.begin();
  for (int dim = 0; dim < x.rank(); ++dim) {
    const bool batching = contains(dims.operand_batching, dim);
    if (!batching && !contains(dims.collapsed, dim)) {
      shape[*window_dim++] = sizes[dim];
    } else if (sizes[dim] != 1 && !(batching && x.shape[dim] == 0)) {
      bad_input("slice_sizes {} must be 1 in dimension {}, which is collapsed or batching",
                to_text(sizes), dim);
    }
  }
  const Dims batch_dims = other_dims(rank, dims.window);
  for (size_t i = 0; i < batch_dims.size(); ++i) shape[batch_dims[i]] = in[1].shape[i];
  return one_result(x.dtype, shape);
}

template <Takes kTakes>
Results scatter(const Op& op, Operands in, const ShapeScope&) {
  const Shaped& x = in[0];
  const Shaped& indices = in[1];
  const Shaped& updates = in[2];
  check_dtype("the operand", x.dtype, kTakes);
  check_same_dtype(Results{x, updates});
  const auto& dims = op.params.get<IndexDims>("dimension_numbers");
  const int rank = check_index_dims(dims, field_names(ParamKind::ScatterDims), x, indices);
  if (updates.rank() != rank) {
    bad_input("the updates are {}, but must have rank {}", shaped_text(updates), rank);
  }
  if (sizes_at(updates.shape, other_dims(rank, dims.window)) !=
      Dims(indices.shape.begin(), indices.shape.end() - 1)) {
    bad_input("the updates {} need one window for each index vector of {}", shaped_text(updates),
              shaped_text(indices));
  }
  check_fits("the update window", sizes_at(updates.shape, dims.window),
             sizes_at(x.shape, other_dims(x.rank(), dims.collapsed, dims.operand_batching)));
  return {x};
}

std::vector<ParamSchema> scatter_params() {
  return {{"dimension_numbers", ParamKind::ScatterDims},
          {"mode", ParamKind::Choice, false, {"clip", "drop"}},
          out_sharding_param()};
}

const OpSchemas::Add kGather({"gather"}, {2,
                                          2,
                                          {{"dimension_numbers", ParamKind::GatherDims},
                                           {"slice_sizes", ParamKind::Ints},
                                           {"mode", ParamKind::Choice, true, {"clip"}},
                                           out_sharding_param()},
                                          gather});
const OpSchemas::Add kScatter({"scatter"}, {3, 3, scatter_params(), scatter<Takes::Anything>});
const OpSchemas::Add kScatterAdd({"scatter_add"},
                                 {3, 3, scatter_params(), scatter<Takes::Numbers>});

}  // namespace
}  // namespace schema
}  // namespace shardcheck
