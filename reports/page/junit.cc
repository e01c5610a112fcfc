#include "reports/page/junit.h"

#include <fmt/core.h>

#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "reports/page/text.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

using Tally = std::array<int, 4>;  // by JUnitCase::Result

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = one_line(value, 1000).c_str();
}

void set_tally(pugi::xml_node node, const Tally& tally) {
  node.append_attribute("tests") = tally[0] + tally[1] + tally[2] + tally[3];
  node.append_attribute("failures") = tally[JUnitCase::Failure];
  node.append_attribute("errors") = tally[JUnitCase::Error];
  node.append_attribute("skipped") = tally[JUnitCase::Skipped];
}

void add_case(pugi::xml_node parent, const JUnitCase& test, const std::string& suite) {
  pugi::xml_node node = parent.append_child("testcase");
  set(node, "name", test.name);
  set(node, "classname", suite);
  if (test.seconds > 0) set(node, "time", fmt::format("{:.9f}", test.seconds));
  if (test.result == JUnitCase::Passed) return;
  constexpr std::array kElements = {"", "failure", "error", "skipped"};
  pugi::xml_node result = node.append_child(kElements[test.result]);
  set(result, "message", test.message);
  if (!test.detail.empty()) result.text() = printable(test.detail).c_str();
}

}  // namespace

void write_junit(const std::vector<JUnitSuite>& suites, const std::string& dir) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "shardcheck");
  Tally overall{};
  for (const JUnitSuite& suite : suites) {
    pugi::xml_node node = root.append_child("testsuite");
    set(node, "name", suite.name);
    set(node, "time", fmt::format("{:.3f}", suite.seconds));
    Tally tally{};
    for (const JUnitCase& test : suite.cases) {
      add_case(node, test, suite.name);
      ++tally[test.result];
      ++overall[test.result];
    }
    set_tally(node, tally);
  }
  set_tally(root, overall);
  std::ostringstream text;
  document.save(text, "  ");
  write_file(dir + "/junit.xml", text.str());
}

}  // namespace shardcheck::report
