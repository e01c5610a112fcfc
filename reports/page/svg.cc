#include "reports/page/svg.h"

#include <fmt/core.h>

#include "reports/page/style.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

std::string tip_element(std::string_view tip) {
  return tip.empty() ? "" : "<title>" + escaped(tip) + "</title>";
}

std::string size_attributes(Point size) {
  return fmt::format(R"(width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}")", size.x,
                     size.y);
}

}  // namespace

void Svg::text(Point at, std::string_view text, std::string_view classes) {
  shapes_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\">{}</text>\n", at.x, at.y,
                         classes, escaped(text));
}

void Svg::rectangle(Point corner, Point size, std::string_view classes, std::string_view tip,
                    double opacity) {
  shapes_ += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"2\" "
      "class=\"{}\"{}>{}</rect>\n",
      corner.x, corner.y, size.x, size.y, classes,
      opacity < 1 ? fmt::format(" opacity=\"{:.2f}\"", opacity) : "", tip_element(tip));
}

void Svg::dot(Point at, double radius, std::string_view classes, std::string_view tip) {
  shapes_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" class=\"{}\">{}</circle>\n",
                         at.x, at.y, radius, classes, tip_element(tip));
}

void Svg::line(const std::vector<Point>& points, std::string_view classes) {
  shapes_ += fmt::format("<polyline class=\"{}\" points=\"", classes);
  for (const Point& point : points) shapes_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  shapes_ += "\"/>\n";
}

std::string Svg::element(Point size) const {
  return fmt::format("<svg {}>\n{}</svg>", size_attributes(size), shapes_);
}

std::string Svg::file(Point size) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" {}>\n<style>{}</style>\n"
      "<rect class=\"sheet\" width=\"100%\" height=\"100%\"/>\n{}</svg>\n",
      size_attributes(size), drawing_style(), shapes_);
}

}  // namespace shardcheck::report
