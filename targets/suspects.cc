#include "targets/suspects.h"

#include <algorithm>
#include <set>

namespace shardcheck {
namespace {

// Of a case with no trait on record.
constexpr double kLeastSuspicion = 0.0005;
// A crash costs more than a small compilation, so many parts beat halves.
constexpr double kParts = 6;

// The file and line of a CHECK, without the operands that it goes on to print.
std::string cause_of(const std::string& message) {
  return message.substr(0, message.find_first_of("]\n"));
}

// Whether some number of a parameter is negative, or else above 1.
std::string_view extreme_of(const Param& param) {
  Dims numbers = {0};
  if (const auto* number = std::get_if<int64_t>(&param)) numbers.push_back(*number);
  const auto add = [&](const Dims& dims) { numbers.append_range(dims); };
  if (const auto* dims = std::get_if<Dims>(&param)) add(*dims);
  if (const auto* lists = std::get_if<DimsList>(&param))
    std::for_each(lists->begin(), lists->end(), add);
  const auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
  return *least < 0 ? "<0" : *most > 1 ? ">1" : "";
}

// Such as "pad" and "pad padding_config<0".
std::set<std::string> traits_of(const Case& c) {
  std::set<std::string> traits;
  for_each_op(case_program(c), [&](const Op& op) {
    traits.insert(op.name);
    for (const auto& [name, param] : op.params.entries()) {
      traits.insert(fmt::format("{} {}{}", op.name, name, extreme_of(param)));
    }
  });
  return traits;
}

}  // namespace

void Suspects::convict(const Case& c, const std::string& message) {
  for (const std::string& trait : traits_of(c)) ++guilty_[cause_of(message)][trait];
}

// Squared, so that one telling trait outweighs many that a culprit only happened to have.
double Suspects::suspicion(const Case& c, const std::string& message) {
  ByName<int>& guilty = guilty_[cause_of(message)];
  double odds = 0;
  for (const std::string& trait : traits_of(c)) {
    odds = std::max(odds, guilty[trait] / (guilty[trait] + present_[trait] + 1.0));
  }
  return kLeastSuspicion + odds * odds;
}

std::vector<std::vector<size_t>> Suspects::split(std::span<const Case> cases,
                                                 std::vector<size_t> batch,
                                                 const std::string& message) {
  for (const size_t i : batch) {
    for (const std::string& trait : traits_of(cases[i])) ++present_[trait];
  }
  std::vector<double> weights(cases.size());
  for (const size_t i : batch) weights[i] = suspicion(cases[i], message);
  std::stable_sort(batch.begin(), batch.end(),
                   [&](size_t a, size_t b) { return weights[a] > weights[b]; });

  double total = 0;
  for (const size_t i : batch) total += weights[i];
  const double most = total / std::min<double>(batch.size(), kParts);
  std::vector<std::vector<size_t>> parts;
  double filled = total;
  for (const size_t i : batch) {
    if (filled + weights[i] > most * 1.001) {
      parts.emplace_back();
      filled = 0;
    }
    parts.back().push_back(i);
    filled += weights[i];
  }
  return parts;
}

}  // namespace shardcheck
