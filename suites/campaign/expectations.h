#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/campaign/cause.h"

namespace shardcheck::campaign {

// One entry of an expectation file.
struct KnownFault {
  Cause cause;
  std::string note;
  std::optional<Case> example;  // replayed, to notice when the fault is fixed
  std::string origin;           // "file:line"
};

std::vector<KnownFault> read_expectations(const std::string& path);
std::string expectations_text(const std::string& target, const std::vector<KnownFault>& faults);

// One entry, to paste at the end of a file.
std::string entry_text(const KnownFault& fault);

}  // namespace shardcheck::campaign
