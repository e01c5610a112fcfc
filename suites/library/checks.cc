#include "suites/library/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "reports/run_report.h"
#include "spec/files.h"
#include "spec/numbers.h"
#include "suites/case_sources.h"
#include "suites/fuzz.h"
#include "suites/run.h"
#include "targets/hosted_target.h"

namespace shardcheck::library {
namespace {

namespace fs = std::filesystem;

template <class Number>
Number from_environment(const char* name, Number otherwise) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return otherwise;
  const std::optional<Number> value = parse_integer<Number>(text);
  if (!value) bad_input("{} takes a whole number, not '{}'", name, text);
  return *value;
}

// This program with its own flags, for one test. Sharding would give that test to another process.
std::vector<std::string> command_for(const std::string& test) {
  std::vector<std::string> argv = {"/bin/sh", "-c",
                                   R"(unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX; exec "$0" "$@")",
                                   fs::canonical("/proc/self/exe")};
  std::istringstream given(read_file("/proc/self/cmdline"));
  std::string argument;
  std::getline(given, argument, '\0');
  while (std::getline(given, argument, '\0')) argv.push_back(argument);
  argv.push_back("--gtest_filter=" + test);
  return argv;
}

CampaignOptions campaign_for(const TargetFactory& make, const TestOptions& options,
                             const std::string& test) {
  const bool in_process = from_environment<int64_t>("SHARDCHECK_IN_PROCESS", options.in_process);
  return {
      .target = {.target = test.substr(0, test.find('.')),
                 .timeout_seconds = options.timeout_seconds},
      .make =
          [=](const TargetOptions& target) {
            return in_process ? make_guarded_target(make())
                              : make_hosted_target(command_for(test), target);
          },
      .judge = options.judge,
      .jobs = std::max(options.jobs, 1),
      .out = options.out.empty() ? "" : options.out + "/" + test,
      .expectations = options.expectations,
      .update_expectations = from_environment<int64_t>("SHARDCHECK_UPDATE_EXPECTATIONS", 0) != 0};
}

std::string skip_reasons(const RunRecord& record) {
  std::string text;
  for (const auto& [reason, count] : record.skip_reasons)
    text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", reason, count);
  return text;
}

CheckResult result_of(RunRecord record, const std::string& out) {
  CheckResult result;
  for (Finding& finding : record.findings) {
    // The command line cannot reach a target that lives in the user's program.
    finding.replay_command.clear();
    if (finding.expected_because.empty())
      result.failures.push_back(finding_for_terminal(finding, /*colour=*/false));
  }
  const Counts& counts = record.counts;
  if (record.command == "run" && counts.total() == counts.skipped) {
    result.skipped = skip_reasons(record);
  } else if (!record.inconclusive.empty()) {
    result.failures.push_back(
        fmt::format("This proves nothing: {}. {}", record.inconclusive, skip_reasons(record)));
  }
  result.summary = fmt::format(
      "{} passed, {} failed, {} expected, {} skipped, {} executed; seed {}", counts.passed,
      counts.failed, counts.expected, counts.skipped, counts.executed, record.seed);
  for (const std::string& note : record.notes) result.summary += "\n" + note;
  if (!out.empty()) write_run_reports(record, out);
  return result;
}

CheckResult fuzz_kind(CaseKind kind, const CampaignOptions& campaign, TestOptions options) {
  const TargetInfo info = campaign.make(campaign.target)->info();
  if (info.kinds.empty()) bad_input("the target's info() lists no kinds of case");
  // A misspelt op would go untested, with every test passing.
  for (const std::string& op : info.ops) OpSchemas::get(op);
  if (std::count(info.kinds.begin(), info.kinds.end(), kind) == 0)
    return {.skipped = fmt::format("takes no {} cases", to_text(kind))};
  options.generator.kinds = {kind};
  // Giving any of the generator's options also gives its default of 8 devices.
  if (info.max_devices > 0)
    options.generator.max_devices = std::min(options.generator.max_devices, info.max_devices);
  if (kind != CaseKind::Program) options.generator.ops.clear();
  const int64_t cases = from_environment("SHARDCHECK_CASES", options.fuzz_cases);
  if (cases < 1) bad_input("the number of cases to fuzz must be at least 1, not {}", cases);
  return result_of(fuzz({.campaign = campaign,
                         .generator = options.generator,
                         .seed = options.seed,
                         .cases = cases}),
                   campaign.out);
}

std::vector<Check> conformance_checks() {
  std::vector<Check> checks;
  try {
    const std::string suite = data_path("conformance");
    for (const std::string& file : case_files_in(suite)) {
      const fs::path name = fs::path(file).lexically_relative(suite).replace_extension();
      checks.push_back({"Conformance/" + name.string(), {file}});
    }
  } catch (const std::runtime_error&) {
    // Nothing can be reported before main(). This check meets the same error when it runs.
    checks.clear();
  }
  if (checks.empty()) checks.push_back({"Conformance"});
  return checks;
}

}  // namespace

std::vector<Check> list_checks(const TestOptions& options) {
  std::vector<Check> checks = conformance_checks();
  if (!options.cases.empty()) checks.push_back({"Cases", options.cases});
  const std::vector<CaseKind>& chosen = options.generator.kinds;
  for (const CaseKind kind : all_case_kinds()) {
    if (chosen.empty() || std::count(chosen.begin(), chosen.end(), kind) > 0)
      checks.push_back({.name = fmt::format("Property/{}", to_text(kind)), .kind = kind});
  }
  return checks;
}

CheckResult run_check(const Check& check, const TargetFactory& make, TestOptions options,
                      const std::string& test) {
  if (is_target_host()) serve_target(*make_guarded_target(make()));
  try {
    options.seed = from_environment("SHARDCHECK_SEED", options.seed);
    const CampaignOptions campaign = campaign_for(make, options, test);
    if (check.kind) return fuzz_kind(*check.kind, campaign, options);
    return result_of(
        run_cases(load_cases(check.sources), {.campaign = campaign, .seed = options.seed}),
        campaign.out);
  } catch (const std::runtime_error& error) {
    return {.failures = {error.what()}};
  }
}

}  // namespace shardcheck::library
