#pragma once

#include <gtest/gtest.h>

#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "suites/library/checks.h"
#include "suites/library/shardcheck.h"

// Makes tests of the conformance suite and the properties for a default-constructible Target.
// Further arguments are fields of TestOptions.
//   SHARDCHECK_TEST_SUITE(MyCompiler, MyTarget, .fuzz_cases = 5000);
#define SHARDCHECK_TEST_SUITE(Name, TargetType, ...)                    \
  [[maybe_unused]] static const bool kShardcheckSuite##Name =           \
      (::shardcheck::register_tests(                                    \
           #Name, [] { return std::make_unique<TargetType>(); },        \
           ::shardcheck::TestOptions{__VA_ARGS__}, __FILE__, __LINE__), \
       true)

namespace shardcheck {
namespace library {

class CheckTest : public testing::Test {
 public:
  CheckTest(Check check, TargetFactory make, TestOptions options)
      : check_(std::move(check)), make_(std::move(make)), options_(std::move(options)) {}

  void TestBody() override {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const CheckResult result =
        run_check(check_, make_, options_, std::string(test.test_suite_name()) + "." + test.name());
    for (const std::string& failure : result.failures)
      ADD_FAILURE_AT(test.file(), test.line()) << failure;
    if (!result.skipped.empty()) GTEST_SKIP() << result.skipped;
    if (!result.summary.empty()) std::cout << result.summary << '\n';
  }

 private:
  Check check_;
  TargetFactory make_;
  TestOptions options_;
};

}  // namespace library

// What the macro does, for a target that takes arguments. Call it before RUN_ALL_TESTS().
inline void register_tests(const std::string& suite, const TargetFactory& make,
                           const TestOptions& options = {}, const char* file = __builtin_FILE(),
                           int line = __builtin_LINE()) {
  for (const library::Check& check : library::list_checks(options)) {
    testing::RegisterTest(suite.c_str(), check.name.c_str(), nullptr, nullptr, file, line,
                          [=] { return new library::CheckTest(check, make, options); });
  }
}

}  // namespace shardcheck
