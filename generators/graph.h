#pragma once

#include <cstdint>
#include <forward_list>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "spec/case.h"

namespace shardcheck::gen {

struct OpGenerator;

// An input, the result of an op, or an operand as the op's body sees it.
struct Value {
  std::string_view name;
  const ArrayType* type = nullptr;  // an input's has its auto axes too
  const Array* data = nullptr;      // of an input, where known
  int first_dim = 0;                // the dimensions of all values are numbered in one sequence
  bool is_input = false;
  uint32_t sharded_dims = 0;     // a bit each; for results over auto axes, a guess
  const Value* outer = nullptr;  // the operand that it stands for in a body
  size_t number = 0;             // among the inputs, or among the results

  // The input or result that it is all or part of.
  const Value& whole() const { return outer == nullptr ? *this : outer->whole(); }
  const Dims& shape() const { return type->shape; }
  int rank() const { return type->rank(); }
  int64_t size(int64_t dim) const { return type->shape[dim]; }
  bool sharded(int64_t dim) const { return (sharded_dims >> dim & 1) != 0; }
};

// An op among its values.
struct Site {
  const Op* op = nullptr;
  const OpGenerator* generator = nullptr;
  std::span<const Value* const> operands;
  std::span<const Value* const> results;
  // Of an op with a body: the operands as it sees them, and the values that it returns.
  std::span<const Value* const> bound;
  std::span<const Value* const> returned;
  size_t first_inner = 0;  // the sites of the body come just before this one, from here on
  int depth = 0;           // how many bodies it stands in

  const Value& in(size_t i = 0) const { return *operands[i]; }
  const Value& out() const { return *results[0]; }
  const Params& params() const { return op->params; }
  // For an op that keeps the rank: whether the dimension is sharded going in or coming out.
  bool sharded(int64_t dim) const { return in().sharded(dim) || out().sharded(dim); }
  // Whether the operand holds positions and not data.
  bool is_index(size_t operand) const;
};

// Groups the dimensions that ops tie together, such as the two that a dot contracts.
class Links {
 public:
  Links(int dim_count, bool equal_sizes_only);

  void join(const Value& a, int64_t a_dim, const Value& b, int64_t b_dim);
  // Joins each dimension to that in the same position, if the ranks agree.
  void join_all(const Value& a, const Value& b);
  // The same number for all dimensions of a group.
  int group(const Value& value, int64_t dim) const;

 private:
  std::vector<int> parent_;
  bool equal_sizes_only_;
};

// A program with its names resolved. It points into all that it is made from.
class Graph {
 public:
  // `types` has every op result. `mesh` is the program's.
  Graph(const Mesh& mesh, std::span<const Input> inputs, std::span<const Op> program,
        const ByName<ArrayType>& types, const ByName<Array>& data);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // The inputs, then the others in order.
  const std::vector<Value>& values() const { return values_; }
  // In the order of all_ops().
  const std::vector<Site>& sites() const { return sites_; }
  // Not one of a body.
  const Value& value(std::string_view name) const;
  size_t position(const Value& value) const { return &value - values_.data(); }
  // What generators call the value in its position.
  static std::string plainest_name(const Value& value);

  Links links(bool equal_sizes_only) const;

  // Marks as sharded the dimensions of results to which a compiler may spread an auto axis.
  void guess_auto_sharding();

 private:
  using Edges = std::span<const Value* const>;

  Value& add_value(std::string_view name, const ArrayType& type);
  Edges add_edges(const std::vector<std::string>& names);
  void add_ops(std::span<const Op> ops, const ByName<ArrayType>& types, const Mesh& mesh,
               int depth);
  void add_body(Site& site, const Mesh& mesh);

  std::vector<Value> values_;
  std::vector<const Value*> edges_;
  std::vector<Site> sites_;
  std::unordered_map<std::string_view, const Value*> visible_;
  std::forward_list<ByName<ArrayType>> body_types_;
  size_t result_count_ = 0;
  int dim_count_ = 0;
};

// `types`, with the op results that a refusal left untyped added as replicated.
ByName<ArrayType> completed_types(const Case& c, ByName<ArrayType> types);

// The mesh that the case's ops stand on; empty if it has none.
Mesh program_mesh(const Case& c);

}  // namespace shardcheck::gen
