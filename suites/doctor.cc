#include "suites/doctor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "spec/case_file.h"
#include "suites/judge.h"
#include "targets/target_kinds.h"

namespace shardcheck {
namespace {

// So easy that a wrong answer is far more likely the adapter's fault than the compiler's.
constexpr std::string_view kProbes = R"yaml(
- {name: layout, kind: layout, mesh: "x=2, y=2", devices: [3, 1, 0, 2], array: "f32[8@(y,x),6]"}
- {name: layout to refuse, kind: layout, mesh: x=2, array: "f32[3@x]"}
- name: one device
  kind: program
  mesh: x=1:auto
  inputs: {a: "i32[2]"}
  values: {a: [1, 2]}
  program: [{op: neg, in: [a], out: b}]
- name: auto axes
  kind: program
  mesh: x=2:auto
  inputs: {a: "f32[4@x]"}
  values: {a: [1, 2, 3, 4]}
  program: [{op: neg, in: [a], out: b}]
- name: reshard
  kind: program
  mesh: x=2
  devices: [1, 0]
  inputs: {a: "f32[2@x,2]"}
  values: {a: [1, 2, 3, 4]}
  program: [{op: reshard, in: [a], out: b, out_sharding: "P(None, 'x')"}]
- name: partial sums
  kind: program
  mesh: x=2
  inputs: {a: "f32[2]{U:x}"}
  values: {a: [5, -7]}
  program: [{op: reshard, in: [a], out: b, out_sharding: "P()"}]
- name: even export
  kind: even_export
  mesh: x=4
  arguments: [{array: "f32[2]", sharding: '[{"x"}]'}]
  results: []
- name: export call
  kind: export_call
  inputs: {a: "f32[2]"}
  values: {a: [1, 2]}
  program: [{op: neg, in: [a], out: b}]
  call: {mesh: "i=2:auto", shardings: {a: "P('i')"}}
- name: tree reshard
  kind: tree_reshard
  meshes: {left: {mesh: x=2}, right: {mesh: x=2, devices: [2, 3]}}
  tree: {w: "f32[2@x] on left"}
  values: {w: [1, 2]}
  to: "P() on right"
)yaml";

struct Health {
  int passed = 0;
  std::vector<std::string> problems;
};

void print_row(std::string_view name, std::string_view state, std::string_view detail) {
  fmt::print("  {:<18} {:<8} ", name, state);
  for (const char c : detail) fmt::print("{}{:{}}", c, "", c == '\n' ? 30 : 0);
  fmt::print("\n");
  std::fflush(stdout);
}

std::string identity(const TargetInfo& info) {
  return fmt::format("{} {} ({})", info.name, info.version, info.path);
}

// With `lists_cases`, prints a row for every probe.
Health probe(Target& target, const AskOptions& ask, bool lists_cases) {
  const std::vector<Case> cases = parse_cases(kProbes);
  const std::vector<Answer> answers = target.answer(cases, ask);
  Health health;
  for (size_t i = 0; i < cases.size(); ++i) {
    const Judgement judgement = judge(cases[i], type_case(cases[i]), answers[i], target.info(),
                                      {.types_only = ask.types_only});
    const bool is_skipped = judgement.verdict == Verdict::Skipped;
    std::string detail = judgement.reason;
    if (judgement.fault) {
      detail = judgement.fault->description;
      health.problems.push_back(fmt::format("{}: {}", cases[i].name, detail));
      if (!judgement.fault->detail.empty()) detail += "\n" + judgement.fault->detail;
    } else if (!is_skipped) {
      ++health.passed;
    }
    if (lists_cases)
      print_row(cases[i].name, judgement.fault ? "WRONG" : is_skipped ? "skipped" : "ok", detail);
  }
  return health;
}

void survey(std::string_view name, const TargetOptions& options) {
  try {
    const std::unique_ptr<Target> target = make_target(options);
    const Health health = probe(*target, {.may_batch = true}, false);
    if (health.problems.empty() && health.passed > 0) {
      print_row(name, "works", identity(target->info()));
    } else {
      print_row(name, "BROKEN", health.problems.empty() ? "skips every probe" : health.problems[0]);
    }
  } catch (const CannotRun& error) {
    print_row(name, "missing", error.what());
  }
}

// Gives the number of problems.
int report(std::string_view name, const Health& health) {
  print_row(name, health.problems.empty() ? "ok" : "WRONG",
            fmt::format("{}", fmt::join(health.problems, "\n")));
  return static_cast<int>(health.problems.size());
}

int check_handshake(const TargetInfo& info) {
  Health health;
  for (const std::string& op : info.ops) {
    if (OpSchemas::find(op) == nullptr)
      health.problems.push_back(fmt::format("no op is called '{}'", op));
  }
  const std::span<const std::string_view> labels = all_rule_labels();
  for (const auto& [label, reason] : info.departures) {
    if (!std::binary_search(labels.begin(), labels.end(), label)) {
      health.problems.push_back(fmt::format("departs from '{}', which is no rule", label));
    }
  }
  return report("handshake", health);
}

}  // namespace

void survey_targets(const TargetOptions& options) {
  fmt::print("Back ends of the engine (--backend)\n");
  for (const char* backend : {"cpu", "mpi", "nccl"}) {
    survey(backend, {.backend = backend, .timeout_seconds = options.timeout_seconds});
  }
  fmt::print("Compilers (--target), on {}\n", options.platform);
  for (const std::string_view name : TargetKinds::names()) {
    const TargetKind& kind = TargetKinds::get(name);
    if (kind.needs_argument) {
      print_row(kind.usage, "",
                fmt::format("{}; check it with doctor --target {}", kind.summary, kind.usage));
    } else if (name != "engine") {
      TargetOptions one = options;
      one.target = name;
      survey(kind.usage, one);
    }
  }
}

int examine_target(const TargetOptions& options) {
  const std::unique_ptr<Target> target = make_target(options);
  fmt::print("{}\n", identity(target->info()));
  int problems = check_handshake(target->info());
  const Health alone = probe(*target, {}, true);
  problems += static_cast<int>(alone.problems.size());
  // The same faults would only show again.
  if (alone.problems.empty()) {
    problems += report("in a batch", probe(*target, {.may_batch = true}, false));
    problems += report("types only", probe(*target, {.types_only = true}, false));
    target->restart();
    problems += report("after a restart", probe(*target, {}, false));
  }
  if (problems == 0 && alone.passed == 0)
    cannot_run("the target skips every probe, so nothing was checked");
  fmt::print("{}\n", problems == 0 ? "No problem found." : fmt::format("Problems: {}.", problems));
  return problems == 0 ? 0 : 1;
}

}  // namespace shardcheck
