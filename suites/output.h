#pragma once

#include <string>
#include <string_view>

#include "reports/run_record.h"

namespace shardcheck {

// Makes the folder that --out names, or else a new one such as shardcheck-out/fuzz-20270102-131500.
std::string make_out_dir(const std::string& requested, std::string_view command);

// Writes the reports, prints the summary, and gives the exit status.
int conclude(const RunRecord& run, const std::string& out);

}  // namespace shardcheck
