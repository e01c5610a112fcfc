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
  size_t index = 0;             // among the entries of its file
  int line = 0;
};

class ExpectationFile {
 public:
  ExpectationFile() = default;
  // With `may_be_new`, a missing file is an empty one.
  ExpectationFile(std::string path, bool may_be_new);

  const std::vector<KnownFault>& entries() const { return entries_; }

  // Leaves in the file those of its entries that are `kept`, and then the `added` ones. A file that
  // ends with `faults` in block style keeps its comments and its wording; any other is written
  // anew.
  void update(const std::string& target, const std::vector<KnownFault>& kept,
              const std::vector<KnownFault>& added) const;

 private:
  std::string edited(const std::string& target_line, const std::vector<KnownFault>& kept,
                     const std::vector<KnownFault>& added) const;

  std::string path_;
  std::string text_;
  std::vector<KnownFault> entries_;
};

// One entry, to paste at the end of a file.
std::string entry_text(const KnownFault& fault, size_t indent = 2);

}  // namespace shardcheck::campaign
