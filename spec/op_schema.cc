#include "spec/op_schema.h"

#include "spec/limits.h"
#include "spec/look_up.h"

namespace shardcheck {
namespace {

void check_operand_count(const Op& op, const OpSchema& schema, int64_t count) {
  if (count >= schema.min_operands && count <= schema.max_operands) return;
  const bool too_few = count < schema.min_operands;
  const char* bound = schema.min_operands == schema.max_operands ? ""
                      : too_few                                  ? "at least "
                                                                 : "at most ";
  bad_input("{} takes {}{} in `in`, but has {}", op.name, bound,
            too_few ? schema.min_operands : schema.max_operands, count);
}

}  // namespace

std::vector<Shaped> result_shapes(const Op& op, std::span<const Shaped> operands,
                                  const ShapeScope& scope) {
  const OpSchema& schema = OpSchemas::get(op.name);
  check_operand_count(op, schema, std::ssize(operands));
  for (const ParamSchema& param : schema.params) {
    if (!param.optional && op.params.find(param.name) == nullptr) {
      bad_input("{} needs the parameter '{}'", op.name, param.name);
    }
  }
  std::vector<Shaped> results = schema.result_shapes(op, operands, scope);
  for (const Shaped& result : results) {
    if (result.rank() > kMaxRank)
      bad_input("{} gives rank {}; the limit is {}", op.name, result.rank(), kMaxRank);
    element_count(result.shape);  // refuses an overflow
  }
  return results;
}

void add_result_shapes(const Op& op, const Mesh& mesh, Shapes& shapes) {
  std::vector<Shaped> operands;
  operands.reserve(op.in.size());
  for (const std::string& name : op.in) operands.push_back(look_up(shapes, "value", name));
  std::vector<Shaped> results = result_shapes(op, operands, {shapes, mesh});
  if (results.size() != op.out.size()) {
    bad_input("`out` names {}, but this {} gives {}", op.out.size(), op.name, results.size());
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (!shapes.emplace(op.out[i], std::move(results[i])).second) {
      bad_input("'{}' is defined twice; give each value a name of its own", op.out[i]);
    }
  }
}

}  // namespace shardcheck
