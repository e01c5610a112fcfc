#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "suites/campaign/console.h"
#include "suites/campaign/finding_book.h"
#include "suites/campaign/steering.h"
#include "suites/campaign/tally.h"

namespace shardcheck::campaign {

// Cases that go to one job together, with all their values.
struct Batch {
  std::vector<Case> cases;
  bool may_batch = false;
  bool is_shrunk = false;  // from a corpus or an expectation file
  // Of its first case in RunRecord::cases, if its cases are listed there.
  std::optional<size_t> position;
};

// The work that `run` and `fuzz` share: jobs that judge batches, and what they find.
class Campaign {
 public:
  // Starts the first job's targets. `record` names the run.
  Campaign(CampaignOptions options, RunRecord record);

  // Of the baseline if there is one, since a target must not pass by declining cases.
  const TargetInfo& capabilities();
  double seconds() const;

  // Replays the expectation file's examples, and reports the entries that now pass.
  void check_expectations();

  // Each job calls `next`, at once, until it gives nothing. `most_jobs` saves starting idle jobs.
  void work(const std::function<std::vector<Batch>()>& next, int64_t most_jobs);
  // From this many seconds after the start, failures are filed in haste and shrunk only briefly.
  void wind_up_at(double seconds) { wind_up_seconds_ = seconds; }

  // Whether the case probably runs into a fault that is already found. Safe from any job.
  bool leads_to_known_fault(const Case& c);
  void count_avoided();

  RunRecord finish();

 private:
  void in_each_job(int64_t most_jobs, const std::function<void(int job)>& task);
  void judge_batch(int job, const Batch& batch);
  std::optional<FindingBook::Filing> look_into(int job, const Batch& batch, size_t index,
                                               const Trial& failed);
  FindingBook::Filing add_finding(int job, Diagnosis found, bool is_from_corpus);
  void describe_targets();
  void settle_expectations();
  RunRecord current_record() const;
  std::string status();

  CampaignOptions options_;
  ExpectationFile expectations_;
  Clock::time_point start_ = Clock::now();
  double wind_up_seconds_ = std::numeric_limits<double>::infinity();
  std::vector<std::unique_ptr<Examiner>> examiners_;  // by job, started when first needed
  std::atomic<bool> has_stopped_ = false;
  std::atomic<bool> has_findings_ = false;

  std::mutex mutex_;  // guards all below
  RunRecord record_;
  std::map<size_t, CaseRecord> listed_cases_;
  FindingBook book_;
  Steering steering_;
  Proof proof_;
  int printed_findings_ = 0;
  std::optional<Console> console_;
};

}  // namespace shardcheck::campaign
