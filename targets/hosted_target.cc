#include "targets/hosted_target.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "spec/case_file.h"
#include "spec/files.h"
#include "targets/process_target.h"
#include "targets/wire_field.h"

namespace shardcheck {
namespace {

using wire::Field;
using wire::Json;

// Frames move to descriptors 3 and 4, so that the host may print what it likes.
constexpr int kRequests = 3;
constexpr int kReplies = 4;
constexpr const char* kLaunch = R"(SHARDCHECK_HOST=1 exec "$@" 3<&0 4>&1 </dev/null >&2)";
constexpr int64_t kMaxReplyBytes = int64_t{1} << 34;

class GuardedTarget final : public Target {
 public:
  explicit GuardedTarget(std::unique_ptr<Target> inner) : inner_(std::move(inner)) {}

  const TargetInfo& info() override { return inner_->info(); }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::vector<Answer> answers;
    for (const Case& c : cases) answers.push_back(answer_one(c, options));
    return answers;
  }

  void restart() override { inner_->restart(); }

  std::optional<Reproducer> reproducer(const Case& c, const TrafficLimits& limits) override {
    return inner_->reproducer(c, limits);
  }

 private:
  Answer answer_one(const Case& c, const AskOptions& options) {
    const std::string reason = unsupported(c, info());
    if (!reason.empty()) return {.outcome = Outcome::Skipped, .message = reason};
    try {
      std::vector<Answer> answers = inner_->answer({&c, 1}, options);
      if (answers.size() == 1) return std::move(answers[0]);
      return {.outcome = Outcome::InternalError,
              .message = fmt::format("gave {} answers to one case", answers.size())};
    } catch (const std::exception& error) {
      return {.outcome = Outcome::InternalError, .message = error.what()};
    } catch (...) {
      return {.outcome = Outcome::InternalError, .message = "threw what is no std::exception"};
    }
  }

  std::unique_ptr<Target> inner_;
};

// Speaks the handshake of docs/targets.md, but sends cases as case files hold them, with their
// values as bytes.
class HostedTarget final : public Target {
 public:
  HostedTarget(AdapterCommand command, const TargetOptions& options)
      : link_(std::move(command), options),
        info_(link_.info()),
        timeout_seconds_(options.timeout_seconds) {
    // Nobody told the host where to run.
    info_.settings.erase("platform");
  }

  const TargetInfo& info() override { return info_; }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    std::vector<Answer> answers;
    for (const Case& c : cases) answers.push_back(answer_one(c, options));
    return answers;
  }

  void restart() override { link_.restart(); }

  std::optional<Reproducer> reproducer(const Case& c, const TrafficLimits& limits) override {
    Json request = {{"request", "reproducer"}};
    if (limits.received_bytes) request["received_bytes"] = *limits.received_bytes;
    if (limits.buffer_bytes) request["buffer_bytes"] = *limits.buffer_bytes;
    try {
      const Json reply = ask(std::move(request), c);
      if (reply.empty()) return std::nullopt;
      return Reproducer{reply.at("extension"), reply.at("text"), reply.at("command")};
    } catch (const AdapterLost&) {
      return std::nullopt;
    }
  }

 private:
  Json ask(Json request, Case c) {
    request["values"] = wire::arrays_to_json(std::exchange(c.values, {}));
    request["case"] = case_to_json(c);
    link_.send(request, /*devices=*/0);
    return link_.receive(timeout_seconds_, kMaxReplyBytes);
  }

  Answer answer_one(const Case& c, const AskOptions& options) {
    const std::string reason = unsupported(c, info_);
    if (!reason.empty()) return {.outcome = Outcome::Skipped, .message = reason};
    try {
      return wire::answer_from_json(ask(
          {{"request", "answer"}, {"types_only", options.types_only}, {"traffic", options.traffic}},
          c));
    } catch (const AdapterLost& lost) {
      return {.outcome = lost.outcome, .message = lost.what()};
    } catch (const InputError& error) {
      return {.outcome = Outcome::InternalError,
              .message = fmt::format("the answer is malformed: {}", error.what())};
    }
  }

  AdapterLink link_;
  TargetInfo info_;
  double timeout_seconds_;
};

Json handshake(const TargetInfo& info) {
  Json reply = Json::object();
  reply["protocol"] = kProtocolVersion;
  reply["name"] = info.name;
  reply["version"] = info.version;
  reply["path"] = info.path.empty() ? program_dir() : info.path;
  reply["settings"] = info.settings;
  reply["notes"] = info.notes;
  Json& kinds = reply["kinds"] = Json::array();
  for (const CaseKind kind : info.kinds) kinds.push_back(to_text(kind));
  reply["ops"] = info.ops;
  reply["max_devices"] = info.max_devices;
  reply["explicit_axes"] = info.explicit_axes;
  reply["auto_axes"] = info.auto_axes;
  reply["uneven_shards"] = info.uneven_shards;
  reply["runs_programs"] = info.runs_programs;
  reply["simulates_batches"] = info.simulates_batches;
  reply["follows_typing_rules"] = info.follows_typing_rules;
  reply["departures"] = info.departures;
  return reply;
}

Json reply_to(const Json& json, Target& target) {
  const Field request(json, "request");
  const std::string& name = request.at("request").text();
  if (name == "start") return handshake(target.info());
  Case c = case_from_json(json.at("case"));
  c.values = wire::arrays_from_json(json.at("values"));
  if (name == "answer") {
    const AskOptions options{.types_only = request.at("types_only").boolean(),
                             .traffic = request.at("traffic").boolean()};
    return wire::answer_to_json(target.answer({&c, 1}, options).at(0));
  }
  TrafficLimits limits;
  if (const auto bytes = request.find("received_bytes")) limits.received_bytes = bytes->count();
  if (const auto bytes = request.find("buffer_bytes")) limits.buffer_bytes = bytes->count();
  const std::optional<Reproducer> script = target.reproducer(c, limits);
  if (!script) return Json::object();
  return {{"extension", script->extension}, {"text", script->text}, {"command", script->command}};
}

}  // namespace

std::unique_ptr<Target> make_guarded_target(std::unique_ptr<Target> inner) {
  return std::make_unique<GuardedTarget>(std::move(inner));
}

std::unique_ptr<Target> make_hosted_target(const std::vector<std::string>& argv,
                                           const TargetOptions& options) {
  AdapterCommand command{.argv = {"/bin/sh", "-c", kLaunch, "sh"},
                         .remedy = "To debug it, set SHARDCHECK_IN_PROCESS=1."};
  command.argv.append_range(argv);
  return std::make_unique<HostedTarget>(std::move(command), options);
}

bool is_target_host() { return std::getenv("SHARDCHECK_HOST") != nullptr; }

void serve_target(Target& target) {
  std::FILE* requests = fdopen(kRequests, "r");
  std::FILE* replies = fdopen(kReplies, "w");
  SHARDCHECK_ASSERT(requests != nullptr && replies != nullptr);
  char* line = nullptr;
  size_t capacity = 0;
  while (getline(&line, &capacity, requests) > 0) {
    fmt::print(replies, "{}\n", wire::to_frame(reply_to(wire::from_frame(line), target)));
    std::fflush(replies);
  }
  // The program's exit handlers would report on tests that it has not run.
  std::_Exit(0);
}

}  // namespace shardcheck
