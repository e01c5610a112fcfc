#include "generators/shrink/shrinker.h"

#include "generators/features.h"
#include "spec/ops/bodies.h"

namespace shardcheck {
namespace gen {
namespace {

std::vector<Input> inputs_of(const Case& c) {
  if (c.kind() == CaseKind::Layout) return {{"array", c.as<LayoutCase>().array}};
  return case_inputs(c);
}

// The same question, with the values that `expect` had it return, and with all its own values.
Case without_expectation(Case c) {
  if (auto* body = std::get_if<ProgramCase>(&c.body)) {
    const std::vector<std::string> returned = result_names(c);
    c.expect = {};
    const std::vector<std::string> still_returned = result_names(c);
    for (const std::string& name : returned) {
      if (!contains(still_returned, name)) body->results.push_back(name);
    }
  }
  c.expect = {};
  draw_missing_values(c, 0);
  return c;
}

// Leaves the others in the order in which they are read.
void remove_unused_inputs(Case& c) {
  const std::vector<std::string_view> reads = names_read(case_program(c));
  const auto first_read = [&](const Input& input) {
    return std::find(reads.begin(), reads.end(), input.name);
  };
  std::vector<Input>& inputs = *inputs_part(c);
  std::erase_if(inputs, [&](const Input& input) { return first_read(input) == reads.end(); });
  std::sort(inputs.begin(), inputs.end(),
            [&](const Input& a, const Input& b) { return first_read(a) < first_read(b); });
  const Shapes shapes = case_shapes(c);
  if (auto* body = std::get_if<ProgramCase>(&c.body)) {
    std::erase_if(body->results, [&](const std::string& name) { return !contains(reads, name); });
    return;
  }
  auto& body = c.as<ExportCallCase>();
  const auto is_gone = [&](const auto& entry) { return !shapes.contains(entry.first); };
  std::erase_if(body.in_shardings, is_gone);
  std::erase_if(body.call_shardings, is_gone);
  std::erase_if(body.out_shardings,
                [&](const auto& entry) { return !contains(body.program.back().out, entry.first); });
}

void remove_unused_meshes(TreeReshardCase& body) {
  std::vector<std::string> used;
  const auto use = [&](const std::string&, const auto& leaf) { used.push_back(leaf.mesh); };
  for_each_leaf(body.tree, use);
  for_each_leaf(body.to, use);
  std::erase_if(body.meshes, [&](const auto& entry) { return !contains(used, entry.first); });
}

// Throws InputError if the case is malformed.
void tidy(Case& c) {
  if (inputs_part(c) != nullptr) remove_unused_inputs(c);
  if (auto* tree = std::get_if<TreeReshardCase>(&c.body)) remove_unused_meshes(*tree);
  ByName<Array> values;
  for (const auto& [name, type] : case_inputs(c)) {
    const auto found = c.values.find(name);
    if (found != c.values.end() && found->second.dtype() == type.dtype &&
        found->second.shape() == type.shape) {
      values.insert(c.values.extract(found));
    }
  }
  c.values = std::move(values);
  draw_missing_values(c, 0);
}

size_t hash_of(const ByName<Array>& values) {
  size_t hash = 0;
  for (const auto& [name, array] : values) {
    const std::string_view bytes(reinterpret_cast<const char*>(array.bytes().data()),
                                 array.bytes().size());
    hash = hash * 31 + std::hash<std::string_view>()(bytes);
  }
  return hash;
}

}  // namespace

Analysis::Analysis(Case analysed)
    : c(std::move(analysed)),
      typing(type_case(c)),
      types(typing.refusal ? completed_types(c, typing.types) : typing.types),
      inputs(inputs_of(c)),
      graph(program_mesh(c), inputs, case_program(c), types, c.values) {}

Shrinker::Shrinker(const Case& c, const std::function<bool(const Case&)>& take)
    : current_(without_expectation(c)),
      size_(size_of(current_.c, current_.graph)),
      features_(case_features(current_.c, current_.typing)),
      take_(take) {}

bool Shrinker::offer(Case candidate) {
  try {
    tidy(candidate);
  } catch (const InputError&) {
    return false;
  }
  if (candidate.body == current().body && candidate.values == current().values) return false;
  Offered offered{candidate.body, hash_of(candidate.values)};
  if (contains(offered_, offered)) return false;
  const Analysis analysis(std::move(candidate));
  if (!has_same_verdict(analysis.typing) || !is_smaller(analysis) || !keeps_to_traits(analysis))
    return false;
  offered_.push_back(std::move(offered));
  return take_(analysis.c);
}

bool Shrinker::has_same_verdict(const Typing& typing) const {
  const std::optional<Refusal>& refusal = current_.typing.refusal;
  return refusal ? typing.refusal && typing.refusal->rule == refusal->rule : !typing.refusal;
}

bool Shrinker::is_smaller(const Analysis& candidate) const {
  Size theirs = size_of(candidate.c, candidate.graph);
  Size ours = size_;
  Size named_alike = theirs;
  named_alike.names = ours.names;
  if (named_alike == ours) {
    theirs.values = size_of_values(candidate.graph);
    ours.values = size_of_values(graph());
  }
  return theirs < ours;
}

// An op that gained a trait could fail for another cause, and would no longer describe the case
// that it came from. Cutting a program is exempt, since it settles shardings that were guesses.
bool Shrinker::keeps_to_traits(const Analysis& candidate) const {
  if (candidate.graph.sites().size() < graph().sites().size()) return true;
  for (const std::string& feature : case_features(candidate.c, candidate.typing)) {
    const bool is_trait =
        OpGenerators::find(std::string_view(feature).substr(0, feature.find(':'))) != nullptr;
    if (is_trait && !std::binary_search(features_.begin(), features_.end(), feature)) return false;
  }
  return true;
}

std::vector<Range> stretches_to_remove(int64_t count) {
  constexpr int64_t kShort = 12;
  std::vector<Range> stretches;
  for (int64_t pieces = 2; count > kShort && pieces <= 16 && 2 * pieces <= count; pieces *= 2) {
    for (int64_t piece = 0; piece < pieces; ++piece)
      stretches.push_back({count * piece / pieces, count * (piece + 1) / pieces});
  }
  return stretches;
}

Dims amounts_to_remove(int64_t number) {
  Dims amounts;
  for (int64_t amount = std::abs(number / 4); amount > 1; amount /= 2) amounts.push_back(amount);
  amounts.push_back(1);
  return amounts;
}

}  // namespace gen

bool offer_smaller(const Case& c, const std::function<bool(const Case&)>& take) {
  gen::Shrinker shrinker(c, take);
  for (const auto step :
       {gen::offer_fewer_ops, gen::offer_smaller_bodies, gen::offer_fewer_parts,
        gen::offer_smaller_meshes, gen::offer_fewer_dims, gen::offer_simpler_dtypes,
        gen::offer_less_sharding, gen::offer_shorter_dims, gen::offer_simpler_params,
        gen::offer_simpler_positions, gen::offer_usual_layouts, gen::offer_other_cuts,
        gen::offer_simpler_data, gen::offer_plain_names, gen::offer_plain_axis_names}) {
    if (step(shrinker)) return true;
  }
  return false;
}

}  // namespace shardcheck
