#pragma once

#include <string_view>

#include "cli/command.h"
#include "suites/campaign/options.h"

namespace shardcheck {

// The flags that `run`, `fuzz` and `shrink` share.
void declare_campaign(Flags& flags, CampaignOptions& options);

// Readies parsed options for a run at the command line: an output folder, a status line, Ctrl-C.
void start_campaign(std::string_view command, CampaignOptions& options);

}  // namespace shardcheck
