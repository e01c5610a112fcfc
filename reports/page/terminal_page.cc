#include <fmt/core.h>

#include <algorithm>

#include "reports/page/page.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr size_t kWidestCell = 110;
constexpr size_t kMostCodeLines = 40;

class TerminalPage : public Page {
 public:
  explicit TerminalPage(bool colour) : colour_(colour) {}

  Medium medium() const override { return Medium::Terminal; }

  // A terminal is read from the bottom, so the verdict and the totals come last.
  void headline(const std::string& subject, const Cell& verdict) override {
    ending_ = fmt::format("{}: {}\n", bold(one_line(subject)), paint(verdict));
  }

  void totals(const std::vector<Fact>& totals) override {
    std::vector<std::string> parts;
    for (const Fact& each : totals)
      parts.push_back(paint({each.value + " " + each.name, each.tone}));
    ending_.insert(0, joined(parts) + "\n");
  }

  void section(const std::string& title) override {
    if (!text_.empty()) text_ += '\n';
    text_ += bold(one_line(title)) + '\n';
    indent_ = "  ";
  }

  void paragraph(const Cell& text) override {
    for (const std::string& each : split(printable(text.text), '\n')) {
      line(painted(each, text.tone, colour_));
    }
  }

  void facts(const std::vector<Fact>& facts) override {
    size_t width = 0;
    for (const Fact& fact : facts) {
      if (!fact.value.empty()) width = std::max(width, character_count(one_line(fact.name)));
    }
    for (const Fact& fact : facts) {
      if (fact.value.empty()) continue;
      const std::string name = fmt::format("{:{}}", one_line(fact.name), width);
      line(paint({name, Tone::Quiet}) + "  " +
           painted(one_line(fact.value, 4000), fact.tone, colour_));
    }
  }

  void table(const Table& table) override {
    if (table.rows.empty()) return;
    const size_t shown = std::min(table.rows.size(), table.brief_rows);
    std::vector<std::vector<Cell>> rows(1);
    for (const Column& column : table.columns) rows[0].push_back({column.title, Tone::Quiet});
    rows.insert(rows.end(), table.rows.begin(), table.rows.begin() + shown);
    std::vector<size_t> widths(table.columns.size());
    for (std::vector<Cell>& row : rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        row[i].text = one_line(row[i].text, kWidestCell);
        widths[i] = std::max(widths[i], character_count(row[i].text));
      }
    }
    for (const std::vector<Cell>& row : rows) table_row(row, table.columns, widths);
    if (shown < table.rows.size()) {
      paragraph({fmt::format("and {} more", count_text(table.rows.size() - shown)), Tone::Quiet});
    }
  }

  void code(const std::string& caption, const std::string& text) override {
    if (text.empty()) return;
    paragraph({caption, Tone::Quiet});
    for (const std::string& each : split(abridged(text, kMostCodeLines), '\n')) line("  " + each);
  }

  void fold(const Fold& fold, const std::function<void()>& content) override {
    std::string title = bold(one_line(fold.title));
    if (!fold.badge.text.empty()) title = paint(fold.badge) + "  " + title;
    line(title + "  " + paint({fold.aside, Tone::Quiet}));
    indent_ += "  ";
    content();
    indent_.resize(indent_.size() - 2);
  }

  std::string finish() override { return ending_.empty() ? text_ : text_ + "\n" + ending_; }

 private:
  std::string paint(const Cell& cell) const {
    return painted(one_line(cell.text), cell.tone, colour_);
  }
  std::string bold(const std::string& text) const {
    return colour_ ? "\033[1m" + text + "\033[0m" : text;
  }

  void line(std::string_view text) {
    text_ += indent_;
    text_ += text.substr(0, text.find_last_not_of(' ') + 1);
    text_ += '\n';
  }

  void table_row(const std::vector<Cell>& row, const std::vector<Column>& columns,
                 const std::vector<size_t>& widths) {
    std::vector<std::string> cells;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - character_count(row[i].text), ' ');
      const std::string text = painted(row[i].text, row[i].tone, colour_);
      cells.push_back(columns[i].style == Column::Number ? padding + text : text + padding);
    }
    line(joined(cells, "  "));
  }

  bool colour_;
  std::string indent_;
  std::string text_;
  std::string ending_;
};

}  // namespace

std::unique_ptr<Page> terminal_page(bool colour) { return std::make_unique<TerminalPage>(colour); }

}  // namespace shardcheck::report
