#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shardcheck::report {

struct Point {
  double x = 0;
  double y = 0;
};

// Shapes styled by the classes of page/style.h. Texts and tips are plain text.
class Svg {
 public:
  void text(Point at, std::string_view text, std::string_view classes = "");
  void rectangle(Point corner, Point size, std::string_view classes, std::string_view tip = "",
                 double opacity = 1);
  void dot(Point at, double radius, std::string_view classes, std::string_view tip = "");
  void line(const std::vector<Point>& points, std::string_view classes);

  // For a page.
  std::string element(Point size) const;
  // With its own style and background.
  std::string file(Point size) const;

 private:
  std::string shapes_;
};

}  // namespace shardcheck::report
