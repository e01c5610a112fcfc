#pragma once

#include <string>
#include <vector>

#include "spec/case.h"

namespace shardcheck::bench {

// The cases of files, folders and built-in suites whose names match `filter`, a POSIX extended
// regular expression. With no sources, those of all built-in suites; `with_planning` says whether
// these include the meshes of thousands of devices. Throws InputError unless there is a case, and
// all have different names and are accepted by the spec.
std::vector<Case> load_workloads(const std::vector<std::string>& sources, const std::string& filter,
                                 bool with_planning);

// Whether the benchmark's time is that of compiling the case, and not of running it.
inline bool times_planning(const Case& c) { return c.name.starts_with("planning/"); }

}  // namespace shardcheck::bench
