#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shardcheck::report {

struct JUnitCase {
  enum Result : uint8_t { Passed, Failure, Error, Skipped };

  std::string name;
  Result result = Passed;
  std::string message;
  std::string detail;
  double seconds = 0;
};

struct JUnitSuite {
  std::string name;
  double seconds = 0;
  std::vector<JUnitCase> cases;
};

// Writes junit.xml.
void write_junit(const std::vector<JUnitSuite>& suites, const std::string& dir);

}  // namespace shardcheck::report
