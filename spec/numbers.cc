#include "spec/numbers.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace shardcheck {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string_view without_padding(std::string_view text) {
  while (text.ends_with(' ')) text.remove_suffix(1);
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return text;
}

}  // namespace

template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  if (const auto value = parse_whole_text<Integer>(without_padding(text))) return value;
  // From 2^53 on, a real number may already have been rounded.
  const std::optional<double> real = parse_real(text);
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  if (std::is_unsigned_v<Integer> && *real < 0) return std::nullopt;
  return static_cast<Integer>(*real);
}

template std::optional<int64_t> parse_integer(std::string_view);
template std::optional<uint64_t> parse_integer(std::string_view);

std::optional<double> parse_real(std::string_view text) {
  text = without_padding(text);
  const bool negative = text.starts_with('-');
  const std::string_view magnitude = text.substr(negative ? 1 : 0);
  if (magnitude.size() < 2 || magnitude[0] != '.' ||
      std::isalpha(static_cast<unsigned char>(magnitude[1])) == 0) {
    return parse_whole_text<double>(text);
  }
  const std::optional<double> named = parse_whole_text<double>(magnitude.substr(1));
  return named && negative ? -*named : named;
}

}  // namespace shardcheck
