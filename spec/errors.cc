#include "spec/errors.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace shardcheck {
namespace {

// Letters added, dropped, changed or swapped with a neighbour, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], two_above[j - 2] + 1);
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
  constexpr size_t kMostListed = 100;
  const auto listed = valid.first(std::min(valid.size(), kMostListed));
  bad_input("unknown {} '{}'; use one of {}{}", what, name, fmt::join(listed, ", "),
            listed.size() < valid.size() ? ", ..." : "");
}

void broken_invariant(const char* condition, const char* file, int line) {
  throw std::logic_error(
      fmt::format("{}:{}: shardcheck broke its invariant {}", file, line, condition));
}

}  // namespace shardcheck
