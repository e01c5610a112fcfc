#include <fmt/core.h>

#include <algorithm>

#include "reports/explain/explanation.h"
#include "reports/explain/grids.h"
#include "reports/page/svg.h"
#include "reports/page/text.h"

namespace shardcheck {
namespace report {
namespace {

constexpr double kMargin = 24;
constexpr double kWidth = 960;
constexpr double kLineHeight = 18;
constexpr double kCharacterWidth = 7.4;
constexpr size_t kLineCharacters = 120;
constexpr size_t kMostDevices = 16;
constexpr size_t kMostLines = 24;

double width_of(std::string_view text) { return kCharacterWidth * character_count(text); }

double widest(const std::vector<std::string>& texts) {
  double width = 0;
  for (const std::string& text : texts) width = std::max(width, width_of(text));
  return width;
}

// Sets lines of text one below another, and panels side by side while they fit.
class Sheet {
 public:
  void draw(const Explanation& explanation) {
    write(explanation.name, "title");
    for (const std::string& mesh : explanation.meshes) write("mesh " + mesh, "quiet");
    for (const std::string& remark : explanation.remarks) write(remark, "quiet");
    for (const Explanation::Value& value : explanation.values) {
      if (!value.shards.empty()) draw_holders(value);
    }
    list_undrawn(explanation.values);
    if (explanation.refusal) {
      write(fmt::format("Refused by rule {}: {}", explanation.refusal->rule,
                        explanation.refusal->message),
            "bad");
    }
    if (explanation.traffic) draw_traffic(explanation);
    end_row();
    at_.y += kMargin;
  }

  std::string file() const { return svg_.file({width_, at_.y}); }

 private:
  void end_row() {
    at_ = {kMargin, at_.y + row_height_};
    row_height_ = 0;
  }

  Point reserve(Point size) {
    if (at_.x + size.x + kMargin > kWidth) end_row();
    const Point corner{at_.x, at_.y + kLineHeight / 2};
    at_.x += size.x + 1.5 * kMargin;
    row_height_ = std::max(row_height_, size.y + 1.5 * kLineHeight);
    width_ = std::max(width_, corner.x + size.x + kMargin);
    return corner;
  }

  void write(const std::string& text, std::string_view classes) {
    end_row();
    std::vector<std::string> lines(1);
    for (const std::string& word : split(one_line(text, 1000), ' ')) {
      if (lines.back().size() + word.size() > kLineCharacters) lines.emplace_back();
      lines.back() += word + " ";
    }
    for (const std::string& line : lines) {
      at_.y += kLineHeight;
      svg_.text({kMargin, at_.y - 4}, line, classes);
    }
  }

  void draw_holders(const Explanation::Value& value) {
    const HolderGrid grid = holder_grid(value);
    const std::string title = one_line(value.name + ": " + value.type, kLineCharacters);
    const std::string source = one_line(value.source, 60);
    const double labels_width = widest(grid.rows) + 4;
    Point block{std::max(widest(grid.columns), 160.0 / grid.columns.size()),
                std::max(26.0, 104.0 / grid.rows.size())};
    for (const auto& row : grid.blocks) {
      for (const HolderGrid::Block& each : row)
        block.x = std::max(block.x, width_of(each.holders) + 12);
    }
    const Point corner = reserve({std::max({labels_width + block.x * grid.columns.size(),
                                            width_of(title), width_of(source)}),
                                  3 * kLineHeight + block.y * grid.rows.size()});
    svg_.text({corner.x, corner.y + 14}, title, "mono");
    svg_.text({corner.x, corner.y + 30}, source, "quiet");
    const Point first{corner.x + labels_width, corner.y + 3 * kLineHeight};
    for (size_t column = 0; column < grid.columns.size(); ++column) {
      svg_.text({first.x + (column + 0.5) * block.x, first.y - 5}, grid.columns[column],
                "quiet mono middle");
    }
    for (size_t row = 0; row < grid.rows.size(); ++row) {
      const double baseline = first.y + (row + 0.5) * block.y + 4;
      svg_.text({first.x - 6, baseline}, grid.rows[row], "quiet mono end");
      for (size_t column = 0; column < grid.columns.size(); ++column) {
        const auto& [holders, hue] = grid.blocks[row][column];
        if (holders.empty()) continue;
        const double left = first.x + column * block.x;
        svg_.rectangle({left, first.y + row * block.y}, block, fmt::format("tile hue{}", hue));
        svg_.text({left + block.x / 2, baseline}, holders, "mono middle");
      }
    }
  }

  void list_undrawn(const std::vector<Explanation::Value>& values) {
    size_t count = 0;
    for (const Explanation::Value& value : values) {
      if (!value.shards.empty() || ++count > kMostLines) continue;
      write(
          joined_unless_empty({value.name + ": " + value.type, value.source, value.remark}, " · "),
          "mono");
    }
    if (count > kMostLines) write("and " + counted(count - kMostLines, "more value"), "quiet");
  }

  void draw_links(const TrafficGrid& grid) {
    const size_t count = grid.labels.size();
    int64_t most = 1;
    for (const auto& row : grid.bytes)
      most = std::max(most, *std::max_element(row.begin(), row.end()));
    // Where devices are joined, a column shows only its first.
    std::vector<std::string> columns;
    for (const std::string& label : grid.labels) columns.push_back(split(label, '-').front());
    const Point square{std::max(widest(columns) + 2, 26.0), 26};
    const double labels_width = widest(grid.labels) + 10;
    const Point corner = reserve(
        {std::max(labels_width + square.x * count, 300.0), square.y * (count + 1) + kLineHeight});
    svg_.text({corner.x, corner.y + 14},
              "From row to column; the strongest colour is " + bytes_text(most), "quiet");
    const Point first{corner.x + labels_width, corner.y + kLineHeight + square.y};
    for (size_t from = 0; from < count; ++from) {
      svg_.text({first.x + (from + 0.5) * square.x, first.y - 6}, columns[from], "quiet middle");
      svg_.text({first.x - 6, first.y + (from + 0.5) * square.y + 4}, grid.labels[from],
                "quiet end");
      for (size_t to = 0; to < count; ++to) {
        const int64_t bytes = grid.bytes[from][to];
        svg_.rectangle(
            {first.x + to * square.x, first.y + from * square.y}, {square.x - 2, square.y - 2},
            bytes > 0 ? "heat" : "band",
            fmt::format("{} to {}: {}", grid.labels[from], grid.labels[to], bytes_text(bytes)),
            bytes > 0 ? 0.2 + 0.8 * bytes / most : 1);
      }
    }
  }

  void draw_traffic(const Explanation& explanation) {
    const Traffic& traffic = *explanation.traffic;
    write(traffic_text(explanation), "title");
    if (!traffic.links.empty()) draw_links(traffic_grid(traffic.links, kMostDevices));
    std::vector<std::string> lines;
    for (const Traffic::Step& step : traffic.steps) {
      if (lines.size() == kMostLines) {
        lines.push_back(fmt::format("and {} more", traffic.steps.size() - kMostLines));
        break;
      }
      lines.push_back(fmt::format("{}: {}, {}", one_line(step.op, 40), step.collective,
                                  bytes_text(step.received_bytes)));
    }
    if (lines.empty()) return;
    const Point corner = reserve({widest(lines), kLineHeight * lines.size()});
    for (size_t i = 0; i < lines.size(); ++i)
      svg_.text({corner.x, corner.y + 14 + i * kLineHeight}, lines[i], "mono");
  }

  Svg svg_;
  Point at_{kMargin, kMargin};
  double row_height_ = 0;
  double width_ = kWidth;
};

}  // namespace
}  // namespace report

std::string explanations_as_svg(std::span<const Explanation> explanations) {
  report::Sheet sheet;
  for (const Explanation& explanation : explanations) sheet.draw(explanation);
  return sheet.file();
}

}  // namespace shardcheck
