#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "spec/array_type.h"

namespace shardcheck {

// [[low, high], ...] or [[low, high, interior], ...]
using DimsList = std::vector<Dims>;

struct DotDims {
  Dims lhs_contracting, rhs_contracting, lhs_batch, rhs_batch;

  bool operator==(const DotDims&) const = default;
};

// The dimension numbers of gather and of the scatters, which differ only in their names.
struct IndexDims {
  Dims window;            // offset_dims                  | update_window_dims
  Dims collapsed;         // collapsed_slice_dims         | inserted_window_dims
  Dims index_map;         // start_index_map              | scatter_dims_to_operand_dims
  Dims operand_batching;  // operand_batching_dims
  Dims indices_batching;  // start_indices_batching_dims  | scatter_indices_batching_dims

  bool operator==(const IndexDims&) const = default;
};

// spec/op_schema.h says which alternative each kind of parameter holds.
using Param =
    std::variant<bool, int64_t, double, std::string, Dims, DimsList, std::vector<std::string>,
                 DType, PartitionSpec, std::vector<PartitionSpec>, Mesh, DotDims, IndexDims>;

// An op's parameters, in the order written. Members are out of line to keep builds quick.
class Params {
 public:
  using Entry = std::pair<std::string, Param>;

  Params();
  Params(const Params& other);
  Params(Params&& other) noexcept;
  Params& operator=(const Params& other);
  Params& operator=(Params&& other) noexcept;
  ~Params();

  const Param* find(std::string_view name) const;
  // Null when the parameter is absent or holds something else.
  template <class T>
  const T* find(std::string_view name) const {
    return std::get_if<T>(find(name));
  }
  template <class T>
  const T& get(std::string_view name) const {
    return std::get<T>(required(name));
  }
  template <class T>
  T get_or(std::string_view name, T fallback) const {
    const T* found = find<T>(name);
    return found != nullptr ? *found : fallback;
  }

  // Instantiated for each alternative of Param, and for Param itself.
  template <class T>
  Params& set(std::string_view name, T value);
  void erase(std::string_view name);

  const std::vector<Entry>& entries() const { return entries_; }
  bool operator==(const Params& other) const;

 private:
  const Param& required(std::string_view name) const;

  std::vector<Entry> entries_;
};

// One step of a program. Names are those of jax.lax.
struct Op {
  std::string name;
  std::vector<std::string> in;
  std::vector<std::string> out;
  Params params;
  // Only for grad, vmap, scan and shard_map: a program, and the names in it that it returns.
  std::vector<Op> body;
  std::vector<std::string> results;

  bool operator==(const Op& other) const;
};

using Program = std::vector<Op>;

}  // namespace shardcheck
