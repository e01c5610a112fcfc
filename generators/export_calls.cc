#include "generators/kinds.h"
#include "generators/programs.h"

namespace shardcheck::gen {
namespace {

Mesh draw_auto_mesh(Random& random, int64_t devices, std::string_view letters) {
  std::vector<MeshAxis> axes = draw_axes(random, devices);
  for (size_t i = 0; i < axes.size(); ++i)
    axes[i] = {std::string(1, letters[i]), axes[i].size, AxisType::Auto};
  return Mesh(std::move(axes));
}

// Those that need neither a mesh nor a body.
std::vector<std::string_view> plain_ops(const GeneratorOptions& options) {
  std::vector<std::string_view> ops = allowed_ops(options);
  std::erase_if(ops, [](std::string_view name) {
    return OpGenerators::get(name).places || OpSchemas::get(name).has_body;
  });
  return ops;
}

// The question is about devices, so the ops are simple unless others are asked for.
std::vector<std::string_view> export_ops(const GeneratorOptions& options) {
  static const std::vector<std::string_view> kSimple{"neg", "add", "mul", "reduce_sum",
                                                     "transpose"};
  std::vector<std::string_view> ops = plain_ops(options);
  if (options.ops.empty())
    std::erase_if(ops, [](std::string_view name) { return !contains(kSimple, name); });
  if (!ops.empty()) return ops;
  if (!contains(options.no_ops, "neg")) return {"neg"};
  ops = plain_ops({.no_ops = options.no_ops});
  if (ops.empty()) cannot_run("the target has no op that an export_call case can be made of");
  return ops;
}

// Fills in the program, its inputs and the call's shardings. Returns the shape of the result.
Dims draw_function(Random& random, const GeneratorOptions& options, int max_ops,
                   ExportCallCase& body) {
  ProgramSource source(random, options, body.call_mesh, export_ops(options));
  Draft draft(random, body.call_mesh);
  const int op_count = random.between(1, std::clamp(max_ops, 1, 3));
  for (int i = 0; i < op_count; ++i)
    source.append_accepted(draft, {.chain = true, .annotate = false});
  Dims shape = draft.types().at(draft.program().program.back().out[0]).shape;
  ProgramCase drawn = draft.take_program();
  body.program = std::move(drawn.program);
  for (Input& input : drawn.inputs) {
    if (random.percent(85)) body.call_shardings.emplace(input.name, input.type.spec);
    body.inputs.push_back({input.name, replicated_type(input.type.dtype, input.type.shape)});
  }
  return shape;
}

bool may_use(const GeneratorOptions& options, std::string_view op) {
  return contains(allowed_ops(options), op);
}

void append_op(std::string_view name, Params params, Program& program) {
  const std::string last = program.back().out[0];
  program.push_back({std::string(name), {last}, {last + "c"}, std::move(params)});
}

}  // namespace

ExportCallCase draw_export_call(Random& random, const GeneratorOptions& options, bool spoiled) {
  const int64_t call_devices = draw_device_count(random, options.max_devices);
  const int64_t other_devices =
      spoiled ? draw_device_count(random, options.max_devices) : call_devices;
  const int64_t export_devices = random.percent(55) ? 1 : other_devices;
  ExportCallCase body{.call_mesh =
                          draw_auto_mesh(random, call_devices, random.pick({"xyzw", "ijkl"}))};
  const Dims shape = draw_function(random, options, options.max_ops - 1, body);
  if (export_devices == 1 && !spoiled && random.percent(50)) return body;

  body.mesh = draw_auto_mesh(random, export_devices, "ijkl");
  const bool may_name_axes = spoiled || export_devices == call_devices;
  const auto draw_annotation = [&](const Dims& annotated) {
    return may_name_axes ? draw_spec(random, body.mesh, annotated) : PartitionSpec{};
  };
  for (const Input& input : body.inputs) {
    if (random.percent(45))
      body.in_shardings.emplace(input.name, draw_annotation(input.type.shape));
  }
  if (options.max_ops > 1 && random.percent(35) && may_use(options, "sharding_constraint")) {
    append_op("sharding_constraint", Params().set("sharding", draw_annotation(shape)),
              body.program);
  } else if (options.max_ops > 1 && spoiled && random.percent(10) &&
             may_use(options, "mesh_cast")) {
    append_op("mesh_cast", Params().set("mesh", body.mesh).set("out_sharding", PartitionSpec{}),
              body.program);
  }
  if (random.percent(35))
    body.out_shardings.emplace(body.program.back().out[0], draw_annotation(shape));
  return body;
}

}  // namespace shardcheck::gen
