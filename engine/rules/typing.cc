#include "engine/rules/typing.h"

#include "engine/rules/axes.h"
#include "engine/rules/fit.h"
#include "engine/rules/kinds.h"

namespace shardcheck {
namespace rules {
namespace {

const Rule kBlocks("layout.R1");

}  // namespace

void type_body(const LayoutCase& body, Checker& check, Typing& typing) {
  const ArrayType& array = body.array;
  if (!check_placement(check, array.mesh, array.shape, array.spec)) return;
  check.cite(kBlocks);
  ArrayType type = explicit_type(array);
  sort_sum_axes(type.mesh, type.spec);
  typing.types.emplace("array", std::move(type));
}

}  // namespace rules

Typing type_case(const Case& c) {
  constexpr size_t kUsualLabels = 16;
  Typing typing;
  typing.labels.reserve(kUsualLabels);
  rules::Checker check(&typing.labels);
  std::visit([&](const auto& body) { rules::type_body(body, check, typing); }, c.body);
  typing.refusal = check.take_refusal();
  return typing;
}

}  // namespace shardcheck
