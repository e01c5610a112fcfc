#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shardcheck::report {

// Valid UTF-8 that no terminal or XML parser acts on: other bytes, and control characters but for
// newline and tab, are spelled out, as in \x1b.
std::string printable(std::string_view text);
// Printable, on one line, and cut to `limit` characters.
std::string one_line(std::string_view text, size_t limit = 400);
// The first and last lines of a long text, each cut short.
std::string abridged(std::string_view text, size_t max_lines);
// Printable, for HTML and SVG, in content and in quoted attributes.
std::string escaped(std::string_view text);

size_t character_count(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::string joined_unless_empty(std::vector<std::string> parts, std::string_view separator = ", ");
// "a, b and 7 more"
std::string first_few(const std::vector<std::string>& parts, size_t limit);

std::string count_text(int64_t count);                      // "12,345"
std::string counted(int64_t count, std::string_view noun);  // "1 case", "2 cases"
std::string number_text(double number);                     // "0.0123", "12.3", "1,235"
std::string bytes_text(double bytes);                       // "1.5 KiB"
std::string seconds_text(double seconds);                   // "12.3 µs"
std::string change_text(double change);                     // "+15.0%"
std::string devices_text(std::vector<int> devices);         // "devices 0-3, 6"

}  // namespace shardcheck::report
