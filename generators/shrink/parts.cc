#include "generators/shrink/parts.h"

#include <algorithm>

namespace shardcheck::gen {
namespace {

ArrayPart part_of(std::string name, ArrayType& type) {
  return {std::move(name), &type.dtype, &type.shape, {&type.spec}};
}

void add_boundary(const std::string& side, std::vector<BoundaryValue>& values,
                  std::vector<ArrayPart>& parts) {
  for (size_t i = 0; i < values.size(); ++i) {
    Shaped& array = values[i].array;
    parts.push_back(
        {side + "/" + std::to_string(i), &array.dtype, &array.shape, {}, &values[i].sharding});
  }
}

void edit_placement(ArrayType& type, const Edits& edits) {
  if (type.mesh.empty()) return;
  edits.mesh(type.mesh);
  edits.spec(type.spec);
}

void edit_program(Program& program, const Edits& edits) {
  for (Op& op : program) {
    const Params before = op.params;
    for (auto [name, param] : before.entries()) {
      if (auto* mesh = std::get_if<Mesh>(&param)) edits.mesh(*mesh);
      if (auto* spec = std::get_if<PartitionSpec>(&param)) edits.spec(*spec);
      if (auto* specs = std::get_if<std::vector<PartitionSpec>>(&param)) {
        for (PartitionSpec& spec : *specs) edits.spec(spec);
      }
      if (name == "axis_name" || name == "axis_names") {
        PartitionSpec as_spec{.dims = {std::get<Axes>(param)}};
        edits.spec(as_spec);
        param = as_spec.dims[0];
      }
      op.params.set(name, std::move(param));
    }
    edit_program(op.body, edits);
  }
}

void add_ops(Program& program, std::vector<Op*>& ops) {
  for (Op& op : program) {
    add_ops(op.body, ops);
    ops.push_back(&op);
  }
}

bool replace_in(Program& program, const Op& op, const Program& others) {
  for (auto each = program.begin(); each != program.end(); ++each) {
    if (replace_in(each->body, op, others)) return true;
    if (&*each != &op) continue;
    program.insert(program.erase(each), others.begin(), others.end());
    return true;
  }
  return false;
}

void edit_specs(ByName<PartitionSpec>& specs, const Edits& edits) {
  for (auto& [name, spec] : specs) edits.spec(spec);
}

void edit(LayoutCase& body, std::string_view, const Edits& edits) {
  edit_placement(body.array, edits);
}

void edit(ProgramCase& body, std::string_view, const Edits& edits) {
  edits.mesh(body.mesh);
  for (Input& input : body.inputs) edit_placement(input.type, edits);
  edit_program(body.program, edits);
}

void edit(EvenExportCase& body, std::string_view, const Edits& edits) {
  edits.mesh(body.mesh);
  for (BoundaryValue& value : body.arguments) edits.sharding(value.sharding);
  for (BoundaryValue& value : body.results) edits.sharding(value.sharding);
}

void edit(ExportCallCase& body, std::string_view scope, const Edits& edits) {
  if (scope == "call") {
    edits.mesh(body.call_mesh);
    edit_specs(body.call_shardings, edits);
    return;
  }
  edits.mesh(body.mesh);
  edit_specs(body.in_shardings, edits);
  edit_specs(body.out_shardings, edits);
  edit_program(body.program, edits);
}

void edit(TreeReshardCase& body, std::string_view scope, const Edits& edits) {
  edits.mesh(body.meshes.find(scope)->second);
  for_each_leaf(body.tree, [&](const std::string&, SourceLeaf& leaf) {
    if (leaf.mesh == scope) edits.spec(leaf.type.spec);
  });
  for_each_leaf(body.to, [&](const std::string&, Destination& to) {
    if (to.mesh == scope) edits.spec(to.spec);
  });
}

}  // namespace

std::vector<ArrayPart> array_parts(Case& c) {
  std::vector<ArrayPart> parts;
  if (std::vector<Input>* inputs = inputs_part(c)) {
    for (Input& input : *inputs) parts.push_back(part_of(input.name, input.type));
  }
  const auto add_spec = [&](const std::string& name, PartitionSpec& spec) {
    for (ArrayPart& part : parts) {
      if (part.name == name) part.specs.push_back(&spec);
    }
  };
  if (auto* layout = std::get_if<LayoutCase>(&c.body)) {
    parts.push_back(part_of("array", layout->array));
  } else if (auto* even = std::get_if<EvenExportCase>(&c.body)) {
    add_boundary("arguments", even->arguments, parts);
    add_boundary("results", even->results, parts);
  } else if (auto* call = std::get_if<ExportCallCase>(&c.body)) {
    for (auto& [name, spec] : call->in_shardings) add_spec(name, spec);
    for (auto& [name, spec] : call->call_shardings) add_spec(name, spec);
  } else if (auto* tree = std::get_if<TreeReshardCase>(&c.body)) {
    for_each_leaf(tree->tree, [&](const std::string& path, SourceLeaf& leaf) {
      parts.push_back(part_of(path, leaf.type));
    });
    for_each_leaf(tree->to,
                  [&](const std::string& path, Destination& to) { add_spec(path, to.spec); });
  }
  return parts;
}

Program* program_part(Case& c) {
  if (auto* call = std::get_if<ExportCallCase>(&c.body)) return &call->program;
  return c.kind() == CaseKind::Program ? &c.as<ProgramCase>().program : nullptr;
}

std::vector<Input>* inputs_part(Case& c) {
  if (auto* call = std::get_if<ExportCallCase>(&c.body)) return &call->inputs;
  return c.kind() == CaseKind::Program ? &c.as<ProgramCase>().inputs : nullptr;
}

std::vector<Op*> all_ops(Case& c) {
  std::vector<Op*> ops;
  if (Program* program = program_part(c)) add_ops(*program, ops);
  return ops;
}

void replace_op(Case& c, const Op& op, const Program& others) {
  replace_in(*program_part(c), op, others);
}

void redirect(Case& c, const std::string& from, const std::string& to) {
  for (Op* op : all_ops(c)) {
    std::replace(op->in.begin(), op->in.end(), from, to);
    std::replace(op->results.begin(), op->results.end(), from, to);
  }
}

ByName<Mesh> scoped_meshes(const Case& c) {
  switch (c.kind()) {
    case CaseKind::Layout:
      return {{"", c.as<LayoutCase>().array.mesh}};
    case CaseKind::Program:
      return {{"", c.as<ProgramCase>().mesh}};
    case CaseKind::EvenExport:
      return {{"", c.as<EvenExportCase>().mesh}};
    case CaseKind::ExportCall:
      return {{"", c.as<ExportCallCase>().mesh}, {"call", c.as<ExportCallCase>().call_mesh}};
    default:
      return c.as<TreeReshardCase>().meshes;
  }
}

Case edited(Case c, std::string_view scope, const Edits& edits) {
  std::visit([&](auto& body) { edit(body, scope, edits); }, c.body);
  return c;
}

std::vector<Axes*> axis_lists(PartitionSpec& spec) {
  std::vector<Axes*> lists;
  for (Axes& axes : spec.dims) lists.push_back(&axes);
  lists.insert(lists.end(), {&spec.unreduced, &spec.reduced});
  return lists;
}

std::vector<std::vector<AxisRef>*> axis_lists(Sharding& sharding) {
  std::vector<std::vector<AxisRef>*> lists;
  for (DimSharding& dim : sharding.dims) lists.push_back(&dim.axes);
  lists.insert(lists.end(), {&sharding.replicated, &sharding.unreduced});
  return lists;
}

std::vector<int64_t*> numbers_in(Param& param) {
  std::vector<int64_t*> numbers;
  const auto add_list = [&](Dims& list) {
    for (int64_t& number : list) numbers.push_back(&number);
  };
  if (auto* number = std::get_if<int64_t>(&param)) numbers.push_back(number);
  if (auto* list = std::get_if<Dims>(&param)) add_list(*list);
  if (auto* lists = std::get_if<DimsList>(&param)) {
    for (Dims& list : *lists) add_list(list);
  }
  return numbers;
}

}  // namespace shardcheck::gen
