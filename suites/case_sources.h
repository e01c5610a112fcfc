#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "spec/case.h"

namespace shardcheck {

// The cases of files, of folders at any depth, and of parts of the built-in suite such as "layout"
// or "recorded". With no source, the whole built-in suite. Throws InputError.
std::vector<Case> load_cases(const std::vector<std::string>& sources,
                             std::string_view suite = "conformance");

// The case files at any depth of a folder, sorted.
std::vector<std::string> case_files_in(const std::string& folder);

// Throws InputError if the case's arrays, over all its devices, are past the limit on memory,
// and CannotRun if they are past this machine's.
void check_memory(const Case& c);

// Draws the values that a case from a file lacks, from the seed and the case's name.
void complete_values(Case& c, uint64_t seed);

}  // namespace shardcheck
