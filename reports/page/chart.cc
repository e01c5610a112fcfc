#include "reports/page/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr Point kSize{350, 220};
constexpr double kLeft = 60;
constexpr double kRight = 322;
constexpr double kTop = 56;
constexpr double kBottom = 192;
constexpr size_t kMostTicks = 4;
constexpr double kCharacterWidth = 6.2;

// 1, 2 or 5 times a power of ten, of which four reach `highest`.
double grid_step(double highest) {
  if (!(highest > 1e-300 && highest < 1e300)) return 1;
  const double power = std::pow(10, std::floor(std::log10(highest / 4)));
  for (const double factor : {1, 2, 5}) {
    if (4 * factor * power >= highest) return factor * power;
  }
  return 10 * power;
}

class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {
    double highest = 0;
    for (const Chart::Line& line : chart.lines) {
      for (const Point& point : line.points) highest = std::max(highest, point.y);
    }
    step_ = grid_step(highest);
    steps_ = static_cast<int>(std::clamp(std::ceil(highest / step_), 1.0, 5.0));
  }

  std::string draw() {
    svg_.text({14, 23}, one_line(chart_.title, 38), "title");
    svg_.text({14, 39}, one_line(chart_.subtitle, 52), "quiet");
    draw_axes();
    for (const Chart::Line& line : chart_.lines) draw_line(line);
    for (const Chart::Mark& mark : chart_.marks) draw_mark(mark);
    draw_legend();
    return svg_.element(kSize);
  }

 private:
  Point place(Point value) const {
    const double first = chart_.ticks.front().x;
    const double span = chart_.ticks.back().x - first;
    return {kLeft + (kRight - kLeft) * (span > 0 ? (value.x - first) / span : 0.5),
            kBottom - (kBottom - kTop) * value.y / (step_ * steps_)};
  }

  void draw_axes() {
    for (int i = 0; i <= steps_; ++i) {
      const double y = place({0, i * step_}).y;
      svg_.line({{kLeft, y}, {kRight, y}}, "grid");
      svg_.text({kLeft - 7, y + 4}, i == 0 ? "0" : chart_.y_text(i * step_), "quiet end");
    }
    const size_t shown = std::min(chart_.ticks.size(), kMostTicks);
    for (size_t i = 0; i < shown; ++i) {
      const Chart::Tick& tick =
          chart_.ticks[i * (chart_.ticks.size() - 1) / std::max<size_t>(shown - 1, 1)];
      svg_.text({place({tick.x, 0}).x, kBottom + 17}, tick.label, "quiet middle");
    }
  }

  void draw_line(const Chart::Line& line) {
    std::vector<Point> points;
    for (const Point& point : line.points) points.push_back(place(point));
    svg_.line(points, fmt::format("curve hue{}{}", line.hue, line.dashed ? " dashed" : ""));
    const double radius = points.size() > 20 ? 1.8 : 3;
    for (size_t i = 0; i < line.tips.size(); ++i) {
      svg_.dot(points[i], radius, fmt::format("dot hue{}", line.hue), line.tips[i]);
    }
  }

  void draw_mark(const Chart::Mark& mark) {
    const double x = place({mark.x, 0}).x;
    const std::string tone = mark.is_bad ? "bad" : "good";
    svg_.line({{x, kTop}, {x, kBottom}}, "mark dashed " + tone);
    svg_.dot({x, kTop}, 3, "mark " + tone, mark.tip);
    svg_.text({x - 5, kBottom - 6}, mark.label, "end " + tone);
  }

  void draw_legend() {
    double x = kSize.x - 14;
    for (auto line = chart_.lines.rbegin(); line != chart_.lines.rend(); ++line) {
      if (line->label.empty()) continue;
      svg_.text({x, 39}, line->label, "quiet end");
      x -= kCharacterWidth * character_count(line->label) + 6;
      svg_.dot({x, 35}, 3.5, fmt::format("dot hue{}", line->hue));
      x -= 13;
    }
  }

  const Chart& chart_;
  Svg svg_;
  double step_ = 1;
  int steps_ = 1;
};

}  // namespace

std::string charts_html(const std::vector<Chart>& charts) {
  std::string html = "<div class=\"charts\">";
  for (const Chart& chart : charts) html += Plot(chart).draw();
  return html + "</div>";
}

}  // namespace shardcheck::report
