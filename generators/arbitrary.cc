#include "generators/arbitrary.h"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Create.h>
#include <rapidcheck/shrinkable/Transform.h>

#include <ostream>

#include "generators/kinds.h"
#include "generators/placements.h"
#include "generators/shrink/parts.h"
#include "spec/case_file.h"
#include "spec/notation.h"

// Every generator draws a case that holds what it gives, so that one shrinker serves them all.
namespace shardcheck {
namespace {

using Draw = std::function<Case(gen::Random&)>;
using Allows = std::function<bool(const Case&)>;

Case case_of(decltype(Case::body) body) {
  Case c;
  c.body = std::move(body);
  return c;
}

rc::Shrinkable<Case> shrinkable_case(Case c, const Allows& allows) {
  return rc::shrinkable::shrinkRecur(std::move(c), [allows](const Case& larger) {
    std::vector<Case> smaller;
    offer_smaller(larger, [&](const Case& candidate) {
      if (!allows || allows(candidate)) smaller.push_back(candidate);
      return false;
    });
    return rc::seq::fromContainer(std::move(smaller));
  });
}

template <class T>
rc::Gen<T> part_of_case(const Draw& draw, T (*part)(const Case&), const Allows& allows = {}) {
  return [=](const rc::Random& source, int) {
    gen::Random random(source);
    return rc::shrinkable::map(shrinkable_case(draw(random), allows), part);
  };
}

template <class Body>
Body body_of(const Case& c) {
  return c.as<Body>();
}

Draw one_case(GeneratorOptions options, std::vector<CaseKind> kinds) {
  options.kinds = std::move(kinds);
  return [options](gen::Random& random) { return gen::draw_cases(random, options, 1).front(); };
}

// Shrinking turns auto axes explicit, which the options may rule out. Throws InputError if they
// are unusable.
Allows allowed_by(const GeneratorOptions& options) {
  gen::allowed_kinds(options);
  if (options.explicit_axes) return {};
  return [](const Case& c) {
    const auto has_explicit = [](const auto& entry) {
      return has_axis_type(entry.second, AxisType::Explicit);
    };
    const ByName<Mesh> meshes = gen::scoped_meshes(c);
    return c.kind() == CaseKind::EvenExport ||
           std::none_of(meshes.begin(), meshes.end(), has_explicit);
  };
}

const ArrayType& array_of(const Case& c) { return c.as<LayoutCase>().array; }

}  // namespace

namespace arbitrary {

rc::Gen<Mesh> meshes(const GeneratorOptions& options) {
  const auto draw = [options](gen::Random& random) {
    return case_of(LayoutCase{replicated_type(DType::F32, {}, gen::draw_mesh(random, options))});
  };
  return part_of_case<Mesh>(
      draw, [](const Case& c) { return array_of(c).mesh; }, allowed_by(options));
}

rc::Gen<Dims> shapes() {
  const auto draw = [](gen::Random& random) {
    return case_of(LayoutCase{
        gen::draw_placement(random, parse_mesh("x=1"), DType::F32, gen::draw_rank(random))});
  };
  return part_of_case<Dims>(draw, [](const Case& c) { return array_of(c).shape; });
}

rc::Gen<PartitionSpec> specs(const Mesh& mesh, const Dims& shape) {
  const auto draw = [=](gen::Random& random) {
    return case_of(LayoutCase{{DType::F32, shape, gen::draw_spec(random, mesh, shape), mesh}});
  };
  const auto allows = [=](const Case& c) {
    return array_of(c).mesh == mesh && array_of(c).shape == shape;
  };
  return part_of_case<PartitionSpec>(draw, [](const Case& c) { return array_of(c).spec; }, allows);
}

rc::Gen<Sharding> shardings(const Mesh& mesh, int rank) {
  const auto draw = [=](gen::Random& random) {
    return case_of(EvenExportCase{
        mesh, {{{DType::F32, Dims(rank, 1)}, gen::draw_sharding(random, mesh, rank)}}});
  };
  const auto allows = [=](const Case& c) {
    const auto& body = c.as<EvenExportCase>();
    return body.mesh == mesh && body.arguments[0].array.rank() == rank;
  };
  return part_of_case<Sharding>(
      draw, [](const Case& c) { return c.as<EvenExportCase>().arguments[0].sharding; }, allows);
}

rc::Gen<ArrayType> array_types(const GeneratorOptions& options) {
  const auto draw = [options](gen::Random& random) {
    return case_of(gen::draw_layout(random, options, false));
  };
  return part_of_case<ArrayType>(
      draw, [](const Case& c) { return array_of(c); }, allowed_by(options));
}

rc::Gen<Case> cases(const GeneratorOptions& options) {
  return part_of_case<Case>(
      one_case(options, options.kinds), [](const Case& c) { return c; }, allowed_by(options));
}

rc::Gen<ProgramCase> programs(const GeneratorOptions& options) {
  return part_of_case(one_case(options, {CaseKind::Program}), body_of<ProgramCase>,
                      allowed_by(options));
}

rc::Gen<TreeReshardCase> trees(const GeneratorOptions& options) {
  return part_of_case(one_case(options, {CaseKind::TreeReshard}), body_of<TreeReshardCase>,
                      allowed_by(options));
}

}  // namespace arbitrary

void showValue(const Range& range, std::ostream& out) { out << range.begin << ':' << range.end; }
void showValue(const Mesh& mesh, std::ostream& out) {
  out << to_text(mesh);
  if (!mesh.has_default_devices())
    out << " on devices " << to_text(Dims(mesh.devices().begin(), mesh.devices().end()));
}

void showValue(const ArrayType& type, std::ostream& out) {
  out << to_text(type) << " on ";
  showValue(type.mesh, out);
}

void showValue(const PartitionSpec& spec, std::ostream& out) { out << to_text(spec); }
void showValue(const Sharding& sharding, std::ostream& out) { out << to_text(sharding); }
void showValue(const Case& c, std::ostream& out) { out << case_to_yaml(c); }
void showValue(const ProgramCase& body, std::ostream& out) { showValue(case_of(body), out); }
void showValue(const TreeReshardCase& body, std::ostream& out) { showValue(case_of(body), out); }

}  // namespace shardcheck
