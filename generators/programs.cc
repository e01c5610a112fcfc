#include "generators/programs.h"

#include <unordered_set>

#include "generators/body.h"
#include "generators/values.h"
#include "spec/visible.h"

namespace shardcheck::gen {
namespace {

constexpr int64_t kMaxResultElements = 1024;
constexpr int kAskedBodyWeight = 24;

// Whether the latest op's results are of a size worth running.
bool has_fit_results(const Draft& draft) {
  const int64_t count = element_count(draft.latest()->shape);
  return count <= kMaxResultElements && (count > 0 || draft.style.empty_arrays);
}

// The rules that every op is under are far the easiest to break, and would crowd out the others.
bool is_particular(std::string_view rule) {
  return !rule.starts_with("layout.") && !rule.starts_with("out_sharding.") &&
         rule != "program.C1" && rule != "unreduced.C1";
}

// From a graph of the latest op alone, whose inputs are the values that it reads.
uint64_t latest_traits(const Draft& draft) {
  const ProgramCase& program = draft.program();
  std::vector<Input> inputs;
  for (const auto& entry : read_by(program.program.back(), draft.types())) {
    // The type of an input lacks its auto axes.
    const auto input = std::find_if(program.inputs.rbegin(), program.inputs.rend(),
                                    [&](const Input& each) { return each.name == entry.first; });
    inputs.push_back(input != program.inputs.rend() ? *input : Input{entry.first, entry.second});
  }
  const Graph graph(program.mesh, inputs, std::span(program.program).last(1), draft.types(), {});
  return Traits(graph.sites().back()).bits();
}

int draw_op_count(Random& random, int max_ops) {
  if (max_ops > 5 && random.percent(6)) return random.between(5, max_ops);
  return std::min(random.pick({1, 1, 2, 2, 2, 2, 3, 3, 3, 4}), max_ops);
}

}  // namespace

std::vector<std::string_view> allowed_ops(const GeneratorOptions& options) {
  std::vector<std::string> asked = options.ops;
  for (const std::string& name : options.ops) {
    if (OpGenerators::get(name).collective) asked.emplace_back("shard_map");
  }
  const bool can_map = !contains(options.no_ops, "shard_map");
  std::vector<std::string_view> names = OpGenerators::names();
  std::erase_if(names, [&](std::string_view name) {
    if (name == "mesh_cast" && !(options.explicit_axes && options.auto_axes)) return true;
    if (OpGenerators::get(name).collective && !can_map) return true;
    return contains(options.no_ops, name) || (!asked.empty() && !contains(asked, name));
  });
  if (names.empty())
    cannot_run(
        "no op is left to generate: the target or the axis types rule out all that were asked for");
  return names;
}

ProgramSource::ProgramSource(Random& random, const GeneratorOptions& options, Mesh mesh,
                             const std::vector<std::string_view>& ops)
    : random_(random),
      options_(options),
      mesh_(std::move(mesh)),
      body_ops_(body_ops(options, mesh_, ops)) {
  for (const std::string_view name : ops) {
    const OpGenerator& generator = OpGenerators::get(name);
    if (generator.collective) continue;
    // An op with a body is rare in a default run. Where it is asked for, the others go in its body.
    const int weight = !options.ops.empty() && OpSchemas::get(name).has_body
                           ? kAskedBodyWeight
                           : weight_of(generator, mesh_);
    deck_.insert(deck_.end(), weight, candidates_.size());
    candidates_.push_back({name, &generator});
  }
}

ProgramSource::Candidate& ProgramSource::deal(const Draft& draft) {
  const bool after_partial_sums =
      draft.latest() != nullptr && !draft.latest()->spec.unreduced.empty();
  for (int attempt = 0; after_partial_sums && attempt < 4; ++attempt) {
    Candidate& candidate = candidates_[random_.pick(deck_)];
    if (candidate.generator->linear) return candidate;
  }
  if (dealt_ == deck_.size()) dealt_ = 0;
  std::swap(deck_[dealt_], deck_[dealt_ + random_.below(deck_.size() - dealt_)]);
  return candidates_[deck_[dealt_++]];
}

bool ProgramSource::has_new_trait(const Draft& draft, Candidate& candidate) {
  const uint64_t traits = latest_traits(draft);
  return (traits & ~std::exchange(candidate.traits_drawn, candidate.traits_drawn | traits)) != 0;
}

bool ProgramSource::append_accepted(Draft& draft, const DraftStyle& style, Candidate& candidate) {
  constexpr int kAttempts = 24;
  for (int attempt = 0;; ++attempt) {
    draft.style = style;
    // What the rules accept of a careless draft lies just inside their boundary.
    draft.style.careless = attempt == 0 && style.annotate && random_.percent(12);
    draft.style.fresh = attempt >= 2 && !style.chain;
    draft.style.replicated = attempt >= 8;
    const bool accepted = !draft.append(candidate.name);
    if (attempt == kAttempts) return accepted;
    if (accepted && has_fit_results(draft)) {
      const bool steers = attempt == 0 && candidate.generator->describe != nullptr;
      if (!steers || has_new_trait(draft, candidate) || random_.percent(75)) return true;
    }
    draft.undo();
  }
}

ProgramSource::Candidate* ProgramSource::find_candidate(std::string_view name) {
  const auto found =
      std::find_if(candidates_.begin(), candidates_.end(),
                   [&](const Candidate& candidate) { return candidate.name == name; });
  return found == candidates_.end() ? nullptr : &*found;
}

// An input must be even, so this is how ops come to meet uneven shards.
void ProgramSource::append_uneven_constraint(Draft& draft, const DraftStyle& style) {
  static constexpr std::string_view kOp = "sharding_constraint";
  const auto is_constraint = [](const Candidate& candidate) { return candidate.name == kOp; };
  if (std::none_of(candidates_.begin(), candidates_.end(), is_constraint)) return;
  for (int attempt = 0; attempt < 16; ++attempt) {
    draft.style = style;
    const bool accepted = !draft.append(kOp);
    const auto& spec = draft.program().program.back().params.get<PartitionSpec>("sharding");
    for (size_t dim = 0; accepted && dim < spec.dims.size(); ++dim) {
      if (draft.latest()->shape[dim] % shard_count(mesh_, spec.dims[dim]) != 0) return;
    }
    draft.undo();
  }
}

void ProgramSource::append_near_miss(Draft& draft, const DraftStyle& style) {
  // Some rules are about operands on another mesh, or about undoing a cast.
  Candidate* cast = find_candidate("mesh_cast");
  const bool has_room = std::ssize(draft.program().program) + 2 <= options_.max_ops;
  const bool after_cast = cast != nullptr && has_room && random_.percent(15);
  if (after_cast && !append_accepted(draft, style, *cast)) return;
  for (int attempt = 0; attempt < 20; ++attempt) {
    draft.style = style;
    draft.style.careless = true;
    draft.style.fresh = !after_cast && random_.percent(50);
    const Candidate& candidate =
        after_cast && random_.percent(20) ? *cast : candidates_[random_.pick(deck_)];
    const std::optional<Refusal> refusal = draft.append(candidate.name);
    if (refusal && element_count(draft.latest()->shape) <= kMaxResultElements) {
      if (is_particular(refusal->rule) && !contains(refusals_drawn_, refusal->rule)) {
        refusals_drawn_.push_back(refusal->rule);
        return;
      }
      if (random_.percent(10)) return;
    }
    draft.undo();
  }
  append_accepted(draft, style);
}

// To the auto axes of the input that the last op read.
void ProgramSource::pin_result(Draft& draft) {
  const ProgramCase& program = draft.program();
  const Op& last = program.program.back();
  if (!OpGenerators::get(last.name).pinned || std::ssize(program.program) >= options_.max_ops ||
      contains(options_.no_ops, "sharding_constraint"))
    return;
  const auto input = std::find_if(program.inputs.begin(), program.inputs.end(),
                                  [&](const Input& each) { return contains(last.in, each.name); });
  if (input == program.inputs.end() || input->type.spec == draft.types().at(input->name).spec ||
      !random_.percent(60))
    return;
  PartitionSpec spec{.dims = input->type.spec.dims};
  spec.dims.resize(draft.latest()->rank());
  try_on(draft, std::string(last.out.back()), "sharding_constraint",
         [&](Draft&) { draft.op.params.set("sharding", spec); });
}

// Returning an inner value hides some faults and shows others.
void ProgramSource::choose_results(ProgramCase& program) {
  if (!random_.percent(25)) return;
  std::unordered_set<std::string_view> operands;
  for (const Op& op : program.program) operands.insert(op.in.begin(), op.in.end());
  for (const Op& op : program.program) {
    for (const std::string& name : op.out) {
      if (operands.contains(name) && random_.percent(60)) program.results.push_back(name);
    }
  }
}

Case ProgramSource::next() {
  Draft draft(random_, mesh_);
  draft.nesting.deck = &body_ops_;
  const DraftStyle style{.empty_arrays = random_.percent(2)};
  const bool near_miss = options_.near_misses && random_.percent(10);
  const int op_count =
      near_miss && random_.percent(60) ? 1 : draw_op_count(random_, options_.max_ops);
  if (options_.uneven_shards && has_axis_type(mesh_, AxisType::Auto) &&
      op_count < options_.max_ops && random_.percent(70)) {
    append_uneven_constraint(draft, style);
  }
  bool accepted = true;
  for (int i = near_miss ? 1 : 0; i < op_count && accepted; ++i) {
    accepted = append_accepted(draft, style);
    // A body of several ops takes the place of a later op, so that programs stay quick to compile.
    if (draft.program().program.back().body.size() > 1) ++i;
  }
  if (near_miss && accepted) append_near_miss(draft, style);
  if (!near_miss && accepted) pin_result(draft);

  Case c;
  const Graph graph(draft.program().mesh, draft.program().inputs, draft.program().program,
                    draft.types(), {});
  draw_values(random_, graph, options_.data, c.values);
  choose_results(c.body.emplace<ProgramCase>(draft.take_program()));
  return c;
}

}  // namespace shardcheck::gen
