#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/placements.h"
#include "spec/errors.h"

namespace shardcheck::gen {

// What an op needs of the operand that it is built around.
struct Needs {
  DTypes dtypes = DTypes::Any;
  int min_rank = 0;
  int max_rank = 5;
  bool unit_dim = false;  // a dimension of size 1
  bool filled = false;    // no dimension of size 0
  bool may_be_unplaced = false;
  std::optional<DType> only;
  bool on_own_mesh = false;                        // not on one that it was cast to
  bool (*suits)(const ArrayType& type) = nullptr;  // any other test of an earlier value
  void (*place)(Random& random, ArrayType& placement) = nullptr;  // adjusts a new input
};

struct DraftStyle {
  bool careless = false;      // ignore what the sharding rules are known to need
  bool fresh = false;         // read only new inputs
  bool replicated = false;    // leave new inputs unsharded
  bool chain = false;         // always read the latest result where it fits
  bool annotate = true;       // may use out_sharding and unplaced operands
  bool empty_arrays = false;  // may make them
};

// The ops that a body draws from, each as often as its weight.
struct OpDeck {
  std::vector<std::string_view> collectives;
  std::vector<std::string_view> others;
};

// The bodies that a draft stands in.
struct Nesting {
  const OpDeck* deck = nullptr;  // needed to draw an op with a body
  int depth = 0;
  bool differentiated = false;
  Axes mapped;
};

std::string input_name(size_t position);   // a, b, c, ...
std::string result_name(size_t position);  // t0, t1, ...

// A program in the making, and its next op.
class Draft {
 public:
  Draft(Random& source, Mesh mesh);
  // The body of `outer.op`, which sees `visible` and starts from the op's first operand.
  Draft(const Draft& outer, const Mesh& mesh, ByName<ArrayType> visible);
  // A copy would point into the original.
  Draft(const Draft&) = delete;
  Draft(Draft&&) = default;

  Random& random;
  DraftStyle style;
  Nesting nesting;
  Op op;  // has one result, unless its generator resizes `out`

  // For the generators of ops. Types are as ops see them, without auto axes.

  // Appends the operand that the op is built around: mostly the latest result.
  const ArrayType& add_subject(const Needs& needs = {});
  // Appends an earlier value of this type or a new input. `spec` is the sharding that the rules
  // want; axes that do not fit are left out.
  void add_operand(DType dtype, const Dims& shape, PartitionSpec spec = {});
  void add_operand_like(const ArrayType& type);
  // Appends a new input that nothing else reads, for positions.
  void add_indices(DType dtype, const Dims& shape, std::vector<Axes> dims = {});
  void add_unplaced(DType dtype, const Dims& shape);

  // What the size of a result dimension must be a multiple of, if it inherits this one's axes.
  int64_t step(const ArrayType& type, int64_t dim) const;
  // Of the subject, or else of the program.
  const Mesh& mesh() const {
    return subject_ == nullptr || subject_->mesh.empty() ? program_.mesh : subject_->mesh;
  }
  // Of the op as it stands.
  std::vector<Shaped> result_shapes() const;
  // Decides whether to give the op an out_sharding.
  bool wants_out_sharding(int chance);
  // A spec over the explicit axes of `on`.
  PartitionSpec draw_out_sharding(const Dims& shape, const Mesh& on);
  // The same, with partial sums over `unreduced`.
  void set_out_sharding(const Dims& shape, const Axes& unreduced = {});

  // Of the op's operands, and of the other values that its body may read.
  ByName<ArrayType> types_for_body() const;
  // Takes the ops that `body` drew as the op's body, and its inputs as new inputs.
  void adopt(const Draft& body, ProgramCase drawn);

  // For the maker of the program.

  // Adds an input as if it were the latest result.
  void start_from(ArrayType placement);
  // Draws an op and appends it, refused or not. Throws std::logic_error if it is malformed.
  std::optional<Refusal> append(std::string_view name);
  std::optional<Refusal> append(std::string_view name, const std::function<void(Draft&)>& draw);
  // Takes back the latest append, with the inputs that it made.
  void undo();

  const ProgramCase& program() const { return program_; }
  ProgramCase take_program() { return std::move(program_); }
  // Of every input and result. A refused op's results are replicated.
  const ByName<ArrayType>& types() const { return types_; }
  // Null before the first op.
  const ArrayType* latest() const {
    return readable_.empty() ? nullptr : &readable_.back()->second;
  }

 private:
  using Typed = ByName<ArrayType>::value_type;

  std::span<const Typed* const> readable_by_body() const;
  const Typed* choose_subject(const Needs& needs);
  ArrayType draw_subject(const Needs& needs);
  ArrayType place_operand(DType dtype, const Dims& shape, const PartitionSpec& wanted);
  const Typed& add_input(ArrayType placement);

  ProgramCase program_;
  ByName<ArrayType> types_;
  std::vector<const Typed*> readable_;  // all but inputs that hold positions or are unplaced
  const ArrayType* subject_ = nullptr;
  size_t outer_inputs_ = 0;  // names are unique across bodies
  size_t results_named_ = 0;
  size_t results_before_ = 0;
  size_t inputs_before_ = 0;
  size_t readable_before_ = 0;
};

}  // namespace shardcheck::gen
