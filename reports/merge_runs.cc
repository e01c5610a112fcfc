#include "reports/merge_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/page/text.h"
#include "spec/case_file.h"
#include "spec/errors.h"
#include "spec/lists.h"
#include "spec/numbers.h"

namespace shardcheck::report {
namespace {

constexpr int64_t kMostShards = 1'000'000;

// Paths are left out: the machines of one run may each have their own.
bool is_same_target(const TargetRecord& a, const TargetRecord& b) {
  return a.name == b.name && a.version == b.version && a.settings == b.settings;
}

bool belong_together(const RunRecord& a, const RunRecord& b) {
  if (a.command != b.command || !is_same_target(a.target, b.target)) return false;
  if (a.shard.empty() && b.shard.empty() && a.target.path != b.target.path) return false;
  return a.baseline && b.baseline ? is_same_target(*a.baseline, *b.baseline)
                                  : !a.baseline && !b.baseline;
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (!text.empty() && !contains(texts, text)) texts.push_back(text);
}

// A shard of another run, such as one with other ops, may have the same seed and number.
bool repeats(const RunRecord& a, const RunRecord& b) {
  const auto same_finding = [](const Finding& x, const Finding& y) {
    return x.signature == y.signature;
  };
  const auto same_op = [](const auto& x, const auto& y) { return x.first == y.first; };
  return !a.shard.empty() && a.shard == b.shard && a.seed == b.seed &&
         a.counts.total() == b.counts.total() &&
         std::equal(a.ops.begin(), a.ops.end(), b.ops.begin(), b.ops.end(), same_op) &&
         std::is_permutation(a.findings.begin(), a.findings.end(), b.findings.begin(),
                             b.findings.end(), same_finding);
}

// The shards seen of each split run.
class Shards {
 public:
  // Returns whether it is new.
  bool add(const RunRecord& run) {
    if (run.shard.empty()) return true;
    const size_t slash = run.shard.find('/');
    const auto index = parse_integer<int64_t>(run.shard.substr(0, slash));
    const auto count = parse_integer<int64_t>(run.shard.substr(slash + 1));
    if (slash == std::string::npos || !index || !count || *index < 1 || *index > *count ||
        *count > kMostShards) {
      bad_input("results name the shard '{}', which is not a share such as 3/8", run.shard);
    }
    return seen_[{run.seed, *count}].insert(*index).second;
  }

  std::vector<std::string> gaps() const {
    std::vector<std::string> gaps;
    for (const auto& [split, seen] : seen_) {
      const auto& [seed, count] = split;
      std::vector<std::string> missing;
      for (int64_t index = 1; index <= count; ++index) {
        if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
      }
      if (!missing.empty())
        gaps.push_back(fmt::format("seed {} lacks shard {}", seed, first_few(missing, 8)));
    }
    return gaps;
  }

 private:
  std::map<std::pair<uint64_t, int64_t>, std::set<int64_t>> seen_;
};

// A known finding never swallows a new one, and the smallest case stands for all of a cause.
std::vector<Finding> joined_findings(const std::vector<const Finding*>& all) {
  std::map<std::tuple<std::string_view, FaultClass, bool>, size_t> positions;
  std::vector<std::vector<const Finding*>> causes;
  for (const Finding* finding : all) {
    const auto [position, is_new] = positions.try_emplace(
        {finding->signature, finding->fault, finding->expected_because.empty()}, causes.size());
    if (is_new) causes.emplace_back();
    causes[position->second].push_back(finding);
  }
  std::vector<Finding> findings;
  for (const std::vector<const Finding*>& cause : causes) {
    const Finding* smallest = cause.front();
    size_t least_size = SIZE_MAX;
    int64_t count = 0;
    for (const Finding* finding : cause) {
      count += finding->count;
      const size_t size = cause.size() == 1 ? 0 : case_to_yaml(finding->shrunk).size();
      if (size < least_size) {
        least_size = size;
        smallest = finding;
      }
    }
    findings.push_back(*smallest);
    findings.back().count = count;
  }
  return findings;
}

template <class T>
void add_all(ByName<T>& to, const ByName<T>& from) {
  for (const auto& [name, value] : from) to[name] += value;
}

// All but its findings.
void add_run(RunRecord& merged, const RunRecord& run) {
  merged.seconds += run.seconds;
  merged.counts += run.counts;
  merged.cases.append_range(run.cases);
  add_all(merged.kinds, run.kinds);
  add_all(merged.ops, run.ops);
  add_all(merged.rules, run.rules);
  add_all(merged.features, run.features);
  add_all(merged.skip_reasons, run.skip_reasons);
  for (const std::string& note : run.notes) add_once(merged.notes, note);
}

RunRecord merge_group(const std::vector<const RunRecord*>& group) {
  const RunRecord& first = *group.front();
  RunRecord merged{.command = first.command,
                   .seed = first.seed,
                   .target = first.target,
                   .baseline = first.baseline};
  Shards shards;
  std::vector<const Finding*> findings;
  std::vector<std::string> seeds;
  std::vector<std::string> doubts;
  for (auto at = group.begin(); at != group.end(); ++at) {
    const RunRecord* run = *at;
    if (!shards.add(*run)) {
      const bool is_repeat = std::any_of(
          group.begin(), at, [&](const RunRecord* earlier) { return repeats(*earlier, *run); });
      add_once(merged.notes,
               fmt::format("shard {} was given twice, {}", run->shard,
                           is_repeat ? "and counts once" : "with different results; both count"));
      if (is_repeat) continue;
    }
    add_run(merged, *run);
    for (const Finding& finding : run->findings) findings.push_back(&finding);
    add_once(seeds, std::to_string(run->seed));
    add_once(doubts, run->inconclusive);
  }
  merged.findings = joined_findings(findings);
  if (seeds.size() > 1) merged.notes.push_back("merged from the seeds " + first_few(seeds, 8));
  for (const std::string& gap : shards.gaps()) doubts.push_back(gap);
  merged.inconclusive = joined(doubts, "; ");
  return merged;
}

}  // namespace

std::vector<RunRecord> merge_runs(const std::vector<RunRecord>& runs) {
  std::vector<std::vector<const RunRecord*>> groups;
  for (const RunRecord& run : runs) {
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const auto& each) { return belong_together(*each[0], run); });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(&run);
  }
  std::vector<RunRecord> merged;
  for (const std::vector<const RunRecord*>& group : groups) merged.push_back(merge_group(group));
  return merged;
}

}  // namespace shardcheck::report
