#include "suites/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/collectives.h"
#include "suites/judging/even_export.h"
#include "suites/judging/message_key.h"
#include "suites/judging/partitioning.h"
#include "suites/judging/results.h"
#include "suites/judging/waste.h"

namespace shardcheck {
namespace {

using namespace judging;

Judgement failed(Fault fault) { return {.verdict = Verdict::Failed, .fault = std::move(fault)}; }

Judgement failed_with_message(FaultClass fault, const Answer& answer) {
  return failed({.fault = fault,
                 .description = answer.message.empty() ? "the target gave no message"
                                                       : first_line(answer.message),
                 .detail = answer.message,
                 .key = fault == FaultClass::Hang ? "" : message_key(answer.message)});
}

// A case's own `expect` outranks the spec: that is how recorded answers test the rules.
bool must_be_refused(const Case& c, const Typing& typing) {
  const Expectation& expect = c.expect;
  const bool expects_an_answer = !expect.types.empty() || !expect.values.empty() || expect.shards ||
                                 expect.arguments || expect.results || expect.groups;
  return expect.rejected || (typing.refusal && !expects_an_answer);
}

Judgement judge_refusal(const Case& c, const Typing& typing, const Answer& answer,
                        const TargetInfo& target) {
  if (!must_be_refused(c, typing)) {
    if (target.follows_typing_rules) return failed_with_message(FaultClass::WronglyRefused, answer);
    return {.verdict = Verdict::Skipped, .reason = "refused under the target's own rules"};
  }
  if (c.expect.rule.empty() || answer.rule.empty() || answer.rule == c.expect.rule) return {};
  return failed({.fault = FaultClass::WronglyRefused,
                 .description = fmt::format("refused under {}, not {}", answer.rule, c.expect.rule),
                 .detail = answer.message,
                 .key = "wrong rule"});
}

Fault wrongly_accepted(const Typing& typing) {
  Fault fault{.fault = FaultClass::WronglyAccepted,
              .description = "accepted, though `expect` says rejected"};
  if (typing.refusal) {
    fault.description =
        fmt::format("accepted against {}: {}", typing.refusal->rule, typing.refusal->message);
    fault.key = typing.refusal->rule;
  }
  return fault;
}

bool has_run(const Case& c, const Answer& answer, const JudgeOptions& options) {
  if (options.types_only || c.kind() == CaseKind::Layout) return false;
  // Running an even export is optional: Shardy's pass only rewrites the shardings.
  if (c.kind() == CaseKind::EvenExport) return !c.values.empty() && !answer.values.empty();
  return true;
}

std::optional<Fault> check_answer(const Case& c, const Typing& typing, const Answer& answer,
                                  bool follows_spec, bool executed) {
  if (c.kind() == CaseKind::Layout) return check_layout_case(c, answer, follows_spec);
  if (c.kind() == CaseKind::EvenExport) {
    // The oracle's search needs valid shardings.
    if (typing.refusal) return std::nullopt;
    if (auto fault = check_even_shardings(c, answer)) return fault;
    return executed ? check_even_boundaries(c, answer) : std::nullopt;
  }
  if (auto fault = check_results(c, typing, answer, follows_spec, executed)) return fault;
  if (c.kind() != CaseKind::TreeReshard || !follows_spec || !executed) return std::nullopt;
  return check_groups(c.expect.groups.value_or(typing.groups), answer.groups.value_or(Groups()));
}

Judgement judge_acceptance(const Case& c, const Typing& typing, const Answer& answer,
                           const TargetInfo& target, const JudgeOptions& options) {
  Judgement judgement;
  if (must_be_refused(c, typing) && target.follows_typing_rules) {
    const auto departure =
        typing.refusal ? target.departures.find(typing.refusal->rule) : target.departures.end();
    if (departure == target.departures.end() || options.strict_spec)
      return failed(wrongly_accepted(typing));
    judgement.verdict = Verdict::Expected;
    judgement.reason = fmt::format("departs from {}: {}", departure->first, departure->second);
  }
  judgement.executed = has_run(c, answer, options);
  judgement.fault = check_answer(c, typing, answer, target.follows_typing_rules && !typing.refusal,
                                 judgement.executed);

  if (answer.traffic && !typing.refusal) {
    judgement.received_bytes = answer.traffic->received_bytes;
    const std::optional<LeastCost> least = least_cost(c, typing);
    if (least) judgement.least_bytes = least->received_bytes;
    if (least && options.max_waste > 0 && !judgement.fault)
      judgement.fault = check_waste(*answer.traffic, *least, options.max_waste);
  }
  if (judgement.fault) judgement.verdict = Verdict::Failed;
  return judgement;
}

// A partitioner is given the program already typed, so types are not its affair.
Judgement judge_partitioning(const Case& c, const Typing& typing, const Partitioning& partitioning,
                             const TargetInfo& target, const JudgeOptions& options) {
  if (typing.refusal || c.expect.rejected)
    return {.verdict = Verdict::Skipped, .reason = "the typing rules refuse it"};
  if (auto fault = check_partitioning(c, partitioning)) return failed(std::move(*fault));
  const bool has_values = c.values.size() == c.as<ProgramCase>().inputs.size();
  if (!partitioning.collectives || options.types_only || !has_values) return {};
  Answer delivered = run_collectives(c, *partitioning.collectives);
  if (delivered.outcome == Outcome::Skipped) return {};
  if (delivered.outcome != Outcome::Accepted)
    return failed_with_message(FaultClass::WrongLayout, delivered);
  for (AnsweredValue& value : delivered.values) value.type = typing.types.at(value.name);
  return judge_acceptance(c, typing, delivered, target, options);
}

}  // namespace

Judgement judge(const Case& c, const Typing& typing, const Answer& answer, const TargetInfo& target,
                const JudgeOptions& options) {
  switch (answer.outcome) {
    case Outcome::Accepted:
      if (answer.partitioning && c.kind() == CaseKind::Program)
        return judge_partitioning(c, typing, *answer.partitioning, target, options);
      return judge_acceptance(c, typing, answer, target, options);
    case Outcome::Refused:
      return judge_refusal(c, typing, answer, target);
    case Outcome::Skipped:
      return {.verdict = Verdict::Skipped, .reason = answer.message};
    case Outcome::Crashed:
      return failed_with_message(FaultClass::Crash, answer);
    case Outcome::Hung:
      return failed_with_message(FaultClass::Hang, answer);
    default:
      // A case that must be refused has been, if rudely.
      if (must_be_refused(c, typing) && target.name != "engine" && !options.strict_spec) {
        return {.verdict = Verdict::Expected, .reason = "refused, but with an internal error"};
      }
      return failed_with_message(FaultClass::InternalError, answer);
  }
}

}  // namespace shardcheck
