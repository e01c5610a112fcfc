#pragma once

#include <string>
#include <string_view>

#include "reports/run_record.h"
#include "spec/document.h"

// Reading back what reports wrote. Everything throws InputError with the file, line and cause.
namespace shardcheck::report {

// A text of exactly one document.
Node only_document(std::string_view text, const std::string& path);
std::string text_or_empty(const Node& node, std::string_view field);
// The entries of a list or a map that may be absent.
const std::vector<Node>& list_or_empty(const Node& node, std::string_view field);
const std::vector<Node>& map_or_empty(const Node& node, std::string_view field);

// A time or a number of bytes: finite, and not negative.
double read_figure(const Node& node);
Counts read_counts(const Node& node);
RunRecord read_results(const Node& root);
RunRecord read_results(const std::string& path);
// Whether `report` wrote these results, from those of other runs.
bool are_merged_results(const Node& root);

}  // namespace shardcheck::report
