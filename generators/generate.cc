#include "generators/generate.h"

#include "generators/kinds.h"
#include "generators/programs.h"
#include "generators/values.h"

namespace shardcheck {
namespace gen {
namespace {

constexpr int kMaxGeneratedDevices = 256;
constexpr int kMaxGeneratedOps = 1000;

CaseKind draw_kind(Random& random, const std::vector<CaseKind>& kinds) {
  if (contains(kinds, CaseKind::Program) && random.percent(94)) return CaseKind::Program;
  return random.pick(kinds);
}

Case draw_other_kind(Random& random, const GeneratorOptions& options, CaseKind kind) {
  const bool spoiled = options.near_misses && random.percent(25);
  Case c;
  if (kind == CaseKind::Layout) c.body = draw_layout(random, options, spoiled);
  if (kind == CaseKind::EvenExport) c.body = draw_even_export(random, options, spoiled);
  if (kind == CaseKind::ExportCall) c.body = draw_export_call(random, options, spoiled);
  if (kind == CaseKind::TreeReshard) c.body = draw_tree_reshard(random, options, spoiled);
  draw_values(random, options.data, c);
  return c;
}

}  // namespace

LayoutCase draw_layout(Random& random, const GeneratorOptions& options, bool spoiled) {
  Mesh mesh = draw_mesh(random, options);
  if (spoiled && options.auto_axes && random.percent(15)) {
    std::vector<MeshAxis> axes = mesh.axes();
    axes.back().type = AxisType::Manual;
    mesh = Mesh(std::move(axes), mesh.devices());
  }
  const DType dtype = draw_dtype(random);
  ArrayType array = draw_placement(random, mesh, dtype, draw_rank(random));
  if (array.rank() > 0 && random.percent(4)) array.shape[random.below(array.rank())] = 0;
  if (dtype != DType::Bool && random.percent(8)) add_sum_axes(random, mesh, array.spec);
  if (spoiled && array.rank() > 0 && random.percent(25)) {
    ++array.shape[random.below(array.rank())];
  } else if (spoiled) {
    spoil_spec(random, mesh, false, array.spec);
  }
  return {std::move(array)};
}

std::vector<CaseKind> allowed_kinds(const GeneratorOptions& options) {
  if (options.max_devices < 1 || options.max_devices > kMaxGeneratedDevices) {
    bad_input("cases can have from 1 to {} devices, not {}", kMaxGeneratedDevices,
              options.max_devices);
  }
  if (options.max_ops < 1 || options.max_ops > kMaxGeneratedOps)
    bad_input("programs can have from 1 to {} ops, not {}", kMaxGeneratedOps, options.max_ops);
  if (!options.explicit_axes && !options.auto_axes)
    bad_input("a mesh needs explicit axes, auto axes or both");
  if (!options.kinds.empty()) return options.kinds;
  if (!options.ops.empty()) return {CaseKind::Program};
  return {all_case_kinds().begin(), all_case_kinds().end()};
}

std::vector<Case> draw_cases(Random& random, const GeneratorOptions& options, int count) {
  const std::vector<CaseKind> kinds = allowed_kinds(options);
  ProgramSource programs(random, options, draw_mesh(random, options), allowed_ops(options));
  std::vector<Case> cases;
  cases.reserve(count);
  for (int i = 0; i < count; ++i) {
    const CaseKind kind = draw_kind(random, kinds);
    cases.push_back(kind == CaseKind::Program ? programs.next()
                                              : draw_other_kind(random, options, kind));
  }
  return cases;
}

}  // namespace gen

std::vector<Case> generate_block(const GeneratorOptions& options, uint64_t seed, int64_t block) {
  gen::Random random(seed, block);
  std::vector<Case> cases = gen::draw_cases(random, options, kBlockSize);
  int64_t number = block * kBlockSize;
  for (Case& c : cases) c.name = fmt::format("fuzz-{}-{}", seed, number++);
  return cases;
}

}  // namespace shardcheck
