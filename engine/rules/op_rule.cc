#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kStaysUnplaced("program.R3");
const Rule kOutSharding("out_sharding.R1");

}  // namespace

bool OpSite::take_out_sharding() {
  if (!out_sharding) return false;
  check.cite(kOutSharding);
  result().spec = *out_sharding;
  return true;
}

void OpSite::leave_unplaced(ArrayType& type) {
  check.cite(kStaysUnplaced);
  type.mesh = Mesh();
}

void OpSite::forward_sum_axes(const Rule& rule, const ArrayType& source) {
  check.cite(rule);
  for (ArrayType& type : results) {
    if (source.mesh.empty()) leave_unplaced(type);
    type.spec.unreduced = source.spec.unreduced;
    type.spec.reduced = source.spec.reduced;
  }
}

void OpSite::forward(const Rule& rule, const ArrayType& source) {
  forward_sum_axes(rule, source);
  for (ArrayType& type : results) type.spec.dims = source.spec.dims;
}

void OpSite::forward_without(const Rule& rule, const ArrayType& source, const Dims& dropped) {
  forward_sum_axes(rule, source);
  size_t next = 0;
  for (int dim = 0; dim < source.rank(); ++dim) {
    if (!contains(dropped, dim)) result().spec.dims[next++] = source.spec.dims[dim];
  }
}

void OpSite::forward_resized(const Rule& rule, const Rule& even, const ArrayType& source) {
  forward(rule, source);
  for (int dim = 0; dim < source.rank(); ++dim) {
    const Axes& axes = source.spec.dims[dim];
    if (axes.empty()) continue;
    const int64_t blocks = block_count(mesh, axes);
    for (const ArrayType& type : results) {
      check.require(even, type.shape[dim] % blocks == 0,
                    "dimension {} of {} would have size {}, which does not split into {} equal "
                    "blocks over {}; make it a multiple of {}, or reshard the operand first",
                    dim, source, type.shape[dim], blocks, axes, blocks);
    }
  }
}

const ArrayType* OpSite::common_sharding(const Rule& rule, size_t first) {
  const ArrayType* model = nullptr;
  for (size_t i = first; i < operands.size(); ++i) {
    if (operand(i).mesh.empty()) continue;
    if (model == nullptr) {
      model = operands[i];
      continue;
    }
    check.require(rule, same_sharding(model->spec, operand(i).spec),
                  "{} and {} must have the same sharding; reshard one of them", *model, operand(i));
  }
  return model;
}

}  // namespace shardcheck::rules
