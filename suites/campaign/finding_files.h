#pragma once

#include <string>

#include "suites/campaign/triage.h"

namespace shardcheck::campaign {

// Makes the record of a diagnosis, and writes its case and stand-alone script under options.out.
Finding publish_finding(const Diagnosis& found, Target& target, const CampaignOptions& options);

// Takes back the files of a finding that a more general one has absorbed.
void withdraw_finding(const Finding& finding, const CampaignOptions& options);

void add_to_corpus(const Diagnosis& found, const std::string& corpus);

}  // namespace shardcheck::campaign
