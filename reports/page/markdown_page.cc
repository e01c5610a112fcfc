#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "reports/page/page.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t kMostBytes = 60'000;
constexpr size_t kMostCodeLines = 24;
constexpr size_t kWidestCell = 160;

bool is_word_at(std::string_view text, size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

// GitHub makes links of @name, #12 and addresses even when they are escaped. A zero-width space
// after the character at `at` stops that.
bool would_link(std::string_view text, size_t at) {
  const std::string_view head = text.substr(0, at + 1);
  const bool is_reference = head.ends_with('@') || (head.ends_with('#') && !head.ends_with("&#"));
  return (is_reference && is_word_at(text, at + 1)) || head.ends_with(":/") ||
         head.ends_with("www");
}

// Puts a backslash before each of the `special` characters.
std::string defused(std::string_view text, std::string_view special) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool inside_word = text[i] == '_' && is_word_at(text, i - 1) && is_word_at(text, i + 1);
    if (special.contains(text[i]) && !inside_word) result += '\\';
    result += text[i];
    if (would_link(text, i)) result += "&#8203;";
  }
  return result;
}

std::string prose(std::string_view text, size_t limit = 600) {
  return defused(one_line(text, limit), "\\`*_[]<>|&~#$");
}

// Enough backticks that the text cannot close them.
std::string fence_for(std::string_view text, size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

std::string table_cell(const Cell& cell, Column::Style style) {
  if (cell.text.empty()) return "";
  // Inside a table, no escape keeps both a backslash and a bar intact in a code span.
  if (style == Column::Code && cell.text.find_first_of("|`") == std::string::npos) {
    return "`" + one_line(cell.text, kWidestCell) + "`";
  }
  const std::string text = prose(cell.text, kWidestCell);
  return cell.tone == Tone::Bad ? "**" + text + "**" : text;
}

std::string table_line(const std::vector<std::string>& cells) {
  return "| " + joined(cells, " | ") + " |\n";
}

std::string_view sign_of(Tone tone) {
  if (tone == Tone::Good) return "✅";
  return tone == Tone::Bad ? "❌" : "⚠️";
}

class MarkdownPage : public Page {
 public:
  Medium medium() const override { return Medium::Markdown; }

  void headline(const std::string& subject, const Cell& verdict) override {
    block(
        fmt::format("## {} {}: {}\n", sign_of(verdict.tone), prose(subject), prose(verdict.text)));
  }

  void totals(const std::vector<Fact>& totals) override {
    std::vector<std::string> parts;
    for (const Fact& each : totals) {
      parts.push_back(fmt::format("**{}** {}", prose(each.value), prose(each.name)));
    }
    block(joined(parts, " · ") + "\n");
  }

  void section(const std::string& title) override { block("### " + prose(title) + "\n"); }

  void paragraph(const Cell& text) override {
    const bool warns = text.tone == Tone::Warning || text.tone == Tone::Bad;
    block(warns ? fmt::format("> {} {}\n", sign_of(text.tone), prose(text.text))
                : prose(text.text) + "\n");
  }

  void facts(const std::vector<Fact>& facts) override {
    std::string list;
    for (const Fact& fact : facts) {
      if (fact.value.empty()) continue;
      list += fmt::format("- **{}:** {}\n", prose(fact.name), prose(fact.value));
    }
    block(list);
  }

  void table(const Table& table) override {
    if (table.rows.empty()) return;
    std::vector<std::string> titles;
    std::vector<std::string> rules;
    for (const Column& column : table.columns) {
      titles.push_back(prose(column.title));
      rules.emplace_back(column.style == Column::Number ? "--:" : "---");
    }
    std::string text = table_line(titles) + table_line(rules);
    const size_t shown = std::min(table.rows.size(), table.brief_rows);
    for (size_t row = 0; row < shown; ++row) {
      std::vector<std::string> cells;
      for (const Cell& cell : table.rows[row]) {
        cells.push_back(table_cell(cell, table.columns[cells.size()].style));
      }
      text += table_line(cells);
    }
    block(text);
    if (shown < table.rows.size()) {
      block(fmt::format("{} more in report.html.\n", count_text(table.rows.size() - shown)));
    }
  }

  void code(const std::string& caption, const std::string& text) override {
    if (text.empty()) return;
    const std::string shown = abridged(text, kMostCodeLines);
    block(fmt::format("{0}\n{1}\n{2}\n{1}\n", prose(caption), fence_for(shown, 3), shown));
  }

  void fold(const Fold& fold, const std::function<void()>& content) override {
    const std::string title = one_line(joined_unless_empty({fold.title, fold.aside}, " · "));
    const bool opened = block("<details><summary>" + defused(escaped(title), "") + "</summary>\n");
    content();
    if (opened) text_ += "</details>\n\n";
  }

  std::string finish() override {
    return is_full_ ? text_ + "The rest is in report.html.\n" : text_.substr(0, text_.size() - 1);
  }

 private:
  bool block(const std::string& text) {
    is_full_ = is_full_ || text_.size() + text.size() > kMostBytes;
    if (!is_full_ && !text.empty()) text_ += text + "\n";
    return !is_full_;
  }

  std::string text_;
  bool is_full_ = false;
};

}  // namespace

std::unique_ptr<Page> markdown_page() { return std::make_unique<MarkdownPage>(); }

}  // namespace shardcheck::report
