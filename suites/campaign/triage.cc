#include "suites/campaign/triage.h"

#include "generators/generate.h"
#include "suites/campaign/unsharded.h"

namespace shardcheck::campaign {
namespace {

// One way of putting a case to the target.
struct Setting {
  std::span<const Case> cases;
  size_t index = 0;
  bool may_batch = false;

  Trial ask_afresh(Examiner& examiner) const {
    examiner.restart();
    return std::move(examiner.examine(cases, may_batch)[index]);
  }
};

// If both sides fail equally often, the chance that the first n failures are all the target's is
// 2^-n. Hangs get fewer rounds, because each costs the whole time limit.
bool is_worse_than_baseline(Examiner& examiner, const Setting& setting, FaultClass fault) {
  const int needed = fault == FaultClass::Hang ? 4 : 8;
  int failures = 0;
  for (int round = 0; failures < needed; ++round) {
    if (round >= 4 * (failures + 1)) return false;
    const Trial trial = setting.ask_afresh(examiner);
    const bool baseline_failed = trial.baseline.value_or(Verdict::Passed) == Verdict::Failed;
    if (baseline_failed) return false;
    if (trial.failed()) ++failures;
  }
  return true;
}

// The pattern of wrong values changes as the ops after the faulty one go.
bool is_same_symptom(const Fault& a, const Fault& b) {
  return a.fault == b.fault && (a.key == b.key || a.fault == FaultClass::WrongValue);
}

// Takes the first step at or after `position` that keeps the symptom, and moves `position` to it.
bool take_step(Examiner& examiner, Diagnosis& found, size_t& position, bool may_batch,
               const TriageOptions& options) {
  const Case current = found.shrunk;
  size_t offered = 0;
  bool shrank = false;
  offer_smaller(current, [&](const Case& smaller) {
    if (offered++ < position) return false;
    Trial trial = examiner.examine(smaller, may_batch);
    shrank = trial.failed() && is_same_symptom(trial.fault(), found.trial.fault());
    if (shrank) {
      found.shrunk = smaller;
      found.shrunk.name = current.name;
      found.trial = std::move(trial);
      position = offered - 1;
    }
    return shrank || options.is_time_up();
  });
  return shrank;
}

// Steps that failed mostly fail again, so each pass goes on from the last success, and only the
// final one tries them all.
Diagnosis shrunk(Examiner& examiner, Diagnosis found, bool may_batch,
                 const TriageOptions& options) {
  size_t position = 0;
  while (!options.is_known(found.trial) && !options.is_time_up()) {
    if (take_step(examiner, found, position, may_batch, options)) continue;
    if (position == 0) break;
    position = 0;
  }
  found.is_minimal = !options.is_time_up();
  return found;
}

// Shrinks in one process, at first with our flags, which compile faster. The result stands only if
// it also fails in a fresh process, in the setting of the original.
void shrink_and_confirm(Examiner& examiner, Diagnosis& found, bool needs_flags,
                        const TriageOptions& options) {
  for (const bool with_flags : {true, false}) {
    if (options.is_time_up()) return;
    if (with_flags != needs_flags &&
        (needs_flags || !examiner.examine(found.shrunk, true).failed()))
      continue;
    Diagnosis smaller = shrunk(examiner, found, with_flags, options);
    if (!options.is_known(smaller.trial)) {
      Trial again = Setting{{&smaller.shrunk, 1}, 0, needs_flags}.ask_afresh(examiner);
      if (!again.failed()) continue;
      smaller.trial = std::move(again);
    }
    found = std::move(smaller);
    return;
  }
}

bool fails_unsharded(Examiner& examiner, const Diagnosis& found) {
  const std::optional<Case> plain = without_sharding(found.shrunk);
  // Asking after a hang would cost the whole time limit again.
  if (!plain || found.trial.fault().fault == FaultClass::Hang) return false;
  const Trial trial = examiner.examine(*plain);
  return trial.judgement.fault && trial.fault().fault == found.trial.fault().fault;
}

// Finds the simplest setting in which the failure shows again, and labels the diagnosis by it.
Setting reproduce(Examiner& examiner, const Setting& original, Diagnosis& found) {
  const auto shows_in = [&](const Setting& setting) {
    Trial trial = setting.ask_afresh(examiner);
    const bool is_faulty = trial.judgement.fault.has_value();
    if (is_faulty) found.trial = std::move(trial);
    return is_faulty;
  };
  const Setting alone{original.cases.subspan(original.index, 1), 0, false};
  const Setting with_our_flags{alone.cases, 0, true};
  const bool was_batched = found.trial.batched;
  if (shows_in(alone)) return alone;
  if (was_batched && examiner.target().info().simulates_batches) {
    found.trial.judgement = {};
    return alone;
  }
  constexpr int kRetries = 2;
  for (int retry = 0; retry < kRetries; ++retry) {
    if (!shows_in(alone)) continue;
    found.labels = {"intermittent"};
    return alone;
  }
  for (const Setting& setting : {with_our_flags, original}) {
    if (was_batched && shows_in(setting)) {
      found.labels = {"only-in-batch"};
      return setting;
    }
  }
  found.labels = {"intermittent"};
  return original;
}

// An op that leaves a bad value behind makes later ops fail in many ways, each like a new cause.
// A simulator is cheap enough to find the first op that fails, whatever its symptom.
void cut_after_first_fault(Examiner& examiner, Diagnosis& found) {
  for (size_t count = 1; count < case_program(found.shrunk).size(); ++count) {
    Case start = found.shrunk;
    start.expect = {};
    start.as<ProgramCase>().program.resize(count);
    start.as<ProgramCase>().results.clear();
    Trial trial = examiner.examine(start, true);
    if (!trial.failed()) continue;
    found.shrunk = std::move(start);
    found.trial = std::move(trial);
    return;
  }
}

}  // namespace

std::optional<Diagnosis> triage(Examiner& examiner, std::span<const Case> batch, size_t index,
                                const Trial& failed, const TriageOptions& options) {
  Diagnosis found{.shrunk = batch[index], .trial = failed, .is_minimal = options.is_shrunk};
  const bool has_simulator = examiner.target().info().simulates_batches;
  if (has_simulator && !options.is_shrunk && found.shrunk.kind() == CaseKind::Program) {
    cut_after_first_fault(examiner, found);
    if (options.is_known(found.trial)) return found;
  }
  const Case suspect = found.shrunk;
  const Setting original =
      has_simulator ? Setting{{&suspect, 1}} : Setting{batch, index, options.may_batch};
  const Setting setting = reproduce(examiner, original, found);
  if (!found.trial.failed()) return std::nullopt;
  if (examiner.baseline() != nullptr && !options.is_known(found.trial) &&
      !is_worse_than_baseline(examiner, setting, found.trial.fault().fault)) {
    return std::nullopt;
  }
  if (setting.cases.size() == 1 && !options.is_shrunk)
    shrink_and_confirm(examiner, found, setting.may_batch, options);
  found.cause = cause_of(found.trial);
  if (setting.may_batch) {
    found.batch = setting.cases.size() == 1 ? std::vector{found.shrunk}
                                            : std::vector(batch.begin(), batch.end());
  }
  if (found.labels.empty() && !options.is_known(found.trial) && fails_unsharded(examiner, found)) {
    found.labels = {"also-unsharded"};
  }
  return found;
}

}  // namespace shardcheck::campaign
