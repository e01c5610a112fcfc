#include "generators/graph.h"

#include <numeric>

#include "engine/rules/export_checks.h"
#include "engine/rules/typing.h"
#include "generators/op_generator.h"
#include "spec/visible.h"

namespace shardcheck::gen {
namespace {

// Stands for ops that a case file may use but no file in ops/ draws.
const OpGenerator kOpaque{.link = [](const Site&, Links&) {}};

bool splits_over_auto(const Mesh& mesh, const Axes& axes) {
  return std::any_of(mesh.axes().begin(), mesh.axes().end(), [&](const MeshAxis& axis) {
    return axis.type == AxisType::Auto && axis.size > 1 && contains(axes, axis.name);
  });
}

struct Counts {
  size_t values = 0;
  size_t edges = 0;
  size_t sites = 0;

  void add(std::span<const Op> ops) {
    for (const Op& op : ops) {
      const size_t bound = op.results.empty() ? 0 : op.in.size();
      values += bound + op.out.size();
      edges += op.in.size() + bound + op.results.size() + op.out.size();
      ++sites;
      add(op.body);
    }
  }
};

// Of all that a body sees and defines. What the rules refuse is replicated.
BodyTypes body_types(const Op& op, const ByName<ArrayType>& visible, const Mesh& mesh) {
  BodyTyping typing = type_body_scope(op, visible, mesh);
  BodyTypes& body = typing.body;
  const auto replicate = [&](const std::vector<std::string>& names) {
    const Shapes shapes = body_shapes(op, {shapes_of(visible), mesh}).visible;
    for (const std::string& name : names) {
      body.types[name] = replicated_type(shapes.at(name).dtype, shapes.at(name).shape, body.mesh);
    }
  };
  if (typing.refusal) replicate(op.in);
  for (const Op& inner : op.body) {
    OpTyping typed = type_op(inner, body.types, body.mesh);
    for (size_t i = 0; i < typed.results.size(); ++i) {
      if (typed.results[i].mesh.empty()) typed.results[i].mesh = body.mesh;
      body.types[inner.out[i]] = std::move(typed.results[i]);
    }
    if (typed.refusal) replicate(inner.out);
  }
  return std::move(body);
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

Graph::Graph(const Mesh& mesh, std::span<const Input> inputs, std::span<const Op> program,
             const ByName<ArrayType>& types, const ByName<Array>& data) {
  Counts counts{.values = inputs.size()};
  counts.add(program);
  // Exact, since sites point into both.
  values_.reserve(counts.values);
  edges_.reserve(counts.edges);
  visible_.reserve(counts.values);
  sites_.reserve(counts.sites);

  for (const Input& input : inputs) {
    Value& added = add_value(input.name, input.type);
    added.is_input = true;
    added.number = position(added);
    if (const auto found = data.find(input.name); found != data.end()) added.data = &found->second;
  }
  add_ops(program, types, mesh, 0);
}

Graph::Edges Graph::add_edges(const std::vector<std::string>& names) {
  for (const std::string& name : names) edges_.push_back(&value(name));
  return Edges(edges_).last(names.size());
}

void Graph::add_ops(std::span<const Op> ops, const ByName<ArrayType>& types, const Mesh& mesh,
                    int depth) {
  for (const Op& op : ops) {
    const OpGenerator* generator = OpGenerators::find(op.name);
    Site site{.op = &op,
              .generator = generator != nullptr ? generator : &kOpaque,
              .operands = add_edges(op.in),
              .first_inner = sites_.size(),
              .depth = depth};
    if (!op.results.empty()) add_body(site, mesh);
    for (const std::string& name : op.out) add_value(name, types.at(name)).number = result_count_++;
    site.results = add_edges(op.out);
    sites_.push_back(site);
  }
}

void Graph::add_body(Site& site, const Mesh& mesh) {
  const Op& op = *site.op;
  ByName<ArrayType> visible;
  for (const std::string_view name : names_read(op)) {
    if (const auto found = visible_.find(name); found != visible_.end())
      visible.emplace(name, explicit_type(*found->second->type));
  }
  BodyTypes body = body_types(op, visible, mesh);
  const ByName<ArrayType>& types = body_types_.emplace_front(std::move(body.types));
  for (size_t i = 0; i < op.in.size(); ++i)
    add_value(op.in[i], types.at(op.in[i])).outer = site.operands[i];
  site.bound = add_edges(op.in);
  add_ops(op.body, types, body.mesh, site.depth + 1);
  site.returned = add_edges(op.results);
  for (const Op& inner : op.body) {
    for (const std::string& name : inner.out) visible_.erase(name);
  }
  for (const Value* operand : site.operands) visible_[operand->name] = operand;
}

Value& Graph::add_value(std::string_view name, const ArrayType& type) {
  Value value{.name = name, .type = &type, .first_dim = dim_count_};
  for (int dim = 0; dim < type.rank(); ++dim) {
    if (shard_count(type, dim) > 1) value.sharded_dims |= 1U << dim;
  }
  dim_count_ += type.rank();
  visible_[name] = &values_.emplace_back(value);
  return values_.back();
}

const Value& Graph::value(std::string_view name) const {
  const auto found = visible_.find(name);
  SHARDCHECK_ASSERT(found != visible_.end());
  return *found->second;
}

std::string Graph::plainest_name(const Value& value) {
  const Value& whole = value.whole();
  return whole.is_input ? input_name(whole.number) : result_name(whole.number);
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

Mesh program_mesh(const Case& c) {
  if (const auto* program = std::get_if<ProgramCase>(&c.body)) return program->mesh;
  const auto* call = std::get_if<ExportCallCase>(&c.body);
  return call != nullptr ? with_auto_axes(call->mesh) : Mesh();
}

ByName<ArrayType> completed_types(const Case& c, ByName<ArrayType> types) {
  if (case_program(c).empty()) return types;
  const Mesh mesh = program_mesh(c);
  for (auto& [name, shaped] : case_shapes(c)) {
    types.try_emplace(name, replicated_type(shaped.dtype, std::move(shaped.shape), mesh));
  }
  return types;
}

}  // namespace shardcheck::gen
