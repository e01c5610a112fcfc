#include "targets/suspects.h"

#include <algorithm>

namespace shardcheck {
namespace {

// Of a case with no op on record. One with an op that was in every such crash has 1 more.
constexpr double kLeastSuspicion = 0.01;

// The file and line of a CHECK, without the operands that it goes on to print.
std::string cause_of(const std::string& message) {
  return message.substr(0, message.find_first_of("]\n"));
}

}  // namespace

void Suspects::convict(const Case& c, const std::string& message) {
  Record& record = by_cause_[cause_of(message)];
  ++record.crashes;
  ByName<bool> ops;
  for_each_op(case_program(c), [&](const Op& op) { ops[op.name] = true; });
  for (const auto& entry : ops) ++record.crashes_by_op[entry.first];
}

std::vector<std::vector<size_t>> Suspects::split(std::span<const Case> cases,
                                                 std::vector<size_t> batch,
                                                 const std::string& message) const {
  std::vector<double> suspicion(cases.size(), kLeastSuspicion);
  if (const auto found = by_cause_.find(cause_of(message)); found != by_cause_.end()) {
    const Record& record = found->second;
    for (const size_t i : batch) {
      for_each_op(case_program(cases[i]), [&](const Op& op) {
        const auto count = record.crashes_by_op.find(op.name);
        if (count == record.crashes_by_op.end()) return;
        const double share = static_cast<double>(count->second) / record.crashes;
        suspicion[i] = std::max(suspicion[i], kLeastSuspicion + share * share * share);
      });
    }
  }
  std::stable_sort(batch.begin(), batch.end(),
                   [&](size_t a, size_t b) { return suspicion[a] > suspicion[b]; });

  // A crash costs far more than a compilation, so many parts beat halves.
  double total = 0;
  for (const size_t i : batch) total += suspicion[i];
  const double most = total / std::min<double>(batch.size(), 8);
  std::vector<std::vector<size_t>> parts;
  double filled = total;
  for (const size_t i : batch) {
    if (filled + suspicion[i] > most * 1.001) {
      parts.emplace_back();
      filled = 0;
    }
    parts.back().push_back(i);
    filled += suspicion[i];
  }
  return parts;
}

}  // namespace shardcheck
