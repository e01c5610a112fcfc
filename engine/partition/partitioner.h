#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/partition/axes.h"
#include "engine/partition/schedule.h"
#include "spec/op.h"
#include "spec/registry.h"

namespace shardcheck::partition {

// An array as it really lies on the mesh: auto axes included, and maybe unevenly.
struct Value {
  Dims shape;
  PartitionSpec spec;  // normal
  Tiled tiled;

  DType dtype() const { return tiled.dtype; }
  int rank() const { return static_cast<int>(shape.size()); }
  const Layout& layout() const { return *tiled.layout; }
};

// Writes a program on one mesh into a schedule. Layouts have one tile for each mesh position.
class Partitioner {
 public:
  // What a device needs of an operand, given its box of the result. That box is never empty.
  using NeededBox = std::function<Box(const Box& result)>;

  Partitioner(Schedule& schedule, Mesh mesh) : schedule_(schedule), mesh_(std::move(mesh)) {}

  const Mesh& mesh() const { return mesh_; }
  Schedule& schedule() const { return schedule_; }
  const Layout& layout(const Dims& shape, const PartitionSpec& spec);

  Value place(const Input& input, const PartitionSpec& spec);
  // A value that has a layout, but no buffers until `compute` makes them.
  Value plan(DType dtype, Dims shape, PartitionSpec spec);
  Value compute(std::vector<Tiled> in, Value planned, Schedule::Work work);

  // These three give each device at least the box that it needs; nothing moves if all have theirs.
  // Partial sums stay apart along the named unreduced axes, and are added up along any other.
  Tiled fetch(const Value& x, const PartitionSpec& spec);
  Tiled fetch(const Value& x, const Value& result, const NeededBox& needed, const Axes& unreduced);
  Tiled fetch_at_least(const Value& x, const Layout& needs, const Axes& unreduced);
  // Gives each device that box and no more.
  Tiled fetch_exactly(const Value& x, Layout needs, const Axes& unreduced);
  Layout needs(const Value& x, const Value& result, const NeededBox& needed) const;

  // Partial results combine by `reducer` along the axes that `spec` does not keep unreduced.
  Value reshard(Value x, PartitionSpec spec, Reducer reducer = Reducer::Sum);
  // Writes every destination shard, even if `x` is already in place.
  Value copy(const Value& x, PartitionSpec spec, Reducer reducer = Reducer::Sum);
  // Adds up the partial sums of `x`, except along `unreduced`.
  Value summed(const Value& x, Axes unreduced = {});
  // Reshards to the type's explicit axes, and keeps the auto axes that `x` has.
  Value deliver(Value x, const ArrayType& type, Reducer reducer = Reducer::Sum);

 private:
  struct KnownLayout {
    Dims shape;
    PartitionSpec spec;
    const Layout* layout;
  };

  int64_t part_at(int position, const Axes& axes) const;
  Tiled exchange(const Value& x, Layout needs, const Axes& unreduced, Reducer reducer);
  Value split_into_sums(const Value& x, Value result, Reducer reducer);

  Schedule& schedule_;
  Mesh mesh_;
  std::vector<KnownLayout> known_layouts_;
};

// One op of a program, with the types that the rules gave its results.
struct OpCall {
  Partitioner& partitioner;
  const Op& op;
  std::span<const Value> in;
  std::span<const ArrayType* const> types;

  const ArrayType& type() const { return *types[0]; }
  // The axes along which an op that is linear in these operands, taken together, keeps partial
  // sums apart: those that all of them and the result are unreduced over.
  Axes kept_unreduced(std::span<const Value> linear) const;
  Axes kept_unreduced(const Value& linear) const { return kept_unreduced({&linear, 1}); }
  // The same for a product of two operands, which is linear in each.
  std::pair<Axes, Axes> kept_unreduced_of_factors() const;

  // Plans the result where the aligned operands give it.
  Value plan(const Alignment& alignment) const;
  // For an op with no partial results: plans a result where it will finally lie.
  Value plan_moved(const ArrayType& result, std::span<const Labelled> operands,
                   const Axes& unreduced) const;
  // Computes the op's one result, and delivers it.
  std::vector<Value> finish(std::vector<Tiled> operands, Value planned, Schedule::Work work,
                            Reducer reducer = Reducer::Sum) const;
};

// How an op runs sharded.
struct OpPartition {
  std::vector<Value> (*partition)(const OpCall& call) = nullptr;
};

using OpPartitions = Registry<OpPartition>;

}  // namespace shardcheck::partition
