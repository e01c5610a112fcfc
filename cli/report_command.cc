#include <fmt/core.h>

#include "cli/command.h"
#include "cli/min_effect_flag.h"
#include "reports/collection_report.h"
#include "suites/campaign/console.h"
#include "suites/output.h"

namespace shardcheck {
namespace {

class Report final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.require("sources", options_.sources,
                  "Folders or files of runs, of benchmarks or of a history");
    flags.add("--add-to-history", options_.history,
              "A history folder, to add these results to as one night");
    flags.add("--commit", options_.commit,
              "That night's commit; by default, the one in bench.json");
    flags.add("--date", options_.date,
              "That night's date in UTC, such as 2027-01-31; by default, now");
    min_effect_.declare(flags);
    flags.add("--out", options_.out, "The folder for the report; a new one by default");
  }

  int run() override {
    const double min_effect = min_effect_.fraction();
    const Collection collection = collect(options_);
    const std::string out = make_out_dir(options_.out, "report");
    const CollectionReport report =
        write_collection_reports(collection, min_effect, out, campaign::use_colour());
    fmt::print("{}Reports are in {}\n", report.for_terminal, out);
    return report.exit_status;
  }

 private:
  CollectOptions options_;
  MinEffectFlag min_effect_;
};

const AddCommand<Report> kReport("report", "Merge runs, benchmarks or a history into one report");

}  // namespace
}  // namespace shardcheck
