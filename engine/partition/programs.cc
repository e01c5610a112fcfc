// The two kinds of case that run ops.
#include "engine/export.h"
#include "engine/lower/lower.h"
#include "engine/partition/cases.h"
#include "engine/partition/partitioner.h"
#include "engine/rules/export_checks.h"
#include "spec/visible.h"

namespace shardcheck::partition {
namespace {

std::vector<Value> partition_body(Partitioner& partitioner, const Op& op, const Typing& typing,
                                  const ByName<Value>& visible) {
  std::vector<std::string> names;
  std::vector<Value> values;
  for (auto& [name, value] : read_by(op, visible)) {
    names.push_back(name);
    values.push_back(std::move(value));
  }
  const lower::Lowered lowered = lower::lower_op(op, names, typing, partitioner.mesh());
  values.resize(lowered.trace.var_count());
  for (const lower::Step* step : lowered.steps) {
    std::vector<Value> operands;
    std::vector<const ArrayType*> types;
    for (const lower::Var x : step->in) operands.push_back(values[x]);
    for (const lower::Var x : step->out) types.push_back(&lowered.trace.type(x));
    std::vector<Value> results =
        OpPartitions::get(step->op.name).partition({partitioner, step->op, operands, types});
    for (size_t i = 0; i < results.size(); ++i) values[step->out[i]] = std::move(results[i]);
  }
  std::vector<Value> results;
  for (const lower::Var x : lowered.results) results.push_back(values[x]);
  return results;
}

void partition_ops(Partitioner& partitioner, const Program& program, const Typing& typing,
                   ByName<Value>& values) {
  std::vector<Value> operands;
  std::vector<const ArrayType*> types;
  for (const Op& op : program) {
    operands.clear();
    types.clear();
    for (const std::string& name : op.in) operands.push_back(values.at(name));
    for (const std::string& name : op.out) types.push_back(&typing.types.at(name));
    partitioner.schedule().label(op.out[0]);
    std::vector<Value> results =
        op.results.empty()
            ? OpPartitions::get(op.name).partition({partitioner, op, operands, types})
            : partition_body(partitioner, op, typing, values);
    for (size_t i = 0; i < results.size(); ++i) values.emplace(op.out[i], std::move(results[i]));
  }
}

void add_results(const ByName<Value>& values, CasePlan& plan) {
  for (const std::string& name : result_names(plan.c)) {
    plan.add_output(name, plan.typing.types.at(name), values.at(name).tiled);
  }
}

PartitionSpec spec_or(const ByName<PartitionSpec>& specs, const std::string& name,
                      const PartitionSpec& fallback) {
  const auto found = specs.find(name);
  return found == specs.end() ? fallback : found->second;
}

// Annotations that name axes hold the function to its own mesh, laid over the caller's devices.
Mesh running_mesh(const ExportCallCase& body, const Export& function) {
  if (!names_own_axes(body)) return with_auto_axes(body.call_mesh);
  return with_auto_axes(Mesh(function.mesh.axes(), body.call_mesh.devices()));
}

}  // namespace

void plan_body(const ProgramCase& body, CasePlan& plan) {
  Partitioner partitioner(plan.schedule, body.mesh);
  ByName<Value> values;
  for (const Input& input : body.inputs) {
    values.emplace(input.name, partitioner.place(input, input.type.spec));
  }
  partition_ops(partitioner, body.program, plan.typing, values);
  add_results(values, plan);
}

void plan_body(const ExportCallCase& body, CasePlan& plan) {
  const Export function = saved_and_loaded(export_of(body));
  Partitioner caller(plan.schedule, with_auto_axes(body.call_mesh));
  Partitioner callee(plan.schedule, running_mesh(body, function));
  const Mesh& mesh = callee.mesh();

  ByName<Value> values;
  for (const Input& parameter : function.inputs) {
    const auto& [name, type] = parameter;
    const Value argument = caller.place(parameter, spec_or(body.call_shardings, name, {}));
    const PartitionSpec unannotated = mesh == caller.mesh() ? argument.spec : PartitionSpec();
    const PartitionSpec spec = spec_or(function.in_shardings, name, unannotated);
    Value input = callee.plan(type.dtype, type.shape, normal_spec(mesh, spec, type.rank()));
    plan.schedule.label(name);
    input.tiled.slot = caller.fetch_exactly(argument, input.layout(), {}).slot;
    values.emplace(name, std::move(input));
  }
  partition_ops(callee, function.program, plan.typing, values);
  for (const auto& [name, spec] : function.out_shardings) {
    Value& result = values.at(name);
    result = callee.reshard(result, normal_spec(mesh, spec, result.rank()));
  }
  add_results(values, plan);
}

}  // namespace shardcheck::partition
