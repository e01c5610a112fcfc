#include "cli/command.h"
#include "suites/doctor.h"
#include "targets/engine_target.h"

namespace shardcheck {
namespace {

class Doctor final : public Command {
 public:
  void declare(Flags& flags) override { flags.add_target(options_); }

  int run() override {
    if (const std::optional<int> status = serve_if_rank(options_)) return *status;
    if (options_.target.empty() && options_.backend == "cpu") {
      survey_targets(options_);
      return 0;
    }
    if (options_.target.empty()) options_.target = "engine";
    return examine_target(options_);
  }

 private:
  TargetOptions options_{.target = ""};
};

const AddCommand<Doctor> kDoctor("doctor", "Show what works here, or check one target");

}  // namespace
}  // namespace shardcheck
