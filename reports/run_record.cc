#include "reports/run_record.h"

#include <algorithm>
#include <array>

#include "spec/errors.h"

namespace shardcheck {
namespace {

constexpr std::array<std::string_view, 9> kFaultNames = {"wrong-value",
                                                         "wrong-layout",
                                                         "wrong-type",
                                                         "wrongly-refused",
                                                         "wrongly-accepted",
                                                         "internal-error",
                                                         "crash",
                                                         "hang",
                                                         "waste"};
constexpr std::array<std::string_view, 4> kVerdictNames = {"passed", "failed", "expected",
                                                           "skipped"};

size_t position(std::string_view what, std::string_view name,
                std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) unknown_name(what, name, names);
  return found - names.begin();
}

}  // namespace

std::string_view to_text(FaultClass fault) { return kFaultNames[static_cast<size_t>(fault)]; }

std::string_view to_text(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }

FaultClass parse_fault_class(std::string_view name) {
  return static_cast<FaultClass>(position("class", name, kFaultNames));
}

Verdict parse_verdict(std::string_view name) {
  return static_cast<Verdict>(position("verdict", name, kVerdictNames));
}

void Counts::add(Verdict verdict) {
  passed += verdict == Verdict::Passed;
  failed += verdict == Verdict::Failed;
  expected += verdict == Verdict::Expected;
  skipped += verdict == Verdict::Skipped;
}

Counts& Counts::operator+=(const Counts& other) {
  passed += other.passed;
  failed += other.failed;
  expected += other.expected;
  skipped += other.skipped;
  executed += other.executed;
  return *this;
}

int exit_status(const RunRecord& run) {
  const auto fails = [](const Finding& finding) { return finding.expected_because.empty(); };
  if (run.counts.failed > 0 || std::any_of(run.findings.begin(), run.findings.end(), fails)) {
    return 1;
  }
  return run.inconclusive.empty() ? 0 : 3;
}

}  // namespace shardcheck
