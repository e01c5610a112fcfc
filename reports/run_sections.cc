#include "reports/run_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/excerpt_picture.h"
#include "reports/page/text.h"
#include "spec/case_file.h"
#include "spec/lists.h"

namespace shardcheck::report {
namespace {

constexpr size_t kOpenFindings = 3;
constexpr size_t kFindingsWithoutFilter = 6;
constexpr size_t kTestsWithDetail = 10;

bool is_known(const Finding& finding) { return !finding.expected_because.empty(); }

std::string settings_text(const TargetRecord& target) {
  std::vector<std::string> settings;
  for (const auto& [key, value] : target.settings) settings.push_back(key + "=" + value);
  return joined(settings);
}

std::string install_text(const TargetRecord& target) {
  std::string text = target_text(target);
  if (!target.path.empty()) text += " at " + target.path;
  if (!target.settings.empty()) text += " (" + settings_text(target) + ")";
  return text;
}

std::string effort_text(const RunRecord& run) {
  std::string text = counted(run.counts.total(), "case") + " in " + seconds_text(run.seconds);
  text += fmt::format(", seed {}", run.seed);
  if (!run.shard.empty()) text += ", shard " + run.shard;
  return text;
}

Cell badge_of(const Finding& finding) {
  const std::string name(to_text(finding.fault));
  return is_known(finding) ? Cell{"known " + name, Tone::Warning} : Cell{name, Tone::Bad};
}

std::string title_of(const Finding& finding) {
  return finding.description.empty() ? finding.signature : finding.description;
}

// The ops of the shrunk case, or its kind if it has none.
std::string subject_of(const Finding& finding) {
  std::vector<std::string> ops;
  for_each_op(case_program(finding.shrunk), [&](const Op& op) {
    if (!contains(ops, op.name)) ops.push_back(op.name);
  });
  return ops.empty() ? std::string(to_text(finding.shrunk.kind())) : first_few(ops, 3);
}

struct Listed {
  const Finding* finding;
  std::string run_name;  // empty when there is one run
};

// New findings first, then by class, then the commonest, then the shortest.
std::vector<Listed> listed_findings(Runs runs) {
  const std::vector<std::string> names = run_names(runs);
  std::multimap<std::tuple<bool, FaultClass, int64_t, size_t>, Listed> sorted;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const Finding& finding : runs[i].findings) {
      sorted.emplace(std::tuple(is_known(finding), finding.fault, -finding.count,
                                case_program(finding.shrunk).size()),
                     Listed{&finding, runs.size() > 1 ? names[i] : ""});
    }
  }
  std::vector<Listed> listed;
  for (const auto& [order, each] : sorted) listed.push_back(each);
  return listed;
}

Table findings_table(const std::vector<Listed>& listed) {
  Table table{{{"class"}, {"cases", Column::Number}, {"in", Column::Code}, {"what is wrong"}}};
  for (const auto& [finding, run_name] : listed) {
    std::string what = (run_name.empty() ? "" : run_name + ": ") + title_of(*finding);
    if (!finding->labels.empty()) what += " (" + joined(finding->labels) + ")";
    table.rows.push_back(
        {badge_of(*finding), {count_text(finding->count)}, {subject_of(*finding)}, {what}});
  }
  return table;
}

void show_cases_not_passed(Page& page, Runs runs) {
  const std::vector<std::string> names = run_names(runs);
  for (size_t i = 0; i < runs.size(); ++i) {
    Table table{{{"case", Column::Code}, {"verdict", Column::Status}, {"why"}}};
    for (const CaseRecord& record : runs[i].cases) {
      if (record.verdict == Verdict::Passed || record.verdict == Verdict::Skipped) continue;
      const Tone tone = record.verdict == Verdict::Failed ? Tone::Bad : Tone::Warning;
      table.rows.push_back(
          {{record.name}, {std::string(to_text(record.verdict)), tone}, {one_line(record.reason)}});
    }
    if (table.rows.empty()) continue;
    page.fold({.title = "Cases that failed or are known to, on " + names[i],
               .aside = counted(table.rows.size(), "case")},
              [&] { page.table(table); });
  }
}

std::string finding_as_text(const Finding& finding) {
  return for_terminal([&](Page& page) { show_finding(page, finding, "", true); }, false);
}

// The first few cases of a finding show it in full, and the others refer to the first.
std::vector<JUnitCase> tests_of_cases(const RunRecord& run) {
  struct Cause {
    std::string detail;
    std::string first_case;
    size_t cases = 0;
  };
  ByName<Cause> causes;
  for (const Finding& finding : run.findings) {
    if (!is_known(finding)) causes[finding.signature].detail = finding_as_text(finding);
  }
  std::vector<JUnitCase> tests;
  for (const CaseRecord& record : run.cases) {
    if (record.verdict == Verdict::Passed) {
      tests.push_back({record.name});
    } else if (record.verdict != Verdict::Failed) {
      tests.push_back({record.name, JUnitCase::Skipped,
                       fmt::format("{}: {}", to_text(record.verdict), record.reason)});
    } else {
      Cause& cause = causes[record.signature];
      if (++cause.cases == 1) cause.first_case = record.name;
      const bool in_full = cause.cases <= kTestsWithDetail || cause.detail.empty();
      tests.push_back({record.name, JUnitCase::Failure, record.reason,
                       in_full ? cause.detail : "The same cause as " + cause.first_case});
    }
  }
  return tests;
}

// A fuzz run keeps no list of cases, so its tests are its findings and the kinds that held.
std::vector<JUnitCase> tests_of_findings(const RunRecord& run) {
  std::vector<JUnitCase> tests;
  for (const Finding& finding : run.findings) {
    tests.push_back({finding.signature, is_known(finding) ? JUnitCase::Skipped : JUnitCase::Failure,
                     title_of(finding), finding_as_text(finding)});
  }
  for (const auto& [kind, counts] : run.kinds) {
    if (counts.passed > 0 && counts.failed == 0) tests.push_back({kind + " cases"});
  }
  return tests;
}

}  // namespace

std::string target_text(const TargetRecord& target) {
  return target.version.empty() ? target.name : target.name + " " + target.version;
}

std::vector<std::string> run_names(Runs runs) {
  std::vector<std::string> names;
  for (const RunRecord& run : runs) {
    std::set<std::string> differences;
    for (const RunRecord& other : runs) {
      if (target_text(other.target) != target_text(run.target)) continue;
      if (other.command != run.command) differences.insert(run.command);
      if (other.target.path != run.target.path) differences.insert(run.target.path);
      if (run.baseline && !other.baseline) differences.insert("gated");
      if (run.baseline && other.baseline &&
          install_text(*run.baseline) != install_text(*other.baseline)) {
        const bool same_release = target_text(*run.baseline) == target_text(*other.baseline);
        differences.insert("against " + (same_release ? install_text : target_text)(*run.baseline));
      }
      for (const auto& [key, value] : run.target.settings) {
        const auto theirs = other.target.settings.find(key);
        if (theirs == other.target.settings.end() || theirs->second != value) {
          differences.insert(key + "=" + value);
        }
      }
    }
    differences.erase("");
    const std::string list = joined({differences.begin(), differences.end()});
    names.push_back(target_text(run.target) + (list.empty() ? "" : " (" + list + ")"));
  }
  return names;
}

Cell runs_verdict(Runs runs) {
  int64_t known = 0;
  int64_t fresh = 0;
  int64_t failed = 0;
  bool inconclusive = false;
  for (const RunRecord& run : runs) {
    for (const Finding& finding : run.findings) ++(is_known(finding) ? known : fresh);
    failed += run.counts.failed;
    inconclusive = inconclusive || !run.inconclusive.empty();
  }
  const std::string and_known = known > 0 ? fmt::format(", {} known", count_text(known)) : "";
  if (fresh > 0)
    return {counted(fresh, known > 0 ? "new finding" : "finding") + and_known, Tone::Bad};
  if (failed > 0) return {counted(failed, "case") + " failed", Tone::Bad};
  if (inconclusive) return {"inconclusive", Tone::Warning};
  return {(known > 0 ? "no new findings" : "no findings") + and_known, Tone::Good};
}

void show_totals(Page& page, Runs runs) {
  Counts counts;
  for (const RunRecord& run : runs) counts += run.counts;
  page.totals({total("passed", counts.passed, Tone::Good),
               total("failed", counts.failed, Tone::Bad),
               total("expected", counts.expected, Tone::Warning), total("skipped", counts.skipped),
               total("executed", counts.executed)});
}

void show_setup(Page& page, Runs runs) {
  for (const RunRecord& run : runs) {
    page.facts({{"target", install_text(run.target)},
                {"baseline", run.baseline ? install_text(*run.baseline) : ""},
                {run.command, effort_text(run)}});
    if (!run.inconclusive.empty())
      page.paragraph({"Inconclusive: " + run.inconclusive, Tone::Warning});
    for (const std::string& note : run.notes) page.paragraph({"Note: " + note, Tone::Warning});
  }
}

void show_finding(Page& page, const Finding& finding, const std::string& run_name, bool open) {
  std::vector<std::string> aside = finding.labels;
  if (!run_name.empty()) aside.push_back(run_name);
  aside.push_back(subject_of(finding));
  aside.push_back(counted(finding.count, "case"));
  page.fold({title_of(finding), badge_of(finding), joined(aside, " · "), open}, [&] {
    if (finding.evidence) {
      show_excerpt(page, excerpt_of(*finding.evidence));
    } else if (finding.excerpt) {
      show_excerpt(page, *finding.excerpt);
    }
    page.code("The target said", finding.detail);
    page.code("Case", case_to_yaml(finding.shrunk));
    page.code("Replay", finding.replay_command);
    page.code("Replay without shardcheck", finding.script_command);
    if (is_known(finding)) page.paragraph({"Known: " + finding.expected_because, Tone::Warning});
    if (!page.is_html()) return;
    page.fold({"Signature and features"}, [&] {
      page.facts({{"signature", finding.signature},
                  {"features", joined(finding.features)},
                  {"file", finding.case_file}});
    });
  });
}

void show_findings(Page& page, Runs runs) {
  const std::vector<Listed> listed = listed_findings(runs);
  if (listed.empty()) return;
  page.section("Findings");
  if (!page.is_html()) page.table(findings_table(listed));
  if (page.medium() == Medium::Terminal) return;
  if (listed.size() > kFindingsWithoutFilter) page.filter();
  for (size_t i = 0; i < listed.size(); ++i) {
    const bool leads = i < kOpenFindings && !is_known(*listed[i].finding);
    const bool open = leads && (i == 0 || listed.size() <= kFindingsWithoutFilter);
    if (page.is_html() || leads) show_finding(page, *listed[i].finding, listed[i].run_name, open);
  }
  if (page.is_html()) show_cases_not_passed(page, runs);
}

JUnitSuite junit_suite(const RunRecord& run, const std::string& run_name) {
  JUnitSuite suite{run.command + " on " + run_name, run.seconds,
                   run.cases.empty() ? tests_of_findings(run) : tests_of_cases(run)};
  if (!run.inconclusive.empty()) {
    suite.cases.push_back({"the run proves something", JUnitCase::Error, run.inconclusive});
  }
  return suite;
}

}  // namespace shardcheck::report
