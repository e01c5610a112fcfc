#include "suites/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "generators/features.h"
#include "generators/generate.h"
#include "reports/run_report.h"
#include "suites/campaign/finding_files.h"
#include "suites/campaign/interrupt.h"

namespace shardcheck::campaign {
namespace {

constexpr int kMostFindingsPrinted = 12;
constexpr double kLateShrinkSeconds = 8;

int default_jobs(const TargetOptions& target) {
  // Ranks and GPUs are already parallel, and a second job would compete for them.
  if (target.backend != "cpu" || target.platform != "cpu") return 1;
  return core_count();
}

ExpectationFile load_expectations(const CampaignOptions& options) {
  if (!options.expectations.empty())
    return ExpectationFile(options.expectations, /*may_be_new=*/options.update_expectations);
  if (options.update_expectations) bad_input("--update-expectations needs --expectations FILE");
  return {};
}

TargetRecord record_of(const TargetInfo& info) {
  return {info.name, info.version, info.path, info.settings};
}

std::string why_no_finding(Examiner& examiner) {
  return examiner.baseline() != nullptr
             ? "on being rerun, the target is no worse than the baseline"
             : "it fails only in the target's simulator, and not when run for real";
}

}  // namespace

Campaign::Campaign(CampaignOptions options, RunRecord record)
    : options_(std::move(options)),
      expectations_(load_expectations(options_)),
      record_(std::move(record)),
      book_(expectations_.entries()) {
  if (options_.target.backend != "cpu" || options_.jobs == 0)
    options_.jobs = default_jobs(options_.target);
  examiners_.resize(options_.jobs);
  examiners_[0] = std::make_unique<Examiner>(options_);
  describe_targets();
  for (const std::string_view rule : all_rule_labels()) record_.rules.emplace(rule, Counts());
  if (!options_.quiet) console_.emplace([this] { return status(); });
}

void Campaign::describe_targets() {
  const TargetInfo& target = examiners_[0]->target().info();
  record_.target = record_of(target);
  record_.notes = target.notes;
  if (options_.judge.types_only)
    record_.notes.emplace_back("Only types were checked; no value was computed.");
  if (examiners_[0]->baseline() == nullptr) return;
  const TargetInfo& baseline = examiners_[0]->baseline()->info();
  record_.baseline = record_of(baseline);
  if (baseline.name == target.name && baseline.path == target.path &&
      baseline.settings == target.settings) {
    record_.notes.emplace_back(
        "Target and baseline are the same install with the same settings, so this run cannot show "
        "a change.");
  }
}

const TargetInfo& Campaign::capabilities() {
  Target* baseline = examiners_[0]->baseline();
  return baseline != nullptr ? baseline->info() : examiners_[0]->target().info();
}

double Campaign::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Campaign::check_expectations() {
  const std::vector<KnownFault>& entries = expectations_.entries();
  std::atomic<size_t> next_entry = 0;
  in_each_job(std::ssize(entries), [&](int job) {
    for (size_t i = next_entry++; i < entries.size() && !was_interrupted(); i = next_entry++) {
      if (!entries[i].example) continue;
      Case example = *entries[i].example;
      draw_missing_values(example, record_.seed);
      const Trial trial = examiners_[job]->examine(example);
      const std::lock_guard lock(mutex_);
      // A run that only traces, or does not measure waste, cannot see that a fault is gone.
      const bool could_show =
          !options_.judge.types_only &&
          (entries[i].cause.fault != FaultClass::Waste || options_.judge.max_waste > 0);
      if (trial.judgement.verdict == Verdict::Passed && could_show) {
        record_.notes.push_back(fmt::format("{}: this entry now passes; remove it: {}",
                                            entries[i].origin, entries[i].cause.signature()));
        book_.drop_expectation(entries[i].index);
      } else if (trial.failed() && entries[i].cause.explains(trial)) {
        book_.file(example, trial);
        steering_.observe(trial, /*is_shrunk=*/true);
        has_findings_ = true;
      }
    }
  });
}

void Campaign::in_each_job(int64_t most_jobs, const std::function<void(int job)>& task) {
  std::exception_ptr first_error;
  const auto run_job = [&](int job) {
    try {
      if (!examiners_[job]) examiners_[job] = std::make_unique<Examiner>(options_);
      task(job);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!has_stopped_.exchange(true)) first_error = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  for (int job = 1; job < std::min<int64_t>(options_.jobs, most_jobs); ++job)
    threads.emplace_back(run_job, job);
  run_job(0);
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

void Campaign::work(const std::function<std::vector<Batch>()>& next, int64_t most_jobs) {
  in_each_job(most_jobs, [&](int job) {
    while (!has_stopped_ && !was_interrupted()) {
      const std::vector<Batch> batches = next();
      if (batches.empty()) return;
      for (const Batch& batch : batches) judge_batch(job, batch);
    }
  });
}

void Campaign::judge_batch(int job, const Batch& batch) {
  if (batch.cases.empty()) return;
  std::vector<Trial> trials = examiners_[job]->examine(batch.cases, batch.may_batch);
  std::vector<std::string> signatures(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) {
    if (!trials[i].failed()) continue;
    const std::optional<FindingBook::Filing> filing = look_into(job, batch, i, trials[i]);
    Judgement& judgement = trials[i].judgement;
    judgement.reason = filing ? filing->expected_because : why_no_finding(*examiners_[job]);
    if (!judgement.reason.empty()) judgement.verdict = Verdict::Expected;
    if (filing) signatures[i] = filing->signature;
  }
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < trials.size(); ++i) {
    add_to_record(batch.cases[i], trials[i], record_);
    proof_.add(trials[i]);
    if (has_findings_ && !batch.is_shrunk) steering_.observe(trials[i], /*is_shrunk=*/false);
    if (!batch.position) continue;
    const Judgement& judgement = trials[i].judgement;
    listed_cases_[*batch.position + i] = {
        batch.cases[i].name,
        judgement.verdict,
        trials[i].failed() ? judgement.fault->description : judgement.reason,
        signatures[i],
        judgement.received_bytes,
        judgement.least_bytes};
  }
}

std::optional<FindingBook::Filing> Campaign::look_into(int job, const Batch& batch, size_t index,
                                                       const Trial& failed) {
  has_findings_ = true;
  const bool is_winding_up = seconds() > wind_up_seconds_ || was_interrupted();
  {
    const std::lock_guard lock(mutex_);
    std::optional<FindingBook::Filing> filing = book_.file(batch.cases[index], failed);
    if (!filing && is_winding_up) filing = book_.file_by_op(failed);
    if (filing) return filing;
  }
  const UnconfirmedFile unconfirmed(batch.cases[index], options_.out);
  const double shrink_until = std::min(seconds() + options_.shrink_seconds,
                                       std::max(seconds(), wind_up_seconds_) + kLateShrinkSeconds);
  const TriageOptions how{
      .may_batch = batch.may_batch,
      .is_shrunk = batch.is_shrunk,
      .is_known =
          [this](const Trial& trial) {
            const std::lock_guard lock(mutex_);
            return book_.knows(trial);
          },
      .is_time_up = [&] { return seconds() > shrink_until || was_interrupted(); }};
  const std::optional<Diagnosis> found = triage(*examiners_[job], batch.cases, index, failed, how);
  if (!found) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (auto filing = book_.file(*found)) return filing;
  return add_finding(job, *found, batch.is_shrunk);
}

FindingBook::Filing Campaign::add_finding(int job, Diagnosis found, bool is_from_corpus) {
  if (!options_.corpus.empty() && !is_from_corpus) add_to_corpus(found, options_.corpus);
  const Cause own_cause = found.cause;
  // An expectation must stay narrow, so only a message or a pattern may widen one.
  if (options_.expectations.empty() || !own_cause.key.empty()) found.cause = book_.widened(found);
  const Finding finding = publish_finding(found, examiners_[job]->target(), options_);
  for (const Finding& absorbed : book_.add(found, finding)) withdraw_finding(absorbed, options_);
  steering_.observe(found.trial, /*is_shrunk=*/true);
  if (console_ && found.cause == own_cause && printed_findings_++ < kMostFindingsPrinted)
    console_->print(finding_for_terminal(finding, use_colour()) + "\n");
  if (!options_.out.empty()) {
    RunRecord so_far = current_record();
    so_far.inconclusive = "the run did not finish";
    write_results(so_far, options_.out);
  }
  return {finding.signature, ""};
}

bool Campaign::leads_to_known_fault(const Case& c) {
  if (!has_findings_) return false;
  const std::vector<std::string> features = case_features(c, type_case(c));
  const std::lock_guard lock(mutex_);
  return steering_.leads_to_known_fault(features);
}

void Campaign::count_avoided() {
  const std::lock_guard lock(mutex_);
  ++record_.counts.skipped;
  ++record_.skip_reasons["likely to meet a fault that is already found"];
}

RunRecord Campaign::current_record() const {
  RunRecord record = record_;
  record.seconds = seconds();
  record.findings = book_.findings();
  for (const auto& [position, listed] : listed_cases_) {
    record.cases.push_back(listed);
    record.cases.back().signature = book_.current_signature(listed.signature);
  }
  return record;
}

void Campaign::settle_expectations() {
  std::vector<KnownFault> added = book_.new_entries();
  if (options_.update_expectations) {
    const std::vector<KnownFault>& kept = book_.expected();
    expectations_.update(record_.target.name + " " + record_.target.version, kept, added);
    record_.notes.push_back(fmt::format("Wrote {} entries, {} of them new, to {}.",
                                        kept.size() + added.size(), added.size(),
                                        options_.expectations));
    return;
  }
  std::erase_if(added, [&](const KnownFault& entry) {
    return options_.expectations.empty() && entry.cause.fault != FaultClass::WronglyAccepted;
  });
  if (added.empty() || !console_) return;
  std::string text = "To accept these, add them to the `faults` of an --expectations file:\n";
  for (const KnownFault& entry : added) text += entry_text(entry);
  console_->print(text + "\n");
}

RunRecord Campaign::finish() {
  settle_expectations();
  console_.reset();
  RunRecord record = current_record();
  record.inconclusive =
      was_interrupted() ? "the run was interrupted" : proof_.flaw(record, options_);
  return record;
}

std::string Campaign::status() {
  const std::lock_guard lock(mutex_);
  const Counts& counts = record_.counts;
  return fmt::format("{:.0f}s  {} cases  {:.0f}/s  {} failed  {} findings  {} skipped", seconds(),
                     counts.total(), counts.total() / seconds(), counts.failed,
                     book_.unexpected_count(), counts.skipped);
}

}  // namespace shardcheck::campaign
