#include "targets/engine/local_target.h"

#include <exception>
#include <new>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/engine.h"
#include "spec/errors.h"
#include "spec/files.h"
#include "targets/engine/time_case.h"

namespace shardcheck {
namespace {

class LocalTarget : public Target {
 public:
  explicit LocalTarget(int threads) : backend_(make_cpu_backend(threads)) {
    info_.name = "engine";
    info_.version = SHARDCHECK_VERSION;
    info_.path = program_dir();
    info_.settings["backend"] = "cpu";
    info_.kinds.assign(all_case_kinds().begin(), all_case_kinds().end());
  }

  const TargetInfo& info() override { return info_; }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::vector<Answer> answers;
    answers.reserve(cases.size());
    for (const Case& c : cases) answers.push_back(answer_one(c, options));
    return answers;
  }

  std::optional<Timing> time(const Case& c, int64_t iterations) override {
    return time_case(*backend_, c, iterations);
  }

 private:
  Answer answer_one(const Case& c, const AskOptions& options) {
    try {
      if (options.types_only) return answer_types(c);
      return run_case(*backend_, c, options.traffic);
    } catch (const CannotRun&) {
      throw;
    } catch (const std::bad_alloc&) {
      cannot_run("the engine ran out of memory on case '{}'", c.name);
    } catch (const std::exception& error) {
      return {.outcome = Outcome::InternalError, .message = error.what()};
    }
  }

  std::unique_ptr<Backend> backend_;
  TargetInfo info_;
};

}  // namespace

std::unique_ptr<Target> make_local_target(int threads) {
  return std::make_unique<LocalTarget>(threads);
}

}  // namespace shardcheck
