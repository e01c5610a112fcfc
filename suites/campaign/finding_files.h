#pragma once

#include <string>

#include "suites/campaign/triage.h"

namespace shardcheck::campaign {

// Holds a failing case under `out` while it is confirmed and shrunk, so that a kill does not lose
// it. The file also outlasts an error. If it cannot be written, the error holds the case.
class UnconfirmedFile {
 public:
  UnconfirmedFile(const Case& c, const std::string& out);
  ~UnconfirmedFile();

 private:
  std::string path_;
};

// Makes the record of a diagnosis, and writes its case and stand-alone script under options.out.
Finding publish_finding(const Diagnosis& found, Target& target, const CampaignOptions& options);

// Takes back the files of a finding that a more general one has absorbed.
void withdraw_finding(const Finding& finding, const CampaignOptions& options);

void add_to_corpus(const Diagnosis& found, const std::string& corpus);

}  // namespace shardcheck::campaign
