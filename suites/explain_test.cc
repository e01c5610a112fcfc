#include "suites/explain.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>

#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

using testing::HasSubstr;

std::string explained(const std::string& yaml) {
  return explanation_for_terminal(explain(parse_cases(yaml).at(0)), false);
}

std::string reshard(const std::string& mesh, const std::string& from, const std::string& to) {
  return fmt::format(
      "kind: program\nmesh: {}\ninputs: {{a: \"{}\"}}\n"
      "program: [{{op: reshard, in: [a], out: b, out_sharding: \"{}\"}}]",
      mesh, from, to);
}

TEST(Explain, ShowsWhichDeviceHoldsEachBlock) {
  EXPECT_THAT(
      explained("{kind: layout, mesh: 'x=2, y=2', devices: [3, 1, 0, 2], array: 'f32[8@y,6@x]'}"),
      HasSubstr("             [:,0:3]  [:,3:6]\n"
                "    [0:4,:]  3        0\n"
                "    [4:8,:]  1        2\n"));
}

TEST(Explain, TellsPartialSumsFromReplicas) {
  EXPECT_THAT(explained("{kind: layout, mesh: 'x=2, y=2', array: 'f32[]{U:x}'}"),
              HasSubstr("(0, 1) + (2, 3)"));
}

TEST(Explain, SetsTheTrafficOfAnyArrayAgainstTheLeast) {
  const std::string text = explained(reshard("x=4", "f32[1048576@x,1048576]", "P()"));
  EXPECT_THAT(text, HasSubstr("all-gather"));
  EXPECT_THAT(text, HasSubstr("12 TiB in all, which is the least possible"));
}

TEST(Explain, StaysShortOnALargeMesh) {
  EXPECT_LT(explained(reshard("x=32, y=16", "f32[512@x,512@y]", "P('y','x')")).size(), 5000);
}

TEST(Explain, PlansNoTrafficPastItsLimit) {
  EXPECT_THAT(explained(reshard("x=8192", "f32[8192@x]", "P()")), HasSubstr("up to 4096 devices"));
}

TEST(Explain, GivesTheRuleOfARefusal) {
  const std::string text = explained(reshard("x=4", "f32[8,8]", "P('x','x')"));
  EXPECT_THAT(text, HasSubstr("Refused by rule "));
  EXPECT_THAT(text, testing::Not(HasSubstr("Traffic")));
}

TEST(Explain, DrawsEveryKindOfCaseAsWellFormedSvg) {
  std::vector<Explanation> explanations;
  for (const char* file : {"layout", "values", "even_export", "export_call", "tree_reshard"}) {
    const std::string lines = read_file(data_path("conformance") + "/recorded/" + file + ".jsonl");
    for (Case& c : parse_cases(lines.substr(0, lines.find('\n', 10'000)), "cases.jsonl")) {
      c.name = "<b>&\xff";
      explanations.push_back(explain(c));
    }
  }
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(explanations_as_svg(explanations).c_str()));
  EXPECT_THAT(svg.child("svg").child("text").child_value(), HasSubstr("<b>&\\xff"));
}

}  // namespace
}  // namespace shardcheck
