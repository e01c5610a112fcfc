#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generators/generate.h"
#include "suites/judge.h"
#include "targets/target.h"

// The tests of gtest.h. Only that header uses GoogleTest, so users may bring any version of it.
namespace shardcheck {

// docs/library.md describes these, and the environment variables that override some.
struct TestOptions {
  uint64_t seed = 1;
  int64_t fuzz_cases = 1000;  // of each kind
  GeneratorOptions generator{.max_devices = 0};
  std::vector<std::string> cases{};  // files and folders of your own
  std::string expectations{};
  JudgeOptions judge{};
  std::string out{};
  double timeout_seconds = 30;
  int jobs = 1;
  bool in_process = false;
};

using TargetFactory = std::function<std::unique_ptr<Target>()>;

namespace library {

// Judges `sources`, or else fuzzes `kind`.
struct Check {
  std::string name;  // "Conformance/rules/conv"
  std::vector<std::string> sources;
  std::optional<CaseKind> kind;
};

struct CheckResult {
  std::vector<std::string> failures;  // one for each finding
  std::string skipped;                // why, if no case was judged
  std::string summary;
};

// Safe before main().
std::vector<Check> list_checks(const TestOptions& options);

// `test` is the full name of the calling test. Unless the target is to run in this process, the
// program is started again for that test alone, and there this call serves the target and exits.
CheckResult run_check(const Check& check, const TargetFactory& make, TestOptions options,
                      const std::string& test);

}  // namespace library
}  // namespace shardcheck
