#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/campaign/expectations.h"
#include "suites/campaign/triage.h"

namespace shardcheck::campaign {

// The causes seen so far, one finding each, and the ones that the user expects. Not thread-safe.
class FindingBook {
 public:
  // Where a failure was counted.
  struct Filing {
    std::string signature;
    std::string expected_because;  // empty if it fails the run
  };

  explicit FindingBook(std::vector<KnownFault> expected) : expected_(std::move(expected)) {}

  const std::vector<KnownFault>& expected() const { return expected_; }
  // A fault that is fixed must not excuse its own return.
  void drop_expectation(size_t index);

  bool knows(const Trial& failed) const;
  // Counts the failure under a cause that explains it, if there is one.
  std::optional<Filing> file(const Case& c, const Trial& failed);
  std::optional<Filing> file(const Diagnosis& found);
  // For a failure that there is no time to shrink: counts it under an unexpected finding with the
  // same symptom and one of its ops, which fails the run just as well.
  std::optional<Filing> file_by_op(const Trial& failed);
  // The cause of a new diagnosis, widened to take in the unexpected findings that are like it.
  Cause widened(const Diagnosis& found) const;
  // Adds a new cause. Gives the narrower findings that it absorbs.
  std::vector<Finding> add(const Diagnosis& found, Finding finding);

  // The signature that now stands for one that `file` or `add` gave.
  std::string current_signature(std::string signature) const;

  // Unexpected ones first, and then the most frequent.
  std::vector<Finding> findings() const;
  int unexpected_count() const;
  // The unexpected findings, as entries for an expectation file.
  std::vector<KnownFault> new_entries() const;

 private:
  struct Entry {
    Cause cause;
    Finding finding;
    // Otherwise its features are those of any case that it struck, and explain no other failure.
    bool shows_alone = true;
  };

  const KnownFault* expectation_for(const Trial& failed) const;

  std::vector<KnownFault> expected_;
  std::vector<Entry> entries_;
  ByName<std::string> absorbed_by_;
};

}  // namespace shardcheck::campaign
