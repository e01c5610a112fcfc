#include "engine/engine.h"

#include <algorithm>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/partition/cases.h"
#include "engine/partition/collect.h"

namespace shardcheck {
namespace {

void plan_case(partition::CasePlan& plan) {
  SHARDCHECK_ASSERT(!plan.typing.refusal);
  std::visit([&](const auto& body) { partition::plan_body(body, plan); }, plan.c.body);
}

class PlannedExecution : public Execution {
 public:
  PlannedExecution(Backend& backend, const Case& c, const Typing& typing)
      : plan_{c, typing, partition::Schedule(backend, c.values)} {
    plan_case(plan_);
  }

  void run() override { plan_.schedule.run(); }

  Answer answer(bool detailed_traffic) override {
    Answer answer = partition::collect(plan_.schedule, plan_.outputs, detailed_traffic);
    answer.arguments = plan_.typing.arguments;
    answer.results = plan_.typing.results;
    answer.groups = plan_.groups;
    return answer;
  }

 private:
  partition::CasePlan plan_;
};

bool has_values(const Case& c) {
  const std::vector<Input> inputs = case_inputs(c);
  return std::all_of(inputs.begin(), inputs.end(),
                     [&](const Input& input) { return c.values.contains(input.name); });
}

// Null where the choice is the partitioner's.
const ArrayType* fixed_placement(const Case& c, const Typing& typing, const std::string& name) {
  if (c.kind() == CaseKind::Layout) return &c.as<LayoutCase>().array;
  if (c.kind() == CaseKind::TreeReshard) return &typing.destinations.at(name);
  const ArrayType& type = typing.types.at(name);
  const auto is_auto = [](const MeshAxis& axis) { return axis.type == AxisType::Auto; };
  return std::any_of(type.mesh.axes().begin(), type.mesh.axes().end(), is_auto) ? nullptr : &type;
}

Answer answer_without_running(const Case& c, const Typing& typing) {
  if (typing.refusal) {
    return {.outcome = Outcome::Refused,
            .message = typing.refusal->message,
            .rule = typing.refusal->rule};
  }
  Answer answer{.arguments = typing.arguments, .results = typing.results};
  if (c.kind() == CaseKind::TreeReshard) answer.groups = typing.groups;
  const bool is_layout = c.kind() == CaseKind::Layout;
  for (const std::string& name : is_layout ? std::vector<std::string>{"array"} : result_names(c)) {
    AnsweredValue& value = answer.values.emplace_back(AnsweredValue{name, typing.types.at(name)});
    const ArrayType* placement = fixed_placement(c, typing, name);
    if (placement == nullptr) continue;
    for (Tile& tile : layout_of(placement->mesh, placement->shape, placement->spec)) {
      value.shards.push_back({tile.device, std::move(tile.box), std::nullopt, tile.part});
    }
  }
  return answer;
}

}  // namespace

std::unique_ptr<Execution> prepare(Backend& backend, const Case& c, const Typing& typing) {
  return std::make_unique<PlannedExecution>(backend, c, typing);
}

Answer answer_types(const Case& c) { return answer_without_running(c, type_case(c)); }

Traffic plan_traffic(const Case& c, const Typing& typing) {
  const std::unique_ptr<Backend> backend = make_cpu_backend();
  partition::CasePlan plan{c, typing, partition::Schedule(*backend, c.values)};
  plan_case(plan);
  return plan.schedule.traffic(true);
}

Answer run_case(Backend& backend, const Case& c, bool detailed_traffic) {
  const Typing typing = type_case(c);
  if (typing.refusal || c.kind() == CaseKind::Layout || !has_values(c)) {
    return answer_without_running(c, typing);
  }
  PlannedExecution execution(backend, c, typing);
  execution.run();
  return execution.answer(detailed_traffic);
}

}  // namespace shardcheck
