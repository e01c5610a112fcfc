#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/page/svg.h"

namespace shardcheck::report {

// Lines over two linear axes. The upright one starts at zero, so that noise looks as small as it
// is.
struct Chart {
  std::string title;
  std::string subtitle;
  std::function<std::string(double)> y_text;

  struct Line {
    std::string label;  // for the legend; may be empty
    int hue = 0;
    bool dashed = false;
    std::vector<Point> points;
    std::vector<std::string> tips;  // one for each point, which then gets a dot; or none
  };
  std::vector<Line> lines;

  struct Tick {
    double x = 0;
    std::string label;
  };
  std::vector<Tick> ticks;  // ascending; they span the axis, and a few are shown

  struct Mark {
    double x = 0;
    std::string label;
    std::string tip;
    bool is_bad = false;
  };
  std::vector<Mark> marks;
};

// The charts in a grid.
std::string charts_html(const std::vector<Chart>& charts);

}  // namespace shardcheck::report
