// Turns the end of a child process into a message.
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "targets/child_process.h"

namespace shardcheck {
namespace {

constexpr size_t kShownLines = 12;
constexpr size_t kShownLineBytes = 500;

// Most telling first.
constexpr std::array<std::string_view, 7> kFatalMarks = {
    "Check failed", "Sanitizer:", "LLVM ERROR",        "Assertion ",
    "UNREACHABLE",  "what():",    "Fatal Python error"};

// Printable ASCII only, since messages end up in JSON and on terminals.
std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    std::string line(text.substr(0, std::min(end, kShownLineBytes)));
    std::replace_if(line.begin(), line.end(), [](char c) { return c < ' ' || c > '~'; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) lines.push_back(std::move(line));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

// "F0102 13:13:44.123456 1234 shape.cc:12] ..." or "2025-01-02 13:13:44.123456: F xla/shape.cc:12]
// ..."
bool is_fatal_log(const std::string& line) {
  const bool is_abseil = line.starts_with('F') && line.find_first_not_of("0123456789", 1) == 5;
  return (is_abseil || line.find(": F ") < 32) && line.contains("] ");
}

// The same fault then gives the same line in every process: "shape.cc:12] ...".
std::string without_stamp(const std::string& line) {
  if (!is_fatal_log(line)) return line.substr(line.find_first_not_of(' '));
  return line.substr(line.find_last_of(" /", line.find("] ")) + 1);
}

std::optional<size_t> decisive_line(const std::vector<std::string>& lines) {
  const auto first = [&](const auto& matches) -> std::optional<size_t> {
    const auto found = std::find_if(lines.begin(), lines.end(), matches);
    if (found == lines.end()) return std::nullopt;
    return found - lines.begin();
  };
  if (const auto found = first(is_fatal_log)) return found;
  for (const std::string_view mark : kFatalMarks) {
    const auto has_mark = [&](const std::string& line) { return line.contains(mark); };
    if (const auto found = first(has_mark)) return found;
  }
  if (first([](const std::string& line) { return line.starts_with("Traceback "); })) {
    return lines.size() - 1;
  }
  return std::nullopt;
}

}  // namespace

std::string describe_exit(int wait_status) {
  if (!WIFSIGNALED(wait_status))
    return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  const char* name = sigabbrev_np(WTERMSIG(wait_status));
  return name != nullptr ? fmt::format("killed by SIG{}", name)
                         : fmt::format("killed by signal {}", WTERMSIG(wait_status));
}

std::string describe_death(std::string_view ending, std::string_view stderr_tail) {
  const std::vector<std::string> lines = lines_of(stderr_tail);
  const std::optional<size_t> decisive = decisive_line(lines);
  std::string message = decisive ? without_stamp(lines[*decisive]) + "\n" : "";
  message += ending;

  const size_t last_lines = lines.size() - std::min(lines.size(), kShownLines);
  const size_t begin = std::min(decisive.value_or(last_lines), last_lines);
  if (!lines.empty()) message += "\nstandard error:";
  for (size_t i = begin; i < std::min(lines.size(), begin + kShownLines); ++i) {
    message += "\n  " + lines[i];
  }
  return message;
}

}  // namespace shardcheck
