// The conformance matrix, and what a run reached.
#include <fmt/core.h>

#include <algorithm>

#include "reports/page/text.h"
#include "reports/run_sections.h"

namespace shardcheck::report {
namespace {

constexpr size_t kNamesInBrief = 6;

int64_t judged(const Counts& counts) { return counts.total() - counts.skipped; }

Tone tone_of(const Counts& counts) {
  if (counts.failed > 0) return Tone::Bad;
  if (counts.expected > 0) return Tone::Warning;
  return counts.passed > 0 ? Tone::Good : Tone::Quiet;
}

// "12 pass, 2 fail", of cases or of rules.
Cell matrix_cell(const Counts& counts) {
  std::vector<std::string> parts;
  if (counts.passed > 0) parts.push_back(count_text(counts.passed) + " pass");
  if (counts.failed > 0) parts.push_back(count_text(counts.failed) + " fail");
  if (counts.expected > 0) parts.push_back(count_text(counts.expected) + " known");
  if (counts.skipped > 0) parts.push_back(count_text(counts.skipped) + " untested");
  return {judged(counts) == 0 ? "untested" : joined(parts), tone_of(counts)};
}

// A rule is as good as its worst case.
Verdict verdict_of_rule(const Counts& cases) {
  if (cases.failed > 0) return Verdict::Failed;
  if (cases.expected > 0) return Verdict::Expected;
  return cases.passed > 0 ? Verdict::Passed : Verdict::Skipped;
}

using Matrix = ByName<std::vector<Counts>>;  // a column for each run

Matrix cases_by_rule(Runs runs) {
  Matrix matrix;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const auto& [rule, counts] : runs[i].rules) {
      matrix.try_emplace(rule, runs.size()).first->second[i] = counts;
    }
  }
  return matrix;
}

Table matrix_table(const std::string& corner, const Matrix& matrix, Runs runs) {
  Table table{.columns = {{corner, Column::Code}}, .brief_rows = matrix.size()};
  for (const std::string& name : run_names(runs)) table.columns.push_back({name, Column::Status});
  for (const auto& [name, columns] : matrix) {
    table.rows.push_back({{name}});
    for (const Counts& counts : columns) table.rows.back().push_back(matrix_cell(counts));
  }
  return table;
}

struct Aspect {
  std::string name;
  ByName<Counts> entries;
  bool has_verdicts = true;
  bool is_whole = true;  // whether it has an entry for all that there are
};

std::vector<Aspect> aspects_of(Runs runs) {
  std::vector<Aspect> aspects = {{"kinds"}, {"ops"}, {"rules"}, {"features", {}, false}};
  for (const RunRecord& run : runs) {
    for (const auto& [name, counts] : run.kinds) aspects[0].entries[name] += counts;
    for (const auto& [name, counts] : run.ops) aspects[1].entries[name] += counts;
    for (const auto& [name, counts] : run.rules) aspects[2].entries[name] += counts;
    for (const auto& [name, count] : run.features) aspects[3].entries[name].passed += count;
  }
  // Given cases set out to reach only their own rules; a fuzzer should reach them all.
  if (std::all_of(runs.begin(), runs.end(),
                  [](const RunRecord& run) { return run.command == "run"; })) {
    const auto has_no_case = [](const auto& entry) { return entry.second.total() == 0; };
    aspects[2].is_whole = std::erase_if(aspects[2].entries, has_no_case) == 0;
  }
  std::erase_if(aspects, [](const Aspect& aspect) { return aspect.entries.empty(); });
  return aspects;
}

std::vector<std::string> never_reached(const Aspect& aspect) {
  std::vector<std::string> names;
  for (const auto& [name, counts] : aspect.entries) {
    if (judged(counts) == 0) names.push_back(name);
  }
  return names;
}

// Names whichever are fewer: those reached, or those not.
std::string reach_text(const Aspect& aspect) {
  const std::vector<std::string> missed = never_reached(aspect);
  const size_t all = aspect.entries.size();
  std::vector<std::string> reached;
  for (const auto& [name, counts] : aspect.entries) {
    if (judged(counts) > 0) reached.push_back(name);
  }
  if (missed.empty()) {
    return all > kNamesInBrief && aspect.is_whole ? "all " + count_text(all)
                                                  : first_few(reached, kNamesInBrief);
  }
  const bool names_reached =
      !reached.empty() && reached.size() <= kNamesInBrief && reached.size() < missed.size();
  return fmt::format("{} of {}; {} {}", count_text(reached.size()), count_text(all),
                     names_reached ? "only" : "never reached:",
                     first_few(names_reached ? reached : missed, kNamesInBrief));
}

std::string chips_html(const Aspect& aspect) {
  std::string reached;
  std::string missed;
  for (const auto& [name, counts] : aspect.entries) {
    const Tone tone = tone_of(counts);
    (judged(counts) > 0 ? reached : missed) +=
        fmt::format("<span class=\"{}\" title=\"{}\">{}<small>{}</small></span>",
                    css_class(tone == Tone::Good ? Tone::Plain : tone),
                    aspect.has_verdicts ? matrix_cell(counts).text : "", escaped(name),
                    count_text(judged(counts)));
  }
  return "<div class=\"chips\">" + missed + reached + "</div>";
}

void show_aspect(Page& page, const Aspect& aspect) {
  const size_t all = aspect.entries.size();
  const size_t missed = never_reached(aspect).size();
  Fold fold{
      .title = fmt::format("{} of {} {}", count_text(all - missed), count_text(all), aspect.name),
      .badge = {fmt::format("{}%", 100 * (all - missed) / all),
                missed == 0 ? Tone::Good : Tone::Warning},
      .aside = missed == 0 ? "" : count_text(missed) + " never reached",
      .open = aspect.name == "kinds" || aspect.name == "ops"};
  if (missed == 0 && !aspect.is_whole) fold = {"The rules of these cases", {}, count_text(all)};
  page.fold(fold, [&] { page.drawing(chips_html(aspect)); });
}

Table skips_table(Runs runs) {
  ByName<int64_t> reasons;
  for (const RunRecord& run : runs) {
    for (const auto& [reason, count] : run.skip_reasons) reasons[reason] += count;
  }
  std::multimap<int64_t, std::string, std::greater<>> commonest;
  for (const auto& [reason, count] : reasons) commonest.emplace(count, reason);
  Table table{.columns = {{"skipped because"}, {"cases", Column::Number}}, .brief_rows = 4};
  for (const auto& [count, reason] : commonest)
    table.rows.push_back({{reason}, {count_text(count)}});
  return table;
}

}  // namespace

Table conformance_by_family(Runs runs) {
  Matrix families;
  for (const auto& [rule, columns] : cases_by_rule(runs)) {
    auto& family = families.try_emplace(rule.substr(0, rule.find('.')), runs.size()).first->second;
    for (size_t i = 0; i < runs.size(); ++i) family[i].add(verdict_of_rule(columns[i]));
  }
  return matrix_table("rules of", families, runs);
}

void show_conformance(Page& page, Runs runs) {
  const Matrix rules = cases_by_rule(runs);
  if (rules.empty() || !page.is_html()) return;
  page.section("Conformance");
  page.paragraph({"A rule fails if any case that it applies to fails.", Tone::Quiet});
  page.table(conformance_by_family(runs));
  page.fold({.title = "Cases by rule", .aside = counted(rules.size(), "rule")},
            [&] { page.table(matrix_table("rule", rules, runs)); });
}

void show_coverage(Page& page, Runs runs) {
  const std::vector<Aspect> aspects = aspects_of(runs);
  const Table skips = skips_table(runs);
  if (aspects.empty() && skips.rows.empty()) return;
  page.section("Coverage");
  if (page.is_html()) {
    for (const Aspect& aspect : aspects) show_aspect(page, aspect);
  } else {
    std::vector<Fact> facts;
    for (const Aspect& aspect : aspects) facts.push_back({aspect.name, reach_text(aspect)});
    page.facts(facts);
  }
  page.table(skips);
}

}  // namespace shardcheck::report
