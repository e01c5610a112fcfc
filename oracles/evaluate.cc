#include <algorithm>
#include <utility>

#include "oracles/op_oracle.h"
#include "oracles/oracles.h"

namespace shardcheck {
namespace oracle {
namespace {

using Values = ByName<Value>;

// Unknown axes are for the rules to refuse.
int64_t part_count(const PartitionSpec& spec, const Mesh& mesh) {
  int64_t parts = 1;
  for (const MeshAxis& axis : mesh.axes()) {
    if (std::count(spec.unreduced.begin(), spec.unreduced.end(), axis.name) > 0) parts *= axis.size;
  }
  return parts;
}

const Array& given_values(const Case& c, const std::string& name) {
  const auto found = c.values.find(name);
  if (found == c.values.end()) bad_input("the case has no values for '{}'", name);
  return found->second;
}

// An unreduced input, weighed by the summands that targets are given for it. Those of an
// integer are integers.
Value in_parts(const Array& whole, int64_t parts) {
  Value value{whole, {}, std::vector<double>(whole.size()), parts};
  for (int64_t part = 0; part < parts; ++part) {
    const Array summand = partial_sum(whole, part, parts);
    for (int64_t i = 0; i < whole.size(); ++i) value.mass[i] += element(summand, i).mass;
  }
  return value;
}

std::vector<Value> apply(const Call& call) {
  std::vector<Value> results;
  const auto is_empty = [](const Shaped* result) { return element_count(result->shape) == 0; };
  const OpOracle& oracle = OpOracles::get(call.op.name);
  if (std::all_of(call.results.begin(), call.results.end(), is_empty)) {
    for (size_t i = 0; i < call.results.size(); ++i) results.push_back(call.blank(i));
  } else if (oracle.one != nullptr) {
    results.push_back(oracle.one(call));
  } else {
    results = oracle.several(call);
  }
  return results;
}

void run(const Op& op, const Mesh& mesh, const Shapes& shapes, Values& values) {
  Call call{op};
  for (const std::string& name : op.in) {
    call.operands.push_back(&values.at(name));
    call.parts = std::max(call.parts, call.operands.back()->parts);
  }
  for (const std::string& name : op.out) call.results.push_back(&shapes.at(name));

  // The op may add unreduced axes to those of its operands, or sum over them.
  const auto* out_sharding = op.params.find<PartitionSpec>("out_sharding");
  const int64_t parts_after =
      out_sharding != nullptr ? part_count(*out_sharding, mesh) : call.parts;
  call.parts = std::max(call.parts, parts_after);

  std::vector<Value> results = apply(call);
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].parts = parts_after;
    if (call.parts > 1 && parts_after == 1) results[i].mass.clear();
    values.emplace(op.out[i], std::move(results[i]));
  }
}

ByName<Reference> evaluate_program(const Case& c, const Mesh& mesh,
                                   const std::vector<Input>& inputs) {
  const Program& program = case_program(c);
  const bool computes = std::any_of(program.begin(), program.end(), [](const Op& op) {
    return !OpOracles::get(op.name).only_places;
  });
  Values values;
  for (const Input& input : inputs) {
    const Array& array = given_values(c, input.name);
    const int64_t parts = computes ? part_count(input.type.spec, mesh) : 1;
    values.emplace(input.name, parts > 1 ? in_parts(array, parts) : Value{array});
  }
  const Shapes shapes = case_shapes(c);
  for (const Op& op : program) run(op, mesh, shapes, values);

  ByName<Reference> references;
  for (std::string& name : result_names(c)) {
    Value& value = values.at(name);
    const auto is_zero = [](double error) { return error == 0; };
    if (std::all_of(value.bound.begin(), value.bound.end(), is_zero)) value.bound.clear();
    references.emplace(std::move(name), Reference{std::move(value.array), std::move(value.bound)});
  }
  return references;
}

}  // namespace
}  // namespace oracle

ByName<Reference> evaluate(const Case& c) {
  if (const auto* body = std::get_if<ProgramCase>(&c.body)) {
    return oracle::evaluate_program(c, body->mesh, body->inputs);
  }
  if (const auto* body = std::get_if<ExportCallCase>(&c.body)) {
    return oracle::evaluate_program(c, body->call_mesh, body->inputs);
  }
  // The other kinds only move their inputs.
  ByName<Reference> references;
  for (const Input& input : case_inputs(c)) {
    references.emplace(input.name, Reference{oracle::given_values(c, input.name)});
  }
  return references;
}

}  // namespace shardcheck
