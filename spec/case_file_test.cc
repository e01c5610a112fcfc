#include "spec/case_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

#include "spec/files.h"

namespace shardcheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kProgram = R"yaml(kind: program
mesh: x=2
inputs: {a: "f32[4@x]"}
program:
  - {op: neg, in: [a], out: b}
  - {op: reduce_sum, in: [b], out: c, axes: [0]}
values: {a: [1, 2, 3, 4]}
)yaml";

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part) {
  std::string result(text);
  for (size_t at = 0; (at = result.find(old_part, at)) != std::string::npos; at += new_part.size())
    result.replace(at, old_part.size(), new_part);
  return result;
}

std::string complaint(std::string_view text, const std::string& path = "case.yaml") {
  try {
    parse_cases(text, path);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_same(const Case& a, const Case& b) {
  EXPECT_TRUE(a.body == b.body && a.values == b.values && a.expect == b.expect &&
              a.name == b.name && a.note == b.note)
      << case_to_yaml(a) << case_to_yaml(b);
}

TEST(CaseFile, BuiltInCasesSurviveBeingWrittenAndRead) {
  int count = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(data_path("conformance") + "/")) {
    if (!file.is_regular_file() || file.path().extension() == ".md") continue;
    for (const Case& c : read_case_file(file.path())) {
      if (count++ % 5 == 0) expect_same(parse_cases(case_to_yaml(c)).at(0), c);
    }
  }
  EXPECT_GT(count, 6000);
}

TEST(CaseFile, AwkwardTextAndNumbersSurviveBeingWritten) {
  Case c = parse_cases(replaced(kProgram, "[1, 2, 3, 4]", "[0.1, -0.0, .nan, -.inf]"))[0];
  EXPECT_TRUE(std::signbit(c.values.at("a").real(1)));
  for (const char* name :
       {"null", "~", "a: b", "#x", "it's \"q\"", "two\nlines", "*a", " lead", "1e3"}) {
    c.name = name;
    expect_same(parse_cases(case_to_yaml(c)).at(0), c);
  }
}

TEST(CaseFile, FilesAsPeopleSaveThemReadAsCleanOnes) {
  const Case clean = parse_cases(kProgram)[0];
  for (const std::string& text : {
           replaced(kProgram, "\n", "\r\n"),
           "\xEF\xBB\xBF" + std::string(kProgram),
           "# a comment\n---\n" + replaced(kProgram, "\n", "  # another\n") + "---\n",
           replaced(kProgram, "[1, 2, 3, 4]", R"(["1", 2.0, +3, 04])"),
           replaced(kProgram, "f32[4@x]", "float32[ 4 @ x ]"),
           replaced(kProgram, "in: [a], out: b", "<<: {in: a, out: z}, out: [b]"),
       }) {
    expect_same(parse_cases(text).at(0), clean);
  }
}

TEST(CaseFile, ResultsAreWhatIsUnreadOrNamed) {
  EXPECT_THAT(result_names(parse_cases(kProgram)[0]), ElementsAre("c"));
  EXPECT_THAT(result_names(parse_cases(std::string(kProgram) + "results: [b]")[0]),
              ElementsAre("b", "c"));
  EXPECT_THAT(
      result_names(parse_cases(std::string(kProgram) + "expect: {types: {b: 'f32[4@x]'}}")[0]),
      ElementsAre("b", "c"));
}

TEST(CaseFile, ABodySeesOuterNamesAndKeepsItsOwn) {
  const auto with_body = [](std::string_view op) {
    return replaced(replaced(kProgram, "in: [a], out: b}", "in: [a], out: bias}"),
                    "reduce_sum, in: [b], out: c, axes: [0]}",
                    fmt::format("vmap, in: [a], out: c, results: [t], body: [{}]}}\n"
                                "  - {{op: neg, in: [a], out: t}}",
                                op));
  };
  EXPECT_THAT(result_names(parse_cases(with_body("{op: neg, in: [bias], out: t}"))[0]),
              ElementsAre("c", "t"));
  EXPECT_THAT(complaint(with_body("{op: neg, in: [bais], out: t}")), HasSubstr("mean 'bias'?"));
  EXPECT_THAT(complaint(with_body("{op: neg, in: [a], out: bias}")), HasSubstr("defined twice"));
}

TEST(CaseFile, BadInputNamesFileLineAndCause) {
  const auto expect_error = [](std::string_view old_part, std::string_view new_part,
                               const char* place, const char* cause) {
    EXPECT_THAT(complaint(replaced(kProgram, old_part, new_part)),
                AllOf(StartsWith(place), HasSubstr(cause)));
  };
  expect_error("program\nmesh", "progam\nmesh", "case.yaml:1: ", "did you mean 'program'?");
  expect_error("mesh:", "mesh: x=4\nmesh:", "case.yaml:3: ", "given twice, first on line 2");
  expect_error("inputs", "imputs", "case.yaml:3: ", "did you mean 'inputs'?");
  expect_error("\"f32[4@x]\"", "f32[4@x]", "case.yaml:3: ", "double quotes");
  expect_error("out: c", "out: caf\xE9", "case.yaml:6: ", "not UTF-8");
  expect_error("op: neg", "op: ngg", "case.yaml:5: ", "did you mean 'neg'?");
  expect_error("in: [b]", "in: [q]", "case.yaml:6: ", "unknown value 'q'");
  expect_error("out: c", "out: a", "case.yaml:6: ", "'a' is defined twice");
  expect_error(", axes: [0]", "", "case.yaml:6: ", "needs the parameter 'axes'");
  expect_error("3, 4]", "3]", "case.yaml:7: ", "has 3 values, but f32[4] holds 4");
  expect_error("3, 4]", "3, 1e99]", "case.yaml:7: ", "'1e99' is not a value of f32");
  expect_error(
      "values:", "expect: {groups: []}\nvalues:", "case.yaml:7: ", "unknown field 'groups'");
  expect_error("values:", "format: 2\nvalues:", "case.yaml:7: ", "newer shardcheck");
}

TEST(CaseFile, AnExpectationThatNoAnswerCouldMeetIsBadInput) {
  const std::string layout = "kind: layout\nmesh: x=2\narray: f32[4@x]\nexpect: ";
  EXPECT_EQ(complaint(layout + "{shards: {1: [[0, 2]], 2: [[2, 4]]}}"),
            "case.yaml:4: device 2 is not on the mesh");
  EXPECT_THAT(complaint(layout + "{shards: {0: []}}"), HasSubstr("has 1 ranges, not 0"));
  EXPECT_THAT(complaint("{kind: even_export, mesh: x=2, expect: {results: ['[]']}}"),
              HasSubstr("`expect.results` has 1 entries, but `results` has 0"));
  EXPECT_THAT(complaint("{kind: tree_reshard, meshes: {m: {mesh: x=2}}, tree: {bias: 'f32[4]'}, "
                        "to: P() on m, expect: {groups: [[bais]]}}"),
              HasSubstr("unknown leaf 'bais'; did you mean 'bias'?"));
}

TEST(CaseFile, NumbersAreNeitherScrambledNorRoundedInSilence) {
  const auto matrix = [](std::string_view values) {
    return replaced(replaced(kProgram, "4@x", "2@x,3"), "[1, 2, 3, 4]", values);
  };
  expect_same(parse_cases(matrix("[[1, 2, 3], [4, 5, 6]]"))[0],
              parse_cases(matrix("[1, 2, 3, 4, 5, 6]"))[0]);
  EXPECT_THAT(complaint(matrix("[[1, 4], [2, 5], [3, 6]]")),
              HasSubstr("no row of the shape [2,3]"));

  const std::string full =
      replaced(kProgram, "op: neg, in: [a]", "op: full, shape: [2], dtype: i64, fill_value: FILL");
  EXPECT_EQ(complaint(replaced(full, "FILL", "9007199254740994")), "accepted");
  EXPECT_THAT(complaint(replaced(full, "FILL", "9007199254740993")), HasSubstr("would round"));
}

TEST(CaseFile, AFillOfNanEqualsItself) {
  const Case c = parse_cases(replaced(kProgram, "op: neg, in: [a]",
                                      "op: full, shape: [2], dtype: f32, fill_value: nan"))[0];
  expect_same(parse_cases(case_to_yaml(c)).at(0), c);
}

TEST(CaseFile, EachDocumentHasItsOwnAllowanceOfAliases) {
  // 300,000 values a document, as 100 bytes count as one.
  std::string document = "---\n- &a " + std::string(10'000, 'x') + "\n- &b [";
  for (int i = 0; i < 50; ++i) document += "*a, ";
  document += "]\n";
  for (int i = 0; i < 58; ++i) document += "- *b\n";
  EXPECT_EQ(parse_documents(document + document + document + document, "a.yaml").size(), 4);
}

TEST(CaseFile, JsonErrorsNameTheirLine) {
  const std::string good = R"({"kind": "layout", "mesh": "x=2", "array": "f32[2]"})";
  EXPECT_EQ(parse_cases("\xEF\xBB\xBF" + good + "\r\n\r\n# a comment\n" + good, "a.jsonl").size(),
            2);
  EXPECT_THAT(complaint(good + "\n\n{\"kind\": }", "a.jsonl"),
              StartsWith("a.jsonl:3: syntax error"));
  EXPECT_THAT(complaint("{\n\t\"kind\": \"layout\",\n\t\"kind\": 1\n}", "a.json"),
              StartsWith("a.json:3: the key 'kind' is given twice"));
}

TEST(CaseFile, JsonMayHaveNanAndInfinityAsPythonWritesThem) {
  const Case c = parse_cases(R"(// a lone "
      {"kind": "program", "name": "a \" NaN", "mesh": "x=1", "inputs": {"a": "f32[2]"},
       "program": [{"op": "neg", "in": ["a"], "out": "b"}], "values": {"a": [NaN, -Infinity]}})",
                             "a.json")[0];
  EXPECT_EQ(c.name, "a \" NaN");
  EXPECT_EQ(c.values.at("a").element_text(0), "nan");
  EXPECT_EQ(c.values.at("a").element_text(1), "-inf");
}

TEST(CaseFile, HiddenCausesOfSyntaxErrorsAreNamed) {
  EXPECT_THAT(complaint(replaced(kProgram, "\n  -", "\n\t-")), HasSubstr("not tabs"));
  EXPECT_THAT(complaint(replaced(kProgram, "kind: ", "kind:\xC2\xA0")), HasSubstr("non-breaking"));
  EXPECT_THAT(complaint(replaced(kProgram, "\n", "\r")), HasSubstr("CR alone"));
  EXPECT_THAT(complaint(replaced(kProgram, "x=2", "Mesh('x': 2)")), HasSubstr("double quotes"));
  EXPECT_THAT(complaint(replaced(kProgram, "x=2", "{x: 2}")), HasSubstr("the mesh as text"));
  EXPECT_THAT(complaint("kind: even_export\nmesh: x=2\nresults:\n- array: f32[]\n"
                        "  sharding: #sdy.sharding<@mesh, []>"),
              HasSubstr("reads it as a comment"));
  EXPECT_THAT(complaint("\xFF\xFE{", "a.json"), HasSubstr("this is UTF-16"));
}

TEST(CaseFile, HostileFilesAreRefused) {
  std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(complaint(laughs), HasSubstr("aliases expand too far"));
  EXPECT_THAT(complaint("&a [*a]"), HasSubstr("part of what it names"));
  EXPECT_THAT(complaint(std::string(1000, '[')), HasSubstr("nested too deeply"));
  EXPECT_THAT(complaint(std::string(100000, '['), "a.json"), HasSubstr("nested too deeply"));
  EXPECT_THAT(complaint(","), HasSubstr("unexpected text"));
  EXPECT_THAT(complaint("a: 1\nb: " + std::string(9 << 20, 'x')), HasSubstr("limit is 8 MiB"));
}

TEST(Files, AFailedWriteIsReported) { EXPECT_THROW(write_file("/dev/full", "text"), CannotRun); }

}  // namespace
}  // namespace shardcheck
