#pragma once

#include <optional>
#include <string_view>

// Decimal numbers as people write them. Each function gives nothing unless the whole text is one.
namespace shardcheck {

// 7, +7, 7.0 or 7e2. Integer is int64_t or uint64_t.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text);

// Also inf and nan, and YAML's .inf and .nan.
std::optional<double> parse_real(std::string_view text);

}  // namespace shardcheck
