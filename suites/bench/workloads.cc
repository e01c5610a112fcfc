#include "suites/bench/workloads.h"

#include <regex.h>

#include <array>

#include "engine/rules/typing.h"
#include "suites/case_sources.h"

namespace shardcheck::bench {
namespace {

void keep_matching(std::vector<Case>& cases, const std::string& filter) {
  regex_t pattern;
  if (const int error = regcomp(&pattern, filter.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 200> cause{};
    regerror(error, &pattern, cause.data(), cause.size());
    bad_input("--filter '{}' is not a regular expression: {}", filter, cause.data());
  }
  std::erase_if(
      cases, [&](const Case& c) { return regexec(&pattern, c.name.c_str(), 0, nullptr, 0) != 0; });
  regfree(&pattern);
  if (cases.empty()) bad_input("--filter '{}' matches the name of no benchmark", filter);
}

}  // namespace

std::vector<Case> load_workloads(const std::vector<std::string>& sources, const std::string& filter,
                                 bool with_planning) {
  std::vector<Case> cases = load_cases(sources, "benchmarks");
  if (sources.empty() && !with_planning) std::erase_if(cases, times_planning);
  if (cases.empty()) bad_input("there is no case to time");
  if (!filter.empty()) keep_matching(cases, filter);

  ByName<std::string> origins;
  for (const Case& c : cases) {
    if (const auto [earlier, is_new] = origins.emplace(c.name, c.origin); !is_new) {
      bad_input("{}: the name '{}' is also used at {}; benchmarks are compared by name", c.origin,
                c.name, earlier->second);
    }
    check_memory(c);
    if (const auto refusal = type_case(c).refusal) {
      bad_input("{}: '{}' cannot be timed, since {} refuses it: {}", c.origin, c.name,
                refusal->rule, refusal->message);
    }
  }
  return cases;
}

}  // namespace shardcheck::bench
