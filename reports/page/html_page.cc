#include <fmt/core.h>

#include <array>

#include "reports/page/page.h"
#include "reports/page/style.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr size_t kMostCodeLines = 200;

// The empty icon stops browsers from asking a server for one.
constexpr std::string_view kFrame = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{drawing_style}{page_style}</style>
</head>
<body>
<nav><a class="brand" href="#"><i></i>shardcheck</a>{links}</nav>
<main>
<section>
{body}</section>
</main>
<script>{script}</script>
</body>
</html>
)";

std::string_view css_class(Column::Style style) {
  constexpr std::array kClasses = {"text", "code", "number", "status", "drawing"};
  return kClasses[style];
}

class HtmlPage : public Page {
 public:
  Medium medium() const override { return Medium::Html; }

  void headline(const std::string& subject, const Cell& verdict) override {
    title_ = escaped(verdict.text + " · " + subject);
    body_ += fmt::format("<header><p>{}</p><h1 class=\"{}\">{}</h1></header>\n", escaped(subject),
                         css_class(verdict.tone), escaped(verdict.text));
  }

  void totals(const std::vector<Fact>& totals) override {
    body_ += "<div class=\"totals\">";
    for (const Fact& each : totals) {
      body_ += fmt::format("<div><b class=\"{}\">{}</b>{}</div>", css_class(each.tone),
                           escaped(each.value), escaped(each.name));
    }
    body_ += "</div>\n";
  }

  void section(const std::string& title) override {
    ++sections_;
    links_ += fmt::format("<a href=\"#section-{}\">{}</a>", sections_, escaped(title));
    body_ += fmt::format("</section>\n<section id=\"section-{}\"><h2>{}</h2>\n", sections_,
                         escaped(title));
  }

  void paragraph(const Cell& text) override {
    body_ += fmt::format("<p class=\"{}\">{}</p>\n", css_class(text.tone), escaped(text.text));
  }

  void facts(const std::vector<Fact>& facts) override {
    body_ += "<dl>";
    for (const Fact& fact : facts) {
      if (fact.value.empty()) continue;
      body_ += fmt::format("<dt>{}</dt><dd class=\"{}\">{}</dd>", escaped(fact.name),
                           css_class(fact.tone), escaped(fact.value));
    }
    body_ += "</dl>\n";
  }

  void table(const Table& table) override {
    if (table.rows.empty()) return;
    body_ += "<div class=\"table\"><table><thead><tr>";
    for (const Column& column : table.columns) {
      body_ +=
          fmt::format("<th class=\"{}\">{}</th>", css_class(column.style), escaped(column.title));
    }
    body_ += "</tr></thead><tbody>\n";
    for (const std::vector<Cell>& row : table.rows) {
      body_ += "<tr>";
      for (size_t i = 0; i < row.size(); ++i) {
        const Column::Style style = table.columns[i].style;
        body_ +=
            fmt::format("<td class=\"{} {}\">{}</td>", css_class(style), css_class(row[i].tone),
                        style == Column::Drawing ? row[i].text : escaped(row[i].text));
      }
      body_ += "</tr>\n";
    }
    body_ += "</tbody></table></div>\n";
  }

  void code(const std::string& caption, const std::string& text) override {
    if (text.empty()) return;
    body_ += fmt::format("<figure><figcaption>{}</figcaption><pre>{}</pre></figure>\n",
                         escaped(caption), escaped(abridged(text, kMostCodeLines)));
  }

  void fold(const Fold& fold, const std::function<void()>& content) override {
    body_ += fmt::format("<details id=\"item-{}\"{}><summary>", ++folds_, fold.open ? " open" : "");
    if (!fold.badge.text.empty()) {
      body_ += fmt::format("<span class=\"badge {}\">{}</span>", css_class(fold.badge.tone),
                           escaped(fold.badge.text));
    }
    body_ += fmt::format("<b>{}</b><small>{}</small></summary><div>\n",
                         escaped(one_line(fold.title)), escaped(fold.aside));
    content();
    body_ += "</div></details>\n";
  }

  void drawing(const std::string& markup) override { body_ += markup + "\n"; }

  void filter() override {
    body_ +=
        "<div class=\"filter\"><input type=\"search\" placeholder=\"Filter\" "
        "aria-label=\"Filter\"><output></output></div>\n";
  }

  std::string finish() override {
    return fmt::format(kFrame, fmt::arg("title", title_),
                       fmt::arg("drawing_style", drawing_style()),
                       fmt::arg("page_style", page_style()), fmt::arg("links", links_),
                       fmt::arg("body", body_), fmt::arg("script", page_script()));
  }

 private:
  std::string title_;
  std::string links_;
  std::string body_;
  int sections_ = 0;
  int folds_ = 0;
};

}  // namespace

std::unique_ptr<Page> html_page() { return std::make_unique<HtmlPage>(); }

}  // namespace shardcheck::report
