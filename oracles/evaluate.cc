#include <algorithm>
#include <utility>

#include "oracles/op_oracle.h"
#include "oracles/oracles.h"
#include "oracles/scope.h"
#include "spec/last_readers.h"

namespace shardcheck {
namespace oracle {
namespace {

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

// The gradient of a reduced value is unreduced. Types are not known here, so any gradient may be.
int64_t gradient_parts(const Program& program, const Mesh& mesh, const std::vector<Input>& inputs) {
  bool reduces = std::any_of(inputs.begin(), inputs.end(),
                             [](const Input& input) { return !input.type.spec.reduced.empty(); });
  for_each_op(program, [&](const Op& op) {
    const auto* spec = op.params.find<PartitionSpec>("out_sharding");
    reduces = reduces || (spec != nullptr && !spec->reduced.empty());
  });
  return reduces ? mesh.size() : 1;
}

// Lets go of each value after its last use, so that memory does not grow with a program's length.
void run_keeping(const Program& program, const std::vector<std::string>& results, Scope& scope) {
  LastReaders last_readers = find_last_readers(program);
  for (const std::string& name : results) last_readers[name] = nullptr;
  for (const Op& op : program) {
    run(op, scope);
    for (const std::string_view name : names_read(op)) {
      if (last_readers.at(name) == &op) scope.values.erase(std::string(name));
    }
  }
}

ByName<Reference> evaluate_program(const Case& c, const Mesh& mesh,
                                   const std::vector<Input>& inputs) {
  const Program& program = case_program(c);
  const bool computes = std::any_of(program.begin(), program.end(), [](const Op& op) {
    const OpOracle* oracle = OpOracles::find(op.name);
    return oracle == nullptr || !oracle->only_places;
  });
  const Shapes shapes = case_shapes(c);
  Scope scope{
      .mesh = mesh, .shapes = shapes, .gradient_parts = gradient_parts(program, mesh, inputs)};
  for (const Input& input : inputs) {
    const Array& array = given_values(c, input.name);
    const int64_t parts = computes ? part_count(input.type.spec, mesh) : 1;
    scope.values.emplace(
        input.name, Spread{.copies = {hold(parts > 1 ? in_parts(array, parts) : Value{array})}});
  }
  std::vector<std::string> results = result_names(c);
  run_keeping(program, results, scope);

  ByName<Reference> references;
  for (std::string& name : results) {
    Value value = *scope.value(name).copies[0];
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
