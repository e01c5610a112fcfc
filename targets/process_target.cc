#include "targets/process_target.h"

#include <algorithm>
#include <utility>

#include "targets/suspects.h"
#include "targets/wire_case.h"
#include "targets/wire_field.h"

namespace shardcheck {
namespace {

using wire::Field;
using wire::Json;
// Places in the span of cases that was asked.
using Batch = std::vector<size_t>;

// More than any honest line about these cases needs: every value whole on every device, in base64.
int64_t line_limit(const Case& c) {
  double bytes = 0;
  for (const Input& input : case_inputs(c)) bytes += 16.0 * element_count(input.type.shape);
  if (!case_program(c).empty()) {
    for (const auto& entry : case_shapes(c)) bytes += 16.0 * element_count(entry.second.shape);
  }
  return static_cast<int64_t>(std::min(0x1p24 + 2 * bytes * (wire::devices_needed(c) + 1), 0x1p34));
}

// One call of Target::answer. It goes on until every case has an answer, whatever the adapter does.
class Inquiry {
 public:
  Inquiry(AdapterLink& link, Suspects& suspects, std::span<const Case> cases,
          const AskOptions& options, double timeout_seconds)
      : link_(link),
        suspects_(suspects),
        cases_(cases),
        options_(options),
        timeout_seconds_(timeout_seconds),
        answers_(cases.size()) {}

  std::vector<Answer> run() {
    Batch batch;
    for (size_t i = 0; i < cases_.size(); ++i) {
      const std::string reason = unsupported(cases_[i], link_.info());
      if (!reason.empty()) answers_[i] = Answer{.outcome = Outcome::Skipped, .message = reason};
      batch.push_back(i);
    }
    settle(batch);
    std::vector<Answer> answers;
    for (std::optional<Answer>& answer : answers_) answers.push_back(std::move(*answer));
    return answers;
  }

 private:
  // The cases that the adapter is working on.
  struct Running {
    Batch batch;
    bool batched = false;
  };

  Batch unanswered(Batch batch) const {
    std::erase_if(batch, [&](size_t i) { return answers_[i].has_value(); });
    return batch;
  }

  // Whether the adapter was lost on the way.
  bool settle(Batch batch) {
    bool was_lost = false;
    for (batch = unanswered(batch); !batch.empty(); batch = unanswered(batch)) {
      Running running;
      try {
        ask(batch, running);
      } catch (const AdapterLost& lost) {
        was_lost = true;
        running.batch = unanswered(running.batch);
        if (running.batch.empty()) running = {{unanswered(batch).front()}, false};
        find_culprit(running, lost);
      } catch (const InputError& error) {
        link_.protocol_error(error.what());
      }
    }
    return was_lost;
  }

  // Cases after the culprit are left for the caller to ask together.
  void find_culprit(const Running& running, const AdapterLost& lost) {
    Answer answer{.outcome = lost.outcome, .message = lost.what(), .batched = running.batched};
    const size_t first = running.batch.front();
    if (running.batch.size() == 1) {
      suspects_.convict(cases_[first], answer.message);
    } else {
      for (const Batch& part : suspects_.split(cases_, running.batch, answer.message)) {
        if (settle(part)) return;
      }
      // A member that fails on some devices leaves the others waiting in a collective.
      const auto has_failed = [&](size_t i) {
        return answers_[i]->outcome == Outcome::InternalError;
      };
      if (lost.outcome == Outcome::Hung &&
          std::any_of(running.batch.begin(), running.batch.end(), has_failed))
        return;
      if (lost.outcome == Outcome::Hung && !std::exchange(is_patient_, true)) {
        for (const size_t i : running.batch) answers_[i].reset();
        return;
      }
      answer.batched = true;
      answer.message +=
          fmt::format("\nonly together with {} other cases; no part of them did it again",
                      running.batch.size() - 1);
    }
    answers_[first] = std::move(answer);
  }

  // A batch that is slow is split early. Only the whole time limit makes a hang.
  double seconds_to_wait(const Running& running) const {
    constexpr double kShareForBatch = 0.15;
    const bool is_hasty = !is_patient_ && unanswered(running.batch).size() > 1;
    return is_hasty ? kShareForBatch * timeout_seconds_ : timeout_seconds_;
  }

  void ask(const Batch& batch, Running& running) {
    Json request = Json::object();
    request["request"] = "answer";
    request["types_only"] = options_.types_only;
    request["may_batch"] = options_.may_batch;
    request["traffic"] = options_.traffic;
    Json& cases = request["cases"];
    int devices = 0;
    int64_t max_bytes = 0;
    for (const size_t i : batch) {
      cases.emplace_back(wire::case_for_adapter(cases_[i], !options_.types_only))["id"] = i;
      devices = std::max(devices, wire::devices_needed(cases_[i]));
      max_bytes = std::max(max_bytes, line_limit(cases_[i]));
    }
    link_.send(request, devices);

    const auto read_id = [&](const Field& field) {
      const auto id = static_cast<size_t>(field.count());
      if (std::count(batch.begin(), batch.end(), id) == 0 || answers_[id]) {
        bad_input("case {} was not asked, or is answered already", id);
      }
      return id;
    };
    size_t reports_left = kReportsPerCase * batch.size();
    for (size_t answers_left = batch.size(); answers_left > 0;) {
      const Json json = link_.receive(seconds_to_wait(running), max_bytes);
      const Field line(json, "line");
      if (const auto error = line.find("error")) bad_input("it failed: {}", error->text());
      if (const auto ids = line.find("running")) {
        if (reports_left-- == 0) bad_input("it floods us with 'running' lines");
        const auto batched = line.find("batched");
        running = {ids->list(read_id), batched && batched->boolean()};
        std::sort(running.batch.begin(), running.batch.end());
        running.batch.erase(std::unique(running.batch.begin(), running.batch.end()),
                            running.batch.end());
      } else {
        const size_t id = read_id(line.at("id"));
        answers_[id] = wire::answer_from_json(json);
        --answers_left;
      }
    }
  }

  static constexpr size_t kReportsPerCase = 16;

  AdapterLink& link_;
  Suspects& suspects_;
  std::span<const Case> cases_;
  AskOptions options_;
  double timeout_seconds_;
  bool is_patient_ = false;
  std::vector<std::optional<Answer>> answers_;
};

class ProcessTarget : public Target {
 public:
  ProcessTarget(AdapterCommand command, const TargetOptions& options)
      : link_(std::move(command), options), timeout_seconds_(options.timeout_seconds) {}

  const TargetInfo& info() override { return link_.info(); }

  std::vector<Answer> answer(std::span<const Case> cases, const AskOptions& options) override {
    return Inquiry(link_, suspects_, cases, options, timeout_seconds_).run();
  }

  void restart() override { link_.restart(); }

  std::optional<Timing> time(const Case& c, int64_t iterations) override {
    Json request = Json::object();
    request["iterations"] = iterations;
    return ask_about<Timing>("time", c, request, [](const Json& reply, const Field&) {
      return wire::timing_from_json(reply);
    });
  }

  std::optional<Reproducer> reproducer(const Case& c, const TrafficLimits& limits) override {
    Json request = Json::object();
    Json& expect = request["expect"] = wire::expectation_to_json(c.expect);
    if (limits.received_bytes) expect["max_received_bytes"] = *limits.received_bytes;
    if (limits.buffer_bytes) expect["max_buffer_bytes"] = *limits.buffer_bytes;
    return ask_about<Reproducer>("reproducer", c, request, [](const Json&, const Field& reply) {
      const Field extension = reply.at("extension");
      if (extension.text().contains('/')) extension.fail("holds a '/'");
      return Reproducer{extension.text(), reply.at("text").text(), reply.at("command").text()};
    });
  }

 private:
  // An optional request about one case. Nothing if the adapter declines, or does not survive it.
  template <class Result>
  std::optional<Result> ask_about(const char* name, const Case& c, Json& request,
                                  Result (*read)(const Json&, const Field&)) {
    if (!link_.takes(name) || !unsupported(c, info()).empty()) return std::nullopt;
    request["request"] = name;
    request["case"] = wire::case_for_adapter(c, true);
    try {
      link_.send(request, wire::devices_needed(c));
      const Json json = link_.receive(kSlowRequestFactor * timeout_seconds_, line_limit(c));
      const Field reply(json, name);
      if (const auto error = reply.find("error")) bad_input("it failed: {}", error->text());
      if (reply.find("skipped")) return std::nullopt;
      return read(json, reply);
    } catch (const AdapterLost&) {
      return std::nullopt;
    } catch (const InputError& error) {
      link_.protocol_error(error.what());
    }
  }

  // Timing runs a case many times.
  static constexpr double kSlowRequestFactor = 10;

  AdapterLink link_;
  Suspects suspects_;
  double timeout_seconds_;
};

}  // namespace

std::string unsupported(const Case& c, const TargetInfo& info) {
  if (std::count(info.kinds.begin(), info.kinds.end(), c.kind()) == 0) {
    return fmt::format("takes no {} cases", to_text(c.kind()));
  }
  std::string reason;
  for_each_op(case_program(c), [&](const Op& op) {
    if (!info.ops.empty() && std::count(info.ops.begin(), info.ops.end(), op.name) == 0) {
      reason = fmt::format("has no op {}", op.name);
    }
  });
  return reason;
}

std::unique_ptr<Target> make_process_target(AdapterCommand command, const TargetOptions& options) {
  return std::make_unique<ProcessTarget>(std::move(command), options);
}

}  // namespace shardcheck
