#include "reports/page/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace shardcheck::report {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

bool is_harmless(uint32_t code) {
  const bool control =
      (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return !control && !reorders && !surrogate && code != 0xFFFE && code != 0xFFFF &&
         code <= 0x10FFFF;
}

// The bytes in the first character of `text`, or 0 if it must be spelled out.
size_t harmless_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return is_harmless(lead) ? 1 : 0;
  if (lead < 0xC0 || lead >= 0xF8) return 0;
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if (!is_continuation(text[i])) return 0;
    code = (code << 6) | (text[i] & 0x3F);
  }
  constexpr std::array<uint32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  return code >= kLeastOfLength[length] && is_harmless(code) ? length : 0;
}

std::string cut(std::string text, size_t limit) {
  size_t characters = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!is_continuation(text[i]) && ++characters > limit) return text.substr(0, i) + "…";
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const size_t length = harmless_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (!text.starts_with("\r\n")) {
      result += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string one_line(std::string_view text, size_t limit) {
  std::string line = printable(text);
  std::replace_if(line.begin(), line.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return cut(std::move(line), limit);
}

std::string abridged(std::string_view text, size_t max_lines) {
  constexpr size_t kLongestLine = 1000;
  std::vector<std::string> lines = split(printable(text), '\n');
  // The mark takes a line too, and a text that was abridged before keeps its own.
  if (lines.size() > max_lines + 1) {
    const size_t half = max_lines / 2;
    const size_t dropped = lines.size() - 2 * half;
    lines.erase(lines.begin() + half + 1, lines.end() - half);
    lines[half] = fmt::format("… {} left out …", counted(dropped, "line"));
  }
  for (std::string& line : lines) line = cut(std::move(line), kLongestLine);
  return joined(lines, "\n");
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    switch (c) {
      case '&':
        result += "&amp;";
        break;
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '"':
        result += "&quot;";
        break;
      case '\'':
        result += "&#39;";
        break;
      default:
        result += c;
    }
  }
  return result;
}

size_t character_count(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) result += separator;
    result += parts[i];
  }
  return result;
}

std::string joined_unless_empty(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return joined(parts, separator);
}

std::string first_few(const std::vector<std::string>& parts, size_t limit) {
  if (parts.size() <= limit) return joined(parts);
  return fmt::format("{} and {} more", joined({parts.begin(), parts.begin() + limit}),
                     count_text(parts.size() - limit));
}

std::string count_text(int64_t count) {
  std::string digits = std::to_string(count);
  const int first = count < 0 ? 1 : 0;
  for (int at = static_cast<int>(digits.size()) - 3; at > first; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string number_text(double number) {
  const bool is_long = std::abs(number) >= 999.5 && std::abs(number) < 1e15;
  return is_long ? count_text(std::llround(number)) : fmt::format("{:.3g}", number);
}

std::string bytes_text(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  size_t unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", number_text(bytes), kUnits[unit]);
}

std::string seconds_text(double seconds) {
  constexpr std::array kUnits = {"s", "ms", "µs", "ns"};
  size_t unit = 0;
  for (; seconds > 0 && seconds < 0.9995 && unit + 1 < kUnits.size(); ++unit) seconds *= 1000;
  return fmt::format("{} {}", number_text(seconds), kUnits[unit]);
}

std::string change_text(double change) { return fmt::format("{:+.1f}%", 100 * change); }

std::string devices_text(std::vector<int> devices) {
  if (devices == std::vector{-1}) return "the sum of the parts";
  std::sort(devices.begin(), devices.end());
  std::vector<std::string> runs;
  for (size_t first = 0; first < devices.size();) {
    size_t last = first;
    while (last + 1 < devices.size() && devices[last + 1] - 1 == devices[last]) ++last;
    if (last == first + 1) last = first;
    runs.push_back(last == first ? std::to_string(devices[first])
                                 : fmt::format("{}-{}", devices[first], devices[last]));
    first = last + 1;
  }
  constexpr size_t kMostRuns = 6;
  if (runs.size() > kMostRuns) {
    return fmt::format("devices {}, {}, {}, … ({} in all)", runs[0], runs[1], runs[2],
                       count_text(devices.size()));
  }
  return (devices.size() == 1 ? "device " : "devices ") + joined(runs);
}

}  // namespace shardcheck::report
