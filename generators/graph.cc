#include "generators/graph.h"

#include <numeric>

#include "generators/op_generator.h"

namespace shardcheck::gen {
namespace {

// Stands for ops that a case file may use but no file in ops/ draws.
const OpGenerator kOpaque{.link = [](const Site&, Links&) {}};

bool splits_over_auto(const Mesh& mesh, const Axes& axes) {
  return std::any_of(mesh.axes().begin(), mesh.axes().end(), [&](const MeshAxis& axis) {
    return axis.type == AxisType::Auto && axis.size > 1 && contains(axes, axis.name);
  });
}

}  // namespace

bool Site::is_index(size_t operand) const {
  return operand >= generator->indices.first && operand < generator->indices.end;
}

Links::Links(int dim_count, bool equal_sizes_only)
    : parent_(dim_count), equal_sizes_only_(equal_sizes_only) {
  std::iota(parent_.begin(), parent_.end(), 0);
}

void Links::join(const Value& a, int64_t a_dim, const Value& b, int64_t b_dim) {
  if (equal_sizes_only_ && a.size(a_dim) != b.size(b_dim)) return;
  const int a_group = group(a, a_dim);
  const int b_group = group(b, b_dim);
  parent_[std::max(a_group, b_group)] = std::min(a_group, b_group);
}

void Links::join_all(const Value& a, const Value& b) {
  if (a.rank() != b.rank()) return;
  for (int dim = 0; dim < a.rank(); ++dim) join(a, dim, b, dim);
}

int Links::group(const Value& value, int64_t dim) const {
  int member = value.first_dim + dim;
  while (parent_[member] != member) member = parent_[member];
  return member;
}

Graph::Graph(std::span<const Input> inputs, std::span<const Op> program,
             const ByName<ArrayType>& types, const ByName<Array>& data)
    : input_count_(inputs.size()) {
  size_t operand_count = 0;
  size_t result_count = 0;
  for (const Op& op : program) {
    operand_count += op.in.size();
    result_count += op.out.size();
  }
  // Exact, since sites point into both.
  values_.reserve(inputs.size() + result_count);
  edges_.reserve(operand_count + result_count);
  sites_.reserve(program.size());

  for (const Input& input : inputs) {
    Value& added = add_value(input.name, input.type);
    added.is_input = true;
    if (const auto found = data.find(input.name); found != data.end()) added.data = &found->second;
  }
  for (const Op& op : program) {
    const Value* const* first = edges_.data() + edges_.size();
    for (const std::string& name : op.in) edges_.push_back(&value(name));
    for (const std::string& name : op.out) edges_.push_back(&add_value(name, types.at(name)));
    const OpGenerator* generator = OpGenerators::find(op.name);
    sites_.push_back({.op = &op,
                      .generator = generator != nullptr ? generator : &kOpaque,
                      .operands = {first, op.in.size()},
                      .results = {first + op.in.size(), op.out.size()}});
  }
}

Value& Graph::add_value(std::string_view name, const ArrayType& type) {
  Value value{.name = name, .type = &type, .first_dim = dim_count_};
  for (int dim = 0; dim < type.rank(); ++dim) {
    if (shard_count(type, dim) > 1) value.sharded_dims |= 1U << dim;
  }
  dim_count_ += type.rank();
  return values_.emplace_back(value);
}

const Value& Graph::value(std::string_view name) const {
  const auto found = std::find_if(values_.rbegin(), values_.rend(),
                                  [&](const Value& value) { return value.name == name; });
  SHARDCHECK_ASSERT(found != values_.rend());
  return *found;
}

std::string Graph::plainest_name(const Value& value) const {
  return value.is_input ? input_name(position(value)) : result_name(position(value) - input_count_);
}

Links Graph::links(bool equal_sizes_only) const {
  Links links(dim_count_, equal_sizes_only);
  for (const Site& site : sites_) site.generator->link(site, links);
  return links;
}

void Graph::guess_auto_sharding() {
  const Links groups = links(false);
  std::vector<bool> reached(dim_count_);
  const auto spread = [&](const Value& value, const PartitionSpec& spec) {
    for (int dim = 0; dim < std::min<int>(value.rank(), spec.dims.size()); ++dim) {
      if (splits_over_auto(value.type->mesh, spec.dims[dim]))
        reached[groups.group(value, dim)] = true;
    }
  };
  for (const Value& value : values_) {
    if (value.is_input) spread(value, value.type->spec);
  }
  for (const Site& site : sites_) {
    if (const auto* spec = site.params().find<PartitionSpec>("sharding")) spread(site.out(), *spec);
  }
  for (Value& value : values_) {
    for (int dim = 0; dim < value.rank() && !value.is_input; ++dim) {
      if (reached[groups.group(value, dim)]) value.sharded_dims |= 1U << dim;
    }
  }
}

ByName<ArrayType> completed_types(const Case& c, ByName<ArrayType> types) {
  if (case_program(c).empty()) return types;
  const Mesh mesh = c.kind() == CaseKind::Program ? c.as<ProgramCase>().mesh : Mesh();
  for (auto& [name, shaped] : case_shapes(c)) {
    types.try_emplace(name, replicated_type(shaped.dtype, std::move(shaped.shape), mesh));
  }
  return types;
}

}  // namespace shardcheck::gen
