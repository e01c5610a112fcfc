#include <unordered_set>

#include "engine/rules/typing.h"
#include "generators/kinds.h"
#include "generators/programs.h"
#include "spec/case_file.h"
#include "spec/notation.h"

// The small scope:
//   layout        every way to put the axes of a 2 x 3 x 1 mesh on an array of rank 2
//   even_export   sizes up to 12 under every order of up to two axes of size up to 4
//   program       every reshard on a 2 x 2 mesh; and each op on a few small operands over two
//                 devices, with every way for its generator to depart from the plainest op in up
//                 to two choices
//   other kinds   likewise, every case within two choices of the plainest
namespace shardcheck {
namespace gen {
namespace {

constexpr int kMostDepartures = 2;

// Runs `draw` on every script that adds up to `departures` nonzero choices after those given.
bool walk_scripts(const std::function<bool(Random&)>& draw, const std::vector<int64_t>& choices,
                  int departures) {
  Script script{choices};
  Random random(script);
  if (draw(random)) return true;
  for (size_t position = choices.size(); departures > 0 && position < script.alternatives.size();
       ++position) {
    std::vector<int64_t> longer = choices;
    longer.resize(position + 1);
    while (++longer.back() < script.alternatives[position]) {
      if (walk_scripts(draw, longer, departures - 1)) return true;
    }
  }
  return false;
}

std::vector<PartitionSpec> all_specs(const Mesh& mesh, int rank) {
  std::vector<PartitionSpec> specs{{.dims = std::vector<Axes>(rank)}};
  for (const MeshAxis& axis : mesh.axes()) {
    for (const PartitionSpec& spec : std::vector(specs)) {
      for (int dim = 0; dim < rank; ++dim) {
        for (size_t position = 0; position <= spec.dims[dim].size(); ++position) {
          Axes& axes = specs.emplace_back(spec).dims[dim];
          axes.insert(axes.begin() + position, axis.name);
        }
      }
    }
  }
  return specs;
}

class Enumerator {
 public:
  Enumerator(const GeneratorOptions& options, const std::function<bool(Case)>& take)
      : options_(options), take_(take) {}

  bool offer_kind(CaseKind kind) {
    switch (kind) {
      case CaseKind::Layout:
        return offer_layouts();
      case CaseKind::Program:
        return offer_reshards() || offer_ops();
      case CaseKind::EvenExport:
        return offer_even_exports();
      case CaseKind::ExportCall:
        return offer_drawn(draw_export_call);
      default:
        return offer_drawn(draw_tree_reshard);
    }
  }

 private:
  bool offer(decltype(Case::body) body) {
    Case c;
    c.body = std::move(body);
    if (!options_.near_misses && type_case(c).refusal) return false;
    if (!seen_.insert(case_to_yaml(c)).second) return false;
    c.name = fmt::format("small-{}", seen_.size());
    draw_missing_values(c, seen_.size(), options_.data);
    return take_(std::move(c));
  }

  // Leaves out the axes that would take more devices than the options allow.
  Mesh mesh_of(const Dims& sizes, AxisType type) const {
    std::vector<MeshAxis> axes;
    int64_t devices = 1;
    for (const int64_t size : sizes) {
      if (devices * size > options_.max_devices) continue;
      devices *= size;
      axes.push_back({axis_name(axes.size()), size, type});
    }
    if (axes.empty()) axes.push_back({"x", 1, type});
    return Mesh(std::move(axes));
  }

  bool offer_layouts() {
    const Mesh mesh =
        mesh_of({2, 3, 1}, options_.explicit_axes ? AxisType::Explicit : AxisType::Auto);
    for (const Dims& shape : DimsList{{6, 6}, {12, 2}, {3, 0}}) {
      for (const PartitionSpec& spec : all_specs(mesh, 2)) {
        if (offer(LayoutCase{{DType::F32, shape, spec, mesh}})) return true;
      }
    }
    return false;
  }

  bool offer_even_exports() {
    for (int64_t sizes = 0; sizes < 16; ++sizes) {
      const Mesh mesh = mesh_of({sizes / 4 + 1, sizes % 4 + 1}, AxisType::Explicit);
      for (const PartitionSpec& spec : all_specs(mesh, 1)) {
        Sharding sharding{.dims = {{}}};
        for (const std::string& name : spec.dims[0]) sharding.dims[0].axes.push_back({name});
        for (int64_t size = 0; size <= 12; ++size) {
          const BoundaryValue value{{DType::F32, {size}}, sharding};
          if (offer(EvenExportCase{mesh, {value}, {value}})) return true;
        }
      }
    }
    return false;
  }

  bool offer_reshards() {
    if (!options_.explicit_axes || !contains(allowed_ops(options_), "reshard")) return false;
    const Mesh mesh = mesh_of({2, 2}, AxisType::Explicit);
    const std::vector<PartitionSpec> specs = all_specs(mesh, 2);
    for (const PartitionSpec& from : specs) {
      for (const PartitionSpec& to : specs) {
        const Op op{"reshard", {"a"}, {"t0"}, Params().set("out_sharding", to)};
        if (offer(ProgramCase{mesh, {{"a", {DType::F32, {4, 4}, from, mesh}}}, {op}})) return true;
      }
    }
    return false;
  }

  bool offer_op(std::string_view name, const ArrayType& operand) {
    const bool is_collective = OpGenerators::get(name).collective;
    const std::string_view outermost = is_collective ? "shard_map" : name;
    const OpDeck deck{.others = {is_collective ? name : "neg"}};
    const bool has_body = OpSchemas::get(outermost).has_body;
    const auto draw = [&](Random& random) {
      Draft draft(random, operand.mesh);
      draft.nesting.deck = &deck;
      draft.style.chain = true;
      // An op that cannot take this operand draws its own, which is not small.
      const bool takes_operands = OpSchemas::get(name).min_operands > 0 || has_body;
      if (takes_operands) draft.start_from(operand);
      draft.append(outermost);
      if (takes_operands && !contains(draft.program().program[0].in, input_name(0))) return false;
      return offer(draft.take_program());
    };
    // A body has too many choices to try in pairs.
    return walk_scripts(draw, {}, has_body ? 1 : kMostDepartures);
  }

  bool offer_ops() {
    for (const AxisType type : {AxisType::Explicit, AxisType::Auto}) {
      if (!(type == AxisType::Explicit ? options_.explicit_axes : options_.auto_axes)) continue;
      const Mesh mesh = mesh_of({2}, type);
      for (const char* operand : {"f32[2@x]", "f32[4@x]", "f32[4@x,2]", "f32[1,4@x,2]"}) {
        for (const std::string_view name : allowed_ops(options_)) {
          if (offer_op(name, parse_type(operand, mesh))) return true;
        }
      }
    }
    return false;
  }

  template <class Body>
  bool offer_drawn(Body (*draw_body)(Random&, const GeneratorOptions&, bool)) {
    const auto draw = [&](Random& random) {
      return offer(draw_body(random, options_, random.percent(25)));
    };
    return walk_scripts(draw, {}, kMostDepartures);
  }

  const GeneratorOptions& options_;
  const std::function<bool(Case)>& take_;
  std::unordered_set<std::string> seen_;
};

}  // namespace
}  // namespace gen

void enumerate_small_cases(const GeneratorOptions& options, const std::function<bool(Case)>& take) {
  gen::Enumerator enumerator(options, take);
  for (const CaseKind kind : gen::allowed_kinds(options)) {
    if (enumerator.offer_kind(kind)) return;
  }
}

}  // namespace shardcheck
