#include "spec/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace shardcheck {
namespace {

// Levenshtein distance, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

}  // namespace

void unknown_name(std::string_view what, std::string_view name,
                  std::span<const std::string_view> valid) {
  constexpr size_t kLongestShown = 80;
  name = name.substr(0, kLongestShown);
  if (valid.empty()) bad_input("unknown {} '{}'; there is none to choose from", what, name);
  const auto nearest = std::min_element(valid.begin(), valid.end(), [&](auto a, auto b) {
    return edit_distance(name, a) < edit_distance(name, b);
  });
  if (2 * edit_distance(name, *nearest) <= std::max(name.size(), nearest->size())) {
    bad_input("unknown {} '{}'; did you mean '{}'?", what, name, *nearest);
  }
  bad_input("unknown {} '{}'; use one of {}", what, name, fmt::join(valid, ", "));
}

void broken_invariant(const char* condition, const char* file, int line) {
  throw std::logic_error(
      fmt::format("{}:{}: shardcheck broke its invariant {}", file, line, condition));
}

}  // namespace shardcheck
