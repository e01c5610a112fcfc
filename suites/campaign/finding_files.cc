#include "suites/campaign/finding_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <exception>
#include <functional>

#include "oracles/oracles.h"
#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck::campaign {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_./:=,+@").contains(letter);
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string replay_command(const std::string& path, const CampaignOptions& options, bool as_batch) {
  const TargetOptions defaults;
  const TargetOptions& target = options.target;
  std::string command = "shardcheck run " + shell_word(path);
  if (target.target != defaults.target) command += " --target " + shell_word(target.target);
  for (const auto& [name, value] : target.env)
    command += " --target-env " + shell_word(name + "=" + value);
  if (target.backend != defaults.backend) command += " --backend " + target.backend;
  if (target.ranks != defaults.ranks) command += fmt::format(" --ranks {}", target.ranks);
  if (target.platform != defaults.platform) command += " --platform " + target.platform;
  if (target.timeout_seconds != defaults.timeout_seconds)
    command += fmt::format(" --timeout {}s", target.timeout_seconds);
  if (options.judge.strict_spec) command += " --strict-spec";
  if (options.judge.types_only) command += " --types-only";
  if (options.judge.max_waste > 0)
    command += fmt::format(" --max-waste {}", options.judge.max_waste);
  return as_batch ? command + " --batch" : command;
}

// What `expect` already says stands, as it does for the judge.
Case with_right_answer(Case c, const TargetInfo& target, const JudgeOptions& options) {
  const Typing typing = type_case(c);
  Expectation& expect = c.expect;
  if (expect.rejected) return c;
  // A target with rules of its own may accept what ours refuse, and must then get the values right.
  if (typing.refusal && (target.follows_typing_rules || c.kind() != CaseKind::Program)) {
    expect.rejected = expect == Expectation();
  } else if (c.kind() == CaseKind::Layout && !expect.shards) {
    expect.shards.emplace();
    for (const Ownership& owner : owners(c.as<LayoutCase>().array))
      (*expect.shards)[owner.device] = owner.box;
  } else if (c.kind() == CaseKind::EvenExport) {
    expect.arguments = expect.arguments.value_or(typing.arguments);
    expect.results = expect.results.value_or(typing.results);
  } else if (c.kind() != CaseKind::Layout) {
    if (c.kind() == CaseKind::TreeReshard) expect.groups = expect.groups.value_or(typing.groups);
    for (const std::string& name : result_names(c)) {
      if (!typing.refusal) expect.types.emplace(name, typing.types.at(name));
    }
    if (options.types_only) return c;
    for (const auto& [name, reference] : evaluate(c)) expect.values.emplace(name, reference.value);
  }
  return c;
}

std::string cases_text(const Diagnosis& found) {
  if (found.batch.size() < 2) return case_to_yaml(found.shrunk);
  std::string text;
  for (const Case& c : found.batch) text += "---\n" + case_to_yaml(c);
  return text;
}

}  // namespace

UnconfirmedFile::UnconfirmedFile(const Case& c, const std::string& out) {
  if (out.empty()) return;
  const std::string text = case_to_yaml(c);
  // Named by its content, so that a later run into the same folder cannot replace it.
  path_ = fmt::format("{}/findings/unconfirmed-{:016x}.yaml", out, std::hash<std::string>()(text));
  try {
    write_file(path_, text);
  } catch (const CannotRun& error) {
    if (!c.origin.empty()) cannot_run("{}\nThe case at {} fails.", error.what(), c.origin);
    cannot_run("{}\nThis case fails; save it to replay it:\n{}", error.what(), text);
  }
}

UnconfirmedFile::~UnconfirmedFile() {
  if (!path_.empty() && std::uncaught_exceptions() == 0) std::remove(path_.c_str());
}

Finding publish_finding(const Diagnosis& found, Target& target, const CampaignOptions& options) {
  const Fault& fault = found.trial.fault();
  Finding finding{.fault = fault.fault,
                  .signature = found.cause.signature(),
                  .shrunk = found.shrunk,
                  .description = fault.description,
                  .detail = fault.detail,
                  .features = found.trial.features,
                  .labels = found.labels,
                  .evidence = fault.evidence};
  if (options.out.empty()) return finding;
  const std::string stem = "findings/" + found.cause.slug();
  finding.case_file = stem + ".yaml";
  const std::string case_path = options.out + "/" + finding.case_file;
  write_file(case_path, cases_text(found));
  finding.replay_command = replay_command(case_path, options, !found.batch.empty());
  if (!found.batch.empty()) return finding;

  if (const std::optional<Reproducer> script = target.reproducer(
          with_right_answer(found.shrunk, target.info(), options.judge), fault.allowed)) {
    finding.script_file = stem + script->extension;
    const std::string script_path = options.out + "/" + finding.script_file;
    write_file(script_path, script->text);
    finding.script_command = script->command;
    if (const size_t slot = finding.script_command.rfind("{}"); slot != std::string::npos) {
      finding.script_command.replace(slot, 2, shell_word(script_path));
    }
  }
  return finding;
}

void withdraw_finding(const Finding& finding, const CampaignOptions& options) {
  for (const std::string& file : {finding.case_file, finding.script_file}) {
    if (!file.empty()) std::remove((options.out + "/" + file).c_str());
  }
}

void add_to_corpus(const Diagnosis& found, const std::string& corpus) {
  write_file(corpus + "/" + found.cause.slug() + ".yaml", case_to_yaml(found.shrunk));
}

}  // namespace shardcheck::campaign
