#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "spec/case.h"
#include "spec/document.h"

namespace shardcheck {

inline constexpr int kCaseFormat = 1;

// Readers throw InputError with the file, line and cause. A case that they return is well formed:
// valid once its shardings are erased.
std::vector<Case> read_case_file(const std::string& path);
// `path` picks the syntax, and names the text in messages and unnamed cases.
std::vector<Case> parse_cases(std::string_view text, const std::string& path = "case.yaml");
Case read_case(const Node& node);
Case case_from_json(const nlohmann::ordered_json& json);

nlohmann::ordered_json case_to_json(const Case& c);
std::string case_to_yaml(const Case& c);

// Flat values, as in a case's `values`.
nlohmann::ordered_json values_to_json(const Array& array);
Array read_values(const Node& node, const Shaped& shaped);

}  // namespace shardcheck
