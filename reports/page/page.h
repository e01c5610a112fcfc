#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// A report is said once, to a Page, which sets it for the terminal, as Markdown or as HTML.
// Every string but a drawing's markup is plain text, and the page keeps it so.
namespace shardcheck::report {

enum class Medium : uint8_t { Terminal, Markdown, Html };
enum class Tone : uint8_t { Plain, Good, Bad, Warning, Quiet };

struct Cell {
  std::string text;
  Tone tone = Tone::Plain;
};

struct Column {
  enum Style : uint8_t {
    Text,
    Code,
    Number,
    Status,   // in HTML, filled with its tone
    Drawing,  // its cells hold markup, so only an HTML page takes it
  };
  std::string title;
  Style style = Text;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  size_t brief_rows = 20;  // where the terminal and Markdown stop
};

struct Fact {
  std::string name;
  std::string value;  // a fact without one is left out
  Tone tone = Tone::Plain;
};

// The one line that stands for what a fold hides.
struct Fold {
  std::string title;
  Cell badge;
  std::string aside;
  bool open = false;
};

class Page {
 public:
  virtual ~Page() = default;

  virtual Medium medium() const = 0;
  bool is_html() const { return medium() == Medium::Html; }

  virtual void headline(const std::string& subject, const Cell& verdict) = 0;
  virtual void totals(const std::vector<Fact>& totals) = 0;
  virtual void section(const std::string& title) = 0;
  virtual void paragraph(const Cell& text) = 0;
  virtual void facts(const std::vector<Fact>& facts) = 0;
  virtual void table(const Table& table) = 0;
  virtual void code(const std::string& caption, const std::string& text) = 0;
  virtual void fold(const Fold& fold, const std::function<void()>& content) = 0;
  // Only HTML shows these. A filter narrows the folds and rows of its section.
  virtual void drawing(const std::string& /*markup*/) {}
  virtual void filter() {}

  virtual std::string finish() = 0;
};

std::unique_ptr<Page> terminal_page(bool colour);
std::unique_ptr<Page> markdown_page();
std::unique_ptr<Page> html_page();

using Content = std::function<void(Page&)>;

std::string for_terminal(const Content& content, bool colour);
std::string as_markdown(const Content& content);
// Writes summary.md and report.html.
void write_pages(const Content& content, const std::string& dir);

// The tone of an exit status.
Tone tone_of_status(int exit_status);
// `tone` for a count above zero, and quiet for none.
Fact total(const std::string& name, int64_t count, Tone tone = Tone::Plain);
// In a terminal's colour for the tone.
std::string painted(const std::string& text, Tone tone, bool colour);
// The class in page/style.h.
std::string_view css_class(Tone tone);

}  // namespace shardcheck::report
