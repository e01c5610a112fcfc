#include "suites/campaign/finding_book.h"

#include <algorithm>
#include <tuple>

namespace shardcheck::campaign {
namespace {

FindingBook::Filing count_in(Finding& finding) {
  ++finding.count;
  return {finding.signature, finding.expected_because};
}

bool is_same_symptom(const Cause& a, const Cause& b) {
  return a.fault == b.fault && a.key == b.key;
}

}  // namespace

void FindingBook::drop_expectation(size_t index) {
  std::erase_if(expected_, [&](const KnownFault& known) { return known.index == index; });
}

const KnownFault* FindingBook::expectation_for(const Trial& failed) const {
  const auto found = std::find_if(expected_.begin(), expected_.end(), [&](const KnownFault& known) {
    return known.cause.explains(failed);
  });
  return found == expected_.end() ? nullptr : &*found;
}

bool FindingBook::knows(const Trial& failed) const {
  return expectation_for(failed) != nullptr ||
         std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
           return entry.shows_alone && entry.cause.explains(failed);
         });
}

std::optional<FindingBook::Filing> FindingBook::file(const Case& c, const Trial& failed) {
  const KnownFault* known = expectation_for(failed);
  for (Entry& entry : entries_) {
    if (known != nullptr ? entry.cause == known->cause
                         : entry.shows_alone && entry.cause.explains(failed))
      return count_in(entry.finding);
  }
  if (known == nullptr) return std::nullopt;
  const Fault& fault = failed.fault();
  entries_.push_back({known->cause,
                      {.fault = fault.fault,
                       .signature = known->cause.signature(),
                       .count = 0,
                       .shrunk = c,
                       .description = fault.description,
                       .detail = fault.detail,
                       .features = failed.features,
                       .expected_because = "listed at " + known->origin,
                       .evidence = fault.evidence}});
  return count_in(entries_.back().finding);
}

std::optional<FindingBook::Filing> FindingBook::file(const Diagnosis& found) {
  if (auto filing = file(found.shrunk, found.trial)) return filing;
  if (found.is_minimal) return std::nullopt;
  if (auto filing = file_by_op(found.trial)) return filing;
  if (found.batch.size() < 2) return std::nullopt;
  // Which case of a batch gets the blame is chance, so only the symptom tells such failures apart.
  for (Entry& entry : entries_) {
    if (is_same_symptom(entry.cause, found.cause) &&
        (!entry.shows_alone || !found.cause.key.empty()))
      return count_in(entry.finding);
  }
  return std::nullopt;
}

std::optional<FindingBook::Filing> FindingBook::file_by_op(const Trial& failed) {
  for (Entry& entry : entries_) {
    if (entry.finding.expected_because.empty() && entry.cause.of_any_sharding().explains(failed))
      return count_in(entry.finding);
  }
  return std::nullopt;
}

Cause FindingBook::widened(const Diagnosis& found) const {
  Cause cause = found.cause;
  for (const Entry& entry : entries_) {
    if (!entry.finding.expected_because.empty() || entry.finding.labels != found.labels) continue;
    cause = cause.joined_with(entry.cause).value_or(cause);
  }
  return cause;
}

std::vector<Finding> FindingBook::add(const Diagnosis& found, Finding finding) {
  const bool shows_alone = found.batch.size() < 2;
  std::vector<Finding> absorbed;
  absorbed_by_.erase(finding.signature);
  std::erase_if(entries_, [&](Entry& entry) {
    const bool is_explained =
        found.cause.covers(entry.cause) || (!entry.shows_alone && !found.cause.key.empty() &&
                                            is_same_symptom(entry.cause, found.cause));
    if (!shows_alone || !entry.finding.expected_because.empty() || !is_explained) return false;
    finding.count += entry.finding.count;
    if (entry.finding.signature != finding.signature) {
      absorbed_by_[entry.finding.signature] = finding.signature;
      absorbed.push_back(entry.finding);
    }
    return true;
  });
  entries_.push_back({found.cause, std::move(finding), shows_alone});
  return absorbed;
}

std::string FindingBook::current_signature(std::string signature) const {
  while (absorbed_by_.contains(signature)) signature = absorbed_by_.at(signature);
  return signature;
}

std::vector<Finding> FindingBook::findings() const {
  std::vector<const Finding*> order;
  for (const Entry& entry : entries_) order.push_back(&entry.finding);
  const auto rank = [](const Finding* f) {
    return std::tuple(!f->expected_because.empty(), -f->count, std::string_view(f->signature));
  };
  std::sort(order.begin(), order.end(),
            [&](const Finding* a, const Finding* b) { return rank(a) < rank(b); });
  std::vector<Finding> sorted;
  for (const Finding* finding : order) sorted.push_back(*finding);
  return sorted;
}

int FindingBook::unexpected_count() const {
  return std::count_if(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.finding.expected_because.empty(); });
}

std::vector<KnownFault> FindingBook::new_entries() const {
  std::vector<KnownFault> entries;
  for (const Entry& entry : entries_) {
    const Finding& finding = entry.finding;
    if (!finding.expected_because.empty()) continue;
    entries.push_back({.cause = entry.cause, .note = finding.description});
    // An example that may pass would have the entry reported as fixed.
    if (finding.labels.empty() || finding.labels[0] == "also-unsharded")
      entries.back().example = finding.shrunk;
  }
  return entries;
}

}  // namespace shardcheck::campaign
