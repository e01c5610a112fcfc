#include "reports/page/page.h"

#include <array>

#include "reports/page/text.h"
#include "spec/files.h"

namespace shardcheck::report {
namespace {

std::string set_on(Page& page, const Content& content) {
  content(page);
  return page.finish();
}

}  // namespace

std::string for_terminal(const Content& content, bool colour) {
  return set_on(*terminal_page(colour), content);
}

std::string as_markdown(const Content& content) { return set_on(*markdown_page(), content); }

void write_pages(const Content& content, const std::string& dir) {
  write_file(dir + "/summary.md", as_markdown(content));
  write_file(dir + "/report.html", set_on(*html_page(), content));
}

Tone tone_of_status(int exit_status) {
  if (exit_status == 0) return Tone::Good;
  return exit_status == 1 ? Tone::Bad : Tone::Warning;
}

Fact total(const std::string& name, int64_t count, Tone tone) {
  return {name, count_text(count), count > 0 ? tone : Tone::Quiet};
}

std::string painted(const std::string& text, Tone tone, bool colour) {
  constexpr std::array kCodes = {"", "\033[32m", "\033[1;31m", "\033[33m", "\033[2m"};
  if (!colour || tone == Tone::Plain || text.empty()) return text;
  return kCodes[static_cast<size_t>(tone)] + text + "\033[0m";
}

std::string_view css_class(Tone tone) {
  constexpr std::array kClasses = {"plain", "good", "bad", "warning", "quiet"};
  return kClasses[static_cast<size_t>(tone)];
}

}  // namespace shardcheck::report
