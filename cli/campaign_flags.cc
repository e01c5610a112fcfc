#include "cli/campaign_flags.h"

#include "suites/campaign/interrupt.h"
#include "suites/output.h"

namespace shardcheck {

void declare_campaign(Flags& flags, CampaignOptions& options) {
  flags.add_target(options.target, &options.baseline);
  flags.add("--expectations", options.expectations,
            "A file of known faults, which do not fail the run");
  flags.add("--update-expectations", options.update_expectations,
            "Rewrite that file: add new findings, drop entries that now pass");
  flags.add("--strict-spec", options.judge.strict_spec,
            "Also fail on a release's documented departures from the spec");
  flags.add("--types-only", options.judge.types_only,
            "Check types and refusals; compile and run nothing");
  flags.add_at_least("--max-waste", options.judge.max_waste, 1.0,
                     "Fail a reshard that moves or holds this many times the least bytes");
  flags.add_duration("--shrink-time", options.shrink_seconds, "Time for shrinking one finding");
  flags.add_at_least("--jobs", options.jobs, 1, "Cases judged at once; one a core by default");
  flags.add("--out", options.out, "The folder for reports and findings; a new one by default");
}

void start_campaign(std::string_view command, CampaignOptions& options) {
  options.out = make_out_dir(options.out, command);
  options.quiet = false;
  campaign::wind_up_on_interrupt();
}

}  // namespace shardcheck
