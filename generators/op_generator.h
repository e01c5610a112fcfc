#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "generators/draft.h"
#include "generators/graph.h"
#include "spec/ops/dims.h"
#include "spec/registry.h"

// What a file in ops/ says of its ops: how to draw one, to describe it and to make it smaller.
namespace shardcheck::gen {

// The traits that one op has, out of those that its generator declares. A trait marks something
// that is not the default, and that shrinking cannot bring about.
class Traits {
 public:
  explicit Traits(const Site& site);

  // One of OpGenerator::traits.
  void add(std::string_view trait, bool holds);
  // One of OpGenerator::dim_traits; it also gives "sharded+trait" if its dimension is sharded.
  void add(std::string_view trait, bool holds, bool sharded);

  // A bit for each trait, numbered as trait_feature() takes them.
  uint64_t bits() const { return bits_; }

 private:
  const OpGenerator& generator_;
  uint64_t bits_ = 0;
};

// A result's magnitude is at most `terms` times the largest, the sum or the product of the data
// operands' magnitudes, plus `constant`.
struct Growth {
  enum class Of : uint8_t { Largest, Sum, Product, Nothing };
  Of of = Of::Largest;
  double terms = 1;
  double constant = 0;
};

// The operands [first, end) hold positions.
struct IndexOperands {
  size_t first = 0;
  size_t end = 0;
  void (*draw)(Random& random, const Site& site, size_t operand, Array& indices) = nullptr;
};

// A dimension is about to leave the program, with all that are linked to it.
struct DroppedDims {
  static constexpr int64_t kNone = -1;
  Dims operands;  // which dimension each loses
  int64_t result = kNone;
  Dims results;  // the same for each, where they differ
};

// An op's operands have changed shape.
struct Refit {
  std::span<const Shaped> before;  // of the same ranks
  std::span<const Shaped> operands;
  const Dims& result;  // the shape that later ops would like
};

// The same op on transposed arrays. Each list is a permutation, as `transpose` takes it.
struct Reordering {
  Op op;
  DimsList operands;
  Dims result;
};

void link_by_position(const Site& site, Links& links);
// For an op that removes some dimensions of its operand.
void link_remaining(const Site& site, const Dims& removed, Links& links);

struct OpGenerator {
  // Adds operands and parameters to draft.op. The op must be well formed, and should mostly pass
  // the sharding rules unless the draft is careless.
  void (*draw)(Draft& draft) = nullptr;
  int weight = 2;                                // its share of the ops drawn
  int (*weight_on)(const Mesh& mesh) = nullptr;  // where that depends on the mesh
  bool linear = false;                           // worth trying on partial sums
  bool places = false;  // it only moves data between devices, so it needs a mesh
  bool collective = false;
  // A compiler may shard it only if the result is pinned to the operand's auto axes.
  bool pinned = false;
  bool (*fits)(const Draft& body) = nullptr;  // for an op that cannot stand in every body

  void (*link)(const Site& site, Links& links) = link_by_position;
  Growth (*growth)(const Site& site) = nullptr;
  IndexOperands indices;

  std::vector<std::string_view> traits;
  std::vector<std::string_view> dim_traits;
  void (*describe)(const Site& site, Traits& traits) = nullptr;

  // Shrinking. Its candidates are checked, so these may leave an op malformed.
  std::vector<std::string_view> tunable;  // parameters that are simpler nearer 0, or false
  void (*drop_dim)(Op& op, const DroppedDims& dropped) = nullptr;
  void (*refit)(Op& op, const Refit& refit) = nullptr;
  // Changes the shapes of operands that follow from the others and from the parameters.
  void (*require)(const Op& op, std::span<Shaped> operands) = nullptr;
  std::vector<Op> (*simpler)(const Site& site) = nullptr;
  Reordering (*reordered)(const Site& site) = nullptr;
};

using OpGenerators = Registry<OpGenerator>;

inline int weight_of(const OpGenerator& generator, const Mesh& mesh) {
  return generator.weight_on != nullptr ? generator.weight_on(mesh) : generator.weight;
}

// traits, then dim_traits, then "sharded+" and each of dim_traits.
size_t trait_count(const OpGenerator& generator);
std::string trait_feature(std::string_view op, const OpGenerator& generator, size_t trait);

// What becomes of a position or extent in a dimension whose size changes: its share stays if it
// can.
//   4 of 8 becomes 2 of 4; 3 of 8 becomes 3 of 4; 7 of 8 becomes 3 of 4
int64_t rescaled(int64_t extent, int64_t old_size, int64_t new_size);
// The same for a parameter with an entry for each dimension of the first operand.
void rescale_entries(Op& op, std::string_view param, const Refit& refit);

// For a parameter with an entry a dimension: removes that of `dim`. Absent ones stay absent.
void erase_entry(Op& op, std::string_view param, int64_t dim);
// For a list of dimensions: removes `dim`, and renumbers those after it.
void erase_dim(Dims& dims, int64_t dim);
// The same for a parameter that is such a list, or one dimension.
void erase_dim(Op& op, std::string_view param, int64_t dim);

// A multiple of `step` up to `size`, which is 0 only if it must be or if empty arrays are wanted.
int64_t draw_extent(Draft& draft, int64_t size, int64_t step);
DType draw_index_dtype(Random& random);
// A dimension that names no axis, unless there is none or the draft is careless.
int64_t draw_whole_dim(Draft& draft, const ArrayType& x);

// A start for a window of which `last` is the last that fits: mostly up to that, often beyond it.
int64_t draw_start(Random& random, int64_t last, DType dtype, bool may_be_negative);

}  // namespace shardcheck::gen
