#include "generators/draft.h"

#include "engine/rules/typing.h"
#include "generators/op_generator.h"
#include "spec/visible.h"

namespace shardcheck::gen {
namespace {

// A body gets its own copy of each value that it may read, so it sees only this many of the latest.
constexpr size_t kMostSeenByBody = 256;

bool meets(const ArrayType& type, const Needs& needs, const Mesh& own_mesh) {
  if (needs.on_own_mesh && type.mesh != own_mesh) return false;
  if (needs.only && type.dtype != *needs.only) return false;
  if (needs.filled && contains(type.shape, 0)) return false;
  return includes(needs.dtypes, type.dtype) && type.rank() >= needs.min_rank &&
         type.rank() <= needs.max_rank && (!needs.unit_dim || contains(type.shape, 1)) &&
         (needs.suits == nullptr || needs.suits(type));
}

// Without the axes that the mesh cannot shard over, that repeat or that do not divide.
PartitionSpec fitted(const Mesh& mesh, const Dims& shape, const PartitionSpec& wanted) {
  PartitionSpec spec{.dims = std::vector<Axes>(shape.size())};
  const auto is_free = [&](const std::string& name) {
    return mesh.axis(name).type != AxisType::Manual && !uses_axis(spec, name);
  };
  for (size_t dim = 0; dim < std::min(wanted.dims.size(), shape.size()); ++dim) {
    for (const std::string& name : wanted.dims[dim]) {
      const int64_t shards = shard_count(mesh, spec.dims[dim]) * mesh.axis(name).size;
      if (is_free(name) && shape[dim] % shards == 0) spec.dims[dim].push_back(name);
    }
  }
  for (const auto list : {&PartitionSpec::unreduced, &PartitionSpec::reduced}) {
    for (const std::string& name : wanted.*list) {
      if (is_free(name) && mesh.axis(name).type == AxisType::Explicit) (spec.*list).push_back(name);
    }
  }
  return spec;
}

// Each axis gives way to the next of the mesh, so that the same dimensions are sharded otherwise.
PartitionSpec with_axes_rotated(const Mesh& mesh, PartitionSpec spec) {
  for (Axes& axes : spec.dims) {
    for (std::string& name : axes)
      name = mesh.axes()[(*mesh.find_axis(name) + 1) % mesh.axes().size()].name;
  }
  return spec;
}

}  // namespace

std::string input_name(size_t position) {
  // Stops short of "t", which names results.
  constexpr size_t kLetters = 19;
  const std::string letter(1, static_cast<char>('a' + position % kLetters));
  return position < kLetters ? letter : letter + std::to_string(position / kLetters);
}

std::string result_name(size_t position) { return "t" + std::to_string(position); }

Draft::Draft(Random& source, Mesh mesh) : random(source), program_{.mesh = std::move(mesh)} {
  program_.inputs.reserve(8);
  program_.program.reserve(4);
  readable_.reserve(16);
}

Draft::Draft(const Draft& outer, const Mesh& mesh, ByName<ArrayType> visible)
    : random(outer.random),
      style{.annotate = outer.style.annotate, .empty_arrays = outer.style.empty_arrays},
      nesting(outer.nesting),
      program_{.mesh = mesh},
      types_(std::move(visible)),
      outer_inputs_(outer.outer_inputs_ + outer.program_.inputs.size()),
      results_named_(outer.results_named_) {
  ++nesting.depth;
  for (const Typed* earlier : outer.readable_by_body()) {
    const Typed& seen = *types_.find(earlier->first);
    if (seen.second.mesh == mesh && seen.first != outer.op.in[0]) readable_.push_back(&seen);
  }
  readable_.push_back(&*types_.find(outer.op.in[0]));
}

std::span<const Draft::Typed* const> Draft::readable_by_body() const {
  return std::span(readable_).last(std::min(readable_.size(), kMostSeenByBody));
}

ByName<ArrayType> Draft::types_for_body() const {
  ByName<ArrayType> types = read_by(op, types_);
  for (const Typed* earlier : readable_by_body()) types.insert(*earlier);
  return types;
}

void Draft::adopt(const Draft& body, ProgramCase drawn) {
  for (Input& input : drawn.inputs) add_input(std::move(input.type));
  op.body = std::move(drawn.program);
  results_named_ = body.results_named_;
}

const ArrayType& Draft::add_subject(const Needs& needs) {
  const Typed* chosen = choose_subject(needs);
  if (chosen == nullptr) {
    chosen = &add_input(draw_subject(needs));
    if (!chosen->second.mesh.empty()) readable_.push_back(chosen);
  }
  op.in.push_back(chosen->first);
  subject_ = &chosen->second;
  return *subject_;
}

const Draft::Typed* Draft::choose_subject(const Needs& needs) {
  if (style.fresh || readable_.empty()) return nullptr;
  const size_t count = readable_.size();
  const size_t skipped = style.chain || random.percent(80) ? 0 : random.below(count);
  for (size_t age = skipped; age < count; ++age) {
    const Typed* candidate = readable_[count - 1 - age];
    // A scalar leaves nothing to shard, so programs mostly branch off before one.
    const bool dull = candidate->second.rank() == 0 && !style.chain && random.percent(80);
    if (!dull && meets(candidate->second, needs, program_.mesh)) return candidate;
  }
  return nullptr;
}

ArrayType Draft::draw_subject(const Needs& needs) {
  const DType dtype = needs.only ? *needs.only : draw_dtype(random, needs.dtypes);
  const int rank = draw_rank(random, needs.min_rank, needs.max_rank);
  ArrayType type = draw_placement(random, program_.mesh, dtype, rank);
  if (style.empty_arrays && !needs.filled && rank > 0 && random.percent(60)) {
    type.shape[random.below(rank)] = 0;
  }
  if (needs.unit_dim && !contains(type.shape, 1)) {
    const int64_t dim = random.below(rank + 1);
    type.shape.insert(type.shape.begin() + dim, 1);
    type.spec.dims.insert(type.spec.dims.begin() + dim, Axes{});
  }
  if (needs.place != nullptr) needs.place(random, type);
  if (needs.may_be_unplaced && random.percent(8)) return replicated_type(dtype, type.shape);
  if (style.replicated) return replicated_type(dtype, std::move(type.shape), program_.mesh);
  const int unreduced_chance = style.careless ? 25 : OpGenerators::get(op.name).linear ? 10 : 0;
  if (style.annotate && dtype != DType::Bool && random.percent(unreduced_chance)) {
    if (rank > 0 && random.percent(60)) type.spec.dims[random.below(rank)].clear();
    add_sum_axes(random, program_.mesh, type.spec);
  }
  return type;
}

void Draft::add_operand(DType dtype, const Dims& shape, PartitionSpec spec) {
  spec.dims.resize(shape.size());
  if (!style.fresh && random.percent(35)) {
    for (const Typed* earlier : readable_) {
      const ArrayType& type = earlier->second;
      if (type.dtype != dtype || type.shape != shape || type.mesh != mesh()) continue;
      if (!style.careless && type.spec != spec) continue;
      if (contains(op.in, earlier->first) && random.percent(60)) continue;
      op.in.push_back(earlier->first);
      return;
    }
  }
  if (style.careless && random.percent(spec.unreduced.empty() ? 12 : 30))
    return add_unplaced(dtype, shape);
  const Typed& input = add_input(place_operand(dtype, shape, spec));
  readable_.push_back(&input);
  op.in.push_back(input.first);
}

void Draft::add_operand_like(const ArrayType& type) {
  add_operand(type.dtype, type.shape, type.spec);
}

void Draft::add_indices(DType dtype, const Dims& shape, std::vector<Axes> dims) {
  op.in.push_back(add_input(place_operand(dtype, shape, {std::move(dims)})).first);
}

void Draft::add_unplaced(DType dtype, const Dims& shape) {
  op.in.push_back(add_input(replicated_type(dtype, shape)).first);
}

ArrayType Draft::place_operand(DType dtype, const Dims& shape, const PartitionSpec& wanted) {
  const Mesh& on = program_.mesh;
  if (style.replicated) return replicated_type(dtype, shape, on);
  PartitionSpec spec = fitted(on, shape, wanted);
  if (style.careless && random.percent(55)) {
    if (names_axes(spec) && random.percent(40)) {
      spec = fitted(on, shape, with_axes_rotated(on, spec));
    } else if (random.percent(30)) {
      spec = draw_spec(random, on, shape);
    } else if (!shape.empty() && random.percent(50)) {
      spec.dims[random.below(shape.size())].clear();
    } else if (!spec.unreduced.empty()) {
      spec.unreduced.pop_back();
    } else if (dtype != DType::Bool && random.percent(50)) {
      add_sum_axes(random, on, spec);
    } else {
      add_axes(random, on, shape, {}, 70, spec);
    }
  }
  add_axes(random, on, shape, {.explicit_axes = false}, 50, spec);
  return {dtype, shape, std::move(spec), on};
}

const Draft::Typed& Draft::add_input(ArrayType placement) {
  std::string name = input_name(outer_inputs_ + program_.inputs.size());
  const Typed& typed = *types_.emplace(name, explicit_type(placement)).first;
  program_.inputs.push_back({std::move(name), std::move(placement)});
  return typed;
}

int64_t Draft::step(const ArrayType& type, int64_t dim) const {
  return style.careless ? 1 : shard_count(type, dim);
}

bool Draft::wants_out_sharding(int chance) {
  if (!style.annotate || !has_axis_type(mesh(), AxisType::Explicit)) return false;
  return random.percent(style.careless ? 30 : chance);
}

PartitionSpec Draft::draw_out_sharding(const Dims& shape, const Mesh& on) {
  PartitionSpec spec = draw_spec(random, on, shape, {.auto_axes = false});
  if (style.careless && random.percent(30)) {
    spoil_spec(random, on, true, spec);
  } else if (random.percent(15)) {
    while (!spec.dims.empty() && spec.dims.back().empty()) spec.dims.pop_back();
  }
  return spec;
}

void Draft::set_out_sharding(const Dims& shape, const Axes& unreduced) {
  PartitionSpec spec = draw_out_sharding(shape, mesh());
  const bool strays = style.careless && random.percent(45);
  for (const MeshAxis& axis : mesh().axes()) {
    const bool is_wanted = contains(unreduced, axis.name) != (strays && random.percent(50));
    if (!is_wanted || contains(spec.unreduced, axis.name)) continue;
    if (axis.type != AxisType::Explicit && !style.careless) continue;
    for (Axes& axes : spec.dims) std::erase(axes, axis.name);
    spec.unreduced.push_back(axis.name);
  }
  op.params.set("out_sharding", std::move(spec));
}

void Draft::start_from(ArrayType placement) {
  readable_.push_back(&add_input(std::move(placement)));
}

std::vector<Shaped> Draft::result_shapes() const {
  std::vector<Shaped> operands;
  for (const std::string& name : op.in) {
    const ArrayType& type = types_.at(name);
    operands.push_back({type.dtype, type.shape});
  }
  return shardcheck::result_shapes(
      op, operands, {op.results.empty() ? Shapes{} : shapes_of(read_by(op, types_)), mesh()});
}

std::optional<Refusal> Draft::append(std::string_view name) {
  return append(name, OpGenerators::get(name).draw);
}

std::optional<Refusal> Draft::append(std::string_view name,
                                     const std::function<void(Draft&)>& draw) {
  results_before_ = results_named_;
  inputs_before_ = program_.inputs.size();
  readable_before_ = readable_.size();
  subject_ = nullptr;
  op = Op{.name = std::string(name), .out = {""}};
  draw(*this);
  for (std::string& out : op.out) out = result_name(results_named_++);

  OpTyping typing;
  try {
    typing = type_op(op, types_, program_.mesh);
  } catch (const InputError& error) {
    throw std::logic_error(fmt::format("drew a malformed {}: {}", name, error.what()));
  }
  if (typing.refusal) {
    typing.results.clear();
    for (Shaped& result : result_shapes()) {
      typing.results.push_back(replicated_type(result.dtype, std::move(result.shape), mesh()));
    }
  }
  for (size_t i = 0; i < op.out.size(); ++i) {
    readable_.push_back(&*types_.emplace(op.out[i], std::move(typing.results[i])).first);
  }
  program_.program.push_back(std::move(op));
  return std::move(typing.refusal);
}

void Draft::undo() {
  results_named_ = results_before_;
  subject_ = nullptr;
  readable_.resize(readable_before_);
  for (const std::string& name : program_.program.back().out) types_.erase(name);
  program_.program.pop_back();
  for (; program_.inputs.size() > inputs_before_; program_.inputs.pop_back()) {
    types_.erase(program_.inputs.back().name);
  }
}

}  // namespace shardcheck::gen
