#pragma once

#include <string>

// The JSON files that reports write. They share a source file because the library is slow to build.
namespace shardcheck {
struct Comparison;
struct RunRecord;
}  // namespace shardcheck

namespace shardcheck::report {

struct Night;

inline constexpr int kResultsFormat = 1;

std::string json_text(const RunRecord& run, bool is_merged = false);
std::string json_text(const Comparison& comparison);
std::string json_text(const Night& night);

}  // namespace shardcheck::report
