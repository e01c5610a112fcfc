#include "generators/body.h"

#include "engine/rules/typing.h"

namespace shardcheck::gen {
namespace {

constexpr int kMaxDepth = 3;
constexpr int kNestingWeight = 4;
constexpr int64_t kMaxInnerElements = 256;

bool is_plain(std::string_view name) {
  return !OpSchemas::get(name).has_body && !OpGenerators::get(name).collective;
}

Mesh with_manual(const Mesh& mesh, const Axes& manual) {
  std::vector<MeshAxis> axes = mesh.axes();
  for (MeshAxis& axis : axes) {
    if (contains(manual, axis.name)) axis.type = AxisType::Manual;
  }
  return Mesh(std::move(axes), mesh.devices());
}

bool fits(const Draft& body, std::string_view name) {
  // An op on another mesh would be refused nearly always.
  if (name == "mesh_cast" && has_axis_type(body.mesh(), AxisType::Manual))
    return body.style.careless;
  const auto fits_in = OpGenerators::get(name).fits;
  return fits_in == nullptr || fits_in(body);
}

// A gradient stops at a result that is not a float, and is zero past one that reads nothing.
bool is_worth_keeping(Draft& body) {
  const ArrayType& result = *body.latest();
  const int64_t count = element_count(result.shape);
  if (count > kMaxInnerElements || (count == 0 && !body.style.empty_arrays)) return false;
  const bool goes_on = !body.program().program.back().in.empty() &&
                       (is_float(result.dtype) || is_complex(result.dtype));
  return goes_on || !body.nesting.differentiated || body.random.percent(15);
}

// Returns whether the rules accept the body so far.
bool append_any(Draft& body) {
  constexpr int kAttempts = 8;
  const bool careless = body.style.careless;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const OpDeck& deck = *body.nesting.deck;
    const bool communicates =
        !body.nesting.mapped.empty() && !deck.collectives.empty() && body.random.percent(55);
    const std::string_view name = body.random.pick(communicates ? deck.collectives : deck.others);
    if (!fits(body, name)) continue;
    const bool refused = body.append(name).has_value();
    if ((careless || !refused) && is_worth_keeping(body)) return !refused;
    body.undo();
  }
  return true;
}

}  // namespace

OpDeck body_ops(const GeneratorOptions& options, const Mesh& mesh,
                const std::vector<std::string_view>& allowed) {
  const auto is_collective = [](std::string_view name) {
    return OpGenerators::get(name).collective;
  };
  const bool has_plain = std::any_of(allowed.begin(), allowed.end(), is_plain);
  const bool has_collective = std::any_of(allowed.begin(), allowed.end(), is_collective);
  OpDeck deck;
  for (const std::string_view name : OpGenerators::names()) {
    const bool fills_in = is_collective(name) ? !has_collective : is_plain(name) && !has_plain;
    if (!(contains(allowed, name) || fills_in) || contains(options.no_ops, name)) continue;
    if (name == "mesh_cast" && !(options.explicit_axes && options.auto_axes)) continue;
    std::vector<std::string_view>& pile = is_collective(name) ? deck.collectives : deck.others;
    // Among all plain ops, one with a body would hardly ever come up with its own weight.
    const bool is_boosted = OpSchemas::get(name).has_body && (options.ops.empty() || !has_plain);
    pile.insert(pile.end(), is_boosted ? kNestingWeight : weight_of(OpGenerators::get(name), mesh),
                name);
  }
  return deck;
}

bool may_nest(const Draft& draft) { return draft.nesting.depth < kMaxDepth; }

Draft open_body(Draft& outer, const Axes& hidden) {
  BodyTyping typing = type_body_scope(outer.op, outer.types_for_body(), outer.program().mesh);
  BodyTypes& scope = typing.body;
  if (typing.refusal) {
    ArrayType& operand = scope.types.at(outer.op.in[0]);
    operand = replicated_type(operand.dtype, operand.shape, scope.mesh);
  }
  if (!hidden.empty()) {
    scope.mesh = with_manual(scope.mesh, hidden);
    scope.types.at(outer.op.in[0]).mesh = scope.mesh;
  }
  Draft body(outer, scope.mesh, std::move(scope.types));
  body.style.careless = outer.style.careless && outer.random.percent(40);
  body.style.replicated = outer.style.replicated || typing.refusal;
  return body;
}

// After many refusals the op is drawn `replicated`, and an empty body is sure to pass.
void fill_body(Draft& body) {
  if (body.style.replicated) return;
  const int count = body.random.pick({1, 1, 1, 2, 2, 2, 3, 4});
  for (int i = 0; i < count; ++i) {
    body.style.chain = body.random.percent(90);
    if (!append_any(body)) return;
  }
}

bool try_on(Draft& body, const std::string& value, std::string_view op,
            const std::function<void(Draft&)>& draw) {
  body.style.careless = false;
  const auto refusal = body.append(op, [&](Draft&) {
    body.op.in.push_back(value);
    draw(body);
  });
  if (refusal) body.undo();
  return !refusal;
}

std::vector<std::string> loose_ends(const Draft& outer, const Draft& body) {
  std::vector<std::string> names;
  for (const Op& op : body.program().program) {
    for (const std::string& name : op.in) std::erase(names, name);
    names.append_range(op.out);
  }
  if (names.empty()) names.push_back(outer.op.in[0]);
  return names;
}

void close_body(Draft& outer, Draft& body, const std::function<bool(Input& input)>& lift) {
  ProgramCase drawn = body.take_program();
  for (Input& input : drawn.inputs) {
    if (!input.type.mesh.empty()) input.type.mesh = outer.program().mesh;
    if (lift(input)) outer.op.in.push_back(input.name);
  }
  outer.adopt(body, std::move(drawn));
}

void describe_body(const Site& site, Traits& traits) {
  const auto has_body = [](const Op& op) { return !op.results.empty(); };
  traits.add("nested", std::any_of(site.op->body.begin(), site.op->body.end(), has_body));
}

}  // namespace shardcheck::gen
