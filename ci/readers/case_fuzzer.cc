#include "ci/readers/fuzzer.h"
#include "spec/case_file.h"

namespace shardcheck::readers {
namespace {

// A finding's file is written in this way, and must replay as the same case.
void check_round_trip(const Case& c) {
  const std::vector<Case> again = parse_cases(case_to_yaml(c));
  SHARDCHECK_ASSERT(again.size() == 1 && again[0].body == c.body);
  // As text, which does not tell one NaN from another.
  const auto numbers_text = [](Case read) {
    read.name = read.note = read.expect.rule = "";
    return case_to_yaml(read);
  };
  SHARDCHECK_ASSERT(numbers_text(again[0]) == numbers_text(c));
}

}  // namespace

void try_input(std::string_view text) {
  const char* path = text.starts_with("{\"") ? "case.jsonl" : "case.yaml";
  const auto cases = unless_refused([&] { return parse_cases(text, path); });
  if (!cases) return;
  for (const Case& c : *cases) check_round_trip(c);
}

}  // namespace shardcheck::readers
