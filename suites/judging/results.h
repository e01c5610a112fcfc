#pragma once

#include <optional>
#include <string>

#include "suites/judge.h"

namespace shardcheck::judging {

const AnsweredValue* find_value(const Answer& answer, const std::string& name);
Fault missing_result(const std::string& name);

std::optional<Fault> check_layout_case(const Case& c, const Answer& answer, bool follows_spec);

// The results of a program, export_call or tree_reshard case. Without `follows_spec`, their
// shardings are the target's own affair; without `has_run`, only their types are checked.
std::optional<Fault> check_results(const Case& c, const Typing& typing, const Answer& answer,
                                   bool follows_spec, bool has_run);

// Which leaves of a tree went in one call.
std::optional<Fault> check_groups(Groups expected, Groups got);

}  // namespace shardcheck::judging
