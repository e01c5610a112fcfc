#include <fmt/core.h>

#include "reports/explain/explanation.h"
#include "reports/explain/grids.h"
#include "reports/page/page.h"
#include "reports/page/text.h"

namespace shardcheck {
namespace report {
namespace {

constexpr size_t kMostRows = 100;
constexpr size_t kMostDevices = 8;

Table types_table(const Explanation& explanation) {
  Table table{.columns = {{"value"}, {"type"}, {"from"}, {""}}, .brief_rows = kMostRows};
  for (const Explanation::Value& value : explanation.values) {
    table.rows.push_back({{value.name}, {value.type}, {value.source}, {value.remark, Tone::Quiet}});
  }
  return table;
}

Table holders_table(const HolderGrid& grid) {
  Table table{{{""}}};
  for (const std::string& label : grid.columns) table.columns.push_back({label});
  for (size_t row = 0; row < grid.rows.size(); ++row) {
    table.rows.push_back({{grid.rows[row], Tone::Quiet}});
    for (const HolderGrid::Block& block : grid.blocks[row])
      table.rows.back().push_back({block.holders});
  }
  return table;
}

Table links_table(const TrafficGrid& grid) {
  Table table{{{"from \\ to"}}};
  for (size_t from = 0; from < grid.labels.size(); ++from) {
    table.columns.push_back({grid.labels[from], Column::Number});
    table.rows.push_back({{grid.labels[from], Tone::Quiet}});
    for (const int64_t bytes : grid.bytes[from]) {
      table.rows.back().push_back(bytes > 0 ? Cell{bytes_text(bytes)} : Cell{"·", Tone::Quiet});
    }
  }
  return table;
}

void show_holders(Page& page, const Explanation& explanation) {
  bool has_section = false;
  for (const Explanation::Value& value : explanation.values) {
    if (value.shards.empty()) continue;
    if (!std::exchange(has_section, true)) page.section("Which devices hold what");
    page.fold({.title = value.name, .aside = value.type},
              [&] { page.table(holders_table(holder_grid(value))); });
  }
}

void show_traffic(Page& page, const Explanation& explanation) {
  page.section("Traffic");
  Table steps{.columns = {{"for"}, {"collective"}, {"received", Column::Number}},
              .brief_rows = kMostRows};
  for (const Traffic::Step& step : explanation.traffic->steps) {
    steps.rows.push_back({{step.op}, {step.collective}, {bytes_text(step.received_bytes)}});
  }
  page.table(steps);
  page.paragraph({traffic_text(explanation)});
  if (explanation.traffic->links.empty()) return;
  page.section("Between devices");
  page.table(links_table(traffic_grid(explanation.traffic->links, kMostDevices)));
}

void show_explanation(Page& page, const Explanation& explanation) {
  page.section(explanation.name);
  std::vector<Fact> facts = {{"note", explanation.note}};
  for (const std::string& mesh : explanation.meshes) facts.push_back({"mesh", mesh});
  facts.push_back({"rules", joined(explanation.rules)});
  for (const std::vector<std::string>& group : explanation.groups)
    facts.push_back({"one call", first_few(group, 8)});
  for (const std::string& remark : explanation.remarks) facts.push_back({"note", remark});
  page.facts(facts);
  page.section("Types");
  page.table(types_table(explanation));
  show_holders(page, explanation);
  if (explanation.traffic) show_traffic(page, explanation);
  if (explanation.refusal) {
    page.section("Refused by rule " + explanation.refusal->rule);
    page.paragraph({explanation.refusal->message, Tone::Bad});
  }
}

}  // namespace
}  // namespace report

std::string explanation_for_terminal(const Explanation& explanation, bool colour) {
  return report::for_terminal(
      [&](report::Page& page) { report::show_explanation(page, explanation); }, colour);
}

}  // namespace shardcheck
