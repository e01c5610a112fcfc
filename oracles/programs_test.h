#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "oracles/oracles.h"
#include "spec/case_file.h"

// Short ways for tests to write programs and their results.
namespace shardcheck {

struct Given {
  std::string type;
  std::string values;
};

// A program on the inputs a, b, c and so on.
inline Case program(const std::vector<Given>& given, const std::string& ops) {
  std::string inputs;
  std::string values;
  for (size_t i = 0; i < given.size(); ++i) {
    inputs += fmt::format("{:c}: '{}', ", 'a' + i, given[i].type);
    values += fmt::format("{:c}: [{}], ", 'a' + i, given[i].values);
  }
  return parse_cases(
             fmt::format(
                 "{{kind: program, mesh: x=2, inputs: {{{}}}, values: {{{}}}, program: [{}]}}",
                 inputs, values, ops))
      .at(0);
}

// The result named r. An element with an error is marked ~, and one that is free is ?.
inline std::string result(const std::vector<Given>& given, const std::string& ops) {
  const Reference reference = evaluate(program(given, ops)).at("r");
  std::string text;
  for (int64_t i = 0; i < reference.value.size(); ++i) {
    const double bound = reference.bound.empty() ? 0 : reference.bound[i];
    if (i > 0) text += ' ';
    text += std::isinf(bound) ? "?" : (bound > 0 ? "~" : "") + reference.value.element_text(i);
  }
  return text;
}

}  // namespace shardcheck
