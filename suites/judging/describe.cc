#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "suites/judging/shards.h"

namespace shardcheck::judging {
namespace {

struct Mismatch {
  double expected = 0;
  double got = 0;
};

struct Survey {
  std::vector<Mismatch> wrong;
  int64_t held = 0;          // elements, on all devices
  int64_t held_nonzero = 0;  // of those, the ones that should not be zero
  int64_t wrong_devices = 0;
  std::string first;
};

Survey survey(const Evidence& evidence) {
  Survey result;
  for (const auto& [shard, wrong] : evidence.devices) {
    const Array expected = evidence.expected.slice(shard.box);
    result.held += expected.size();
    for (int64_t i = 0; i < expected.size(); ++i)
      result.held_nonzero += expected.real(i) != 0 ? 1 : 0;
    if (wrong.empty()) continue;
    if (result.wrong_devices++ == 0) {
      result.first = fmt::format("{} for {}", shard.data->element_text(wrong[0]),
                                 expected.element_text(wrong[0]));
    }
    for (const int64_t i : wrong) result.wrong.push_back({expected.real(i), shard.data->real(i)});
  }
  return result;
}

// How the wrong values relate to the right ones, or nothing.
std::string pattern(const std::vector<Mismatch>& wrong, const Array& expected) {
  const auto all = [&](auto holds) { return std::all_of(wrong.begin(), wrong.end(), holds); };
  if (is_complex(expected.dtype()) || expected.dtype() == DType::Bool) return "";
  if (all([](Mismatch m) { return m.got == 0; })) return "zero";
  if (all([](Mismatch m) { return std::isnan(m.got); })) return "NaN";

  const double factor = wrong[0].got / wrong[0].expected;
  const bool is_scaled = all([&](Mismatch m) { return m.got == factor * m.expected; });
  std::unordered_set<double> right_values;
  for (int64_t i = 0; i < expected.size(); ++i) right_values.insert(expected.real(i));
  const bool is_misplaced =
      all([&](Mismatch m) { return m.got != m.expected && right_values.contains(m.got); });
  // One small integer is often a multiple of another by chance.
  if (is_misplaced && !(is_scaled && wrong.size() > 2)) return "from another place in the array";
  if (is_scaled && factor == 2) return "twice the expected";
  if (is_scaled && factor == -1) return "of the wrong sign";
  if (is_scaled && factor > 2 && factor <= 1024 && factor == std::trunc(factor))
    return fmt::format("{} times the expected", factor);
  if (is_float(expected.dtype()) &&
      all([](Mismatch m) { return std::abs(m.got - m.expected) < 1e-3 * std::abs(m.expected); })) {
    return "off by more than rounding allows";
  }
  return "";
}

}  // namespace

Fault wrong_values(Evidence evidence) {
  const Survey found = survey(evidence);
  const std::string how = pattern(found.wrong, evidence.expected);
  const int64_t count = std::ssize(found.wrong);
  // Scaling leaves zeros right.
  const bool is_every =
      count == found.held || (how.ends_with("the expected") && count == found.held_nonzero);
  std::string text =
      is_every ? "every value is "
               : fmt::format("{} of {} values {} ", count, found.held, count == 1 ? "is" : "are");
  text += how.empty() ? fmt::format("wrong, such as {}", found.first) : how;
  if (!is_every && evidence.devices.size() > 1)
    text += fmt::format(", on {} of {} devices", found.wrong_devices, evidence.devices.size());
  // The mark of a reduction over devices that hold replicas. It survives shrinking.
  const bool is_multiple = is_every && how.ends_with("the expected");
  return {.fault = FaultClass::WrongValue,
          .description = text,
          .key = is_multiple ? "a multiple of the expected" : "",
          .value = evidence.value,
          .evidence = std::move(evidence)};
}

}  // namespace shardcheck::judging
