#include "reports/excerpt_picture.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/page/style.h"
#include "reports/page/text.h"

namespace shardcheck::report {
namespace {

constexpr size_t kMostGroupsAsText = 4;
constexpr size_t kMostRowsAsText = 3;
constexpr size_t kTextWidth = 72;

// Replicas that hold the same thing.
struct Group {
  const Excerpt::OnDevice* held = nullptr;
  std::vector<int> devices;
  int hue = 0;

  bool is_wrong() const { return held->wrong_count > 0 || held->misshapen; }
};

std::vector<Group> groups_of(const Excerpt& excerpt) {
  std::vector<Group> groups;
  for (const Excerpt::OnDevice& on : excerpt.devices) {
    const auto same = std::find_if(groups.begin(), groups.end(), [&](const Group& group) {
      return group.held->box == on.box && group.held->elements == on.elements &&
             group.held->wrong_count == on.wrong_count && group.held->misshapen == on.misshapen;
    });
    if (same != groups.end()) {
      same->devices.push_back(on.device);
    } else {
      groups.push_back({&on, {on.device}, static_cast<int>(groups.size() % kHues)});
    }
  }
  return groups;
}

std::string state_text(const Excerpt::OnDevice& held) {
  if (held.misshapen) return "a buffer of shape " + to_text(*held.misshapen);
  return held.wrong_count > 0 ? count_text(held.wrong_count) + " wrong" : "right";
}

std::string group_text(const Group& group) {
  return devices_text(group.devices) + " at " + to_text(group.held->box);
}

std::string caption_of(const Excerpt& excerpt) {
  std::string text =
      fmt::format("{}: {}{}", excerpt.value, short_name(excerpt.dtype), to_text(excerpt.shape));
  if (excerpt.window != whole_box(excerpt.shape)) text += ", showing " + to_text(excerpt.window);
  if (excerpt.omitted_devices > 0)
    text += ", without " + counted(excerpt.omitted_devices, "device");
  return text;
}

Range columns_of(const Excerpt& excerpt) {
  const std::optional<size_t> across = across_dimension(excerpt.shape);
  return across ? excerpt.window[*across] : Range{0, 1};
}

// "[2,:,0]": the row of element `at`, with `columns` in the dimension that lies across.
std::string row_label(const Excerpt& excerpt, int64_t at, const std::string& columns) {
  std::vector<std::string> parts;
  for (const int64_t index : index_in_window(excerpt.window, at)) {
    parts.push_back(parts.size() == across_dimension(excerpt.shape) ? columns
                                                                    : std::to_string(index));
  }
  return "[" + joined(parts, ",") + "]";
}

//   [0,2:5]  expected  3   4  5
//            got       6*  4  5
std::string row_as_text(const Excerpt& excerpt, std::vector<Excerpt::Element> row) {
  const auto width_of = [&](const Excerpt::Element& element) {
    return std::max(element.got.size(), excerpt.expected[element.at].size());
  };
  size_t total = 0;
  for (const Excerpt::Element& element : row) total += width_of(element) + 2;
  while (total > kTextWidth && row.size() > 1) {
    const auto dropped = row.front().wrong ? row.end() - 1 : row.begin();
    total -= width_of(*dropped) + 2;
    row.erase(dropped);
  }
  std::string expected;
  std::string got;
  for (const Excerpt::Element& element : row) {
    expected += fmt::format(" {:>{}} ", excerpt.expected[element.at], width_of(element));
    got += fmt::format(" {:>{}}{}", element.got, width_of(element), element.wrong ? '*' : ' ');
  }
  const Range columns = columns_of(excerpt);
  const int64_t first = columns.begin + row.front().at % columns.size();
  const std::string label =
      row_label(excerpt, row.front().at, fmt::format("{}:{}", first, first + row.size()));
  return fmt::format("  {}  expected {}\n  {:{}}  got      {}\n", label, expected, "", label.size(),
                     got);
}

std::string wrong_rows_as_text(const Excerpt& excerpt, const Excerpt::OnDevice& held) {
  const int64_t width = columns_of(excerpt).size();
  std::string text;
  size_t shown = 0;
  for (auto begin = held.elements.begin();
       begin != held.elements.end() && shown < kMostRowsAsText;) {
    const auto end = std::find_if(begin, held.elements.end(), [&](const Excerpt::Element& element) {
      return element.at / width != begin->at / width;
    });
    if (std::any_of(begin, end, [](const Excerpt::Element& element) { return element.wrong; })) {
      text += row_as_text(excerpt, {begin, end});
      ++shown;
    }
    begin = end;
  }
  return text;
}

std::string as_text(const Excerpt& excerpt, const std::vector<Group>& groups) {
  std::string text;
  std::vector<int> also_wrong;
  std::vector<int> right;
  size_t shown = 0;
  for (const Group& group : groups) {
    if (group.is_wrong() && shown++ < kMostGroupsAsText) {
      text += fmt::format("{}: {}\n{}", group_text(group), state_text(*group.held),
                          wrong_rows_as_text(excerpt, *group.held));
    } else {
      std::vector<int>& rest = group.is_wrong() ? also_wrong : right;
      rest.append_range(group.devices);
    }
  }
  if (!also_wrong.empty()) text += devices_text(also_wrong) + ": also wrong\n";
  if (!right.empty()) text += devices_text(right) + ": right\n";
  return text;
}

struct Square {
  const Group* group = nullptr;
  const Excerpt::Element* element = nullptr;
};
using Layer = std::vector<Square>;  // one for each element of the window

// Groups share a layer unless they overlap, so replicas that disagree are drawn side by side.
// The wrong ones come first, next to what was expected.
std::vector<Layer> layers_of(const Excerpt& excerpt, const std::vector<Group>& groups) {
  std::vector<const Group*> ordered;
  for (const Group& group : groups)
    ordered.insert(group.is_wrong() ? ordered.begin() : ordered.end(), &group);
  std::vector<Layer> layers(1, Layer(excerpt.expected.size()));
  for (const Group* group : ordered) {
    const std::vector<Excerpt::Element>& elements = group->held->elements;
    auto layer = std::find_if(layers.begin(), layers.end(), [&](const Layer& each) {
      return std::none_of(elements.begin(), elements.end(), [&](const Excerpt::Element& element) {
        return each[element.at].group != nullptr;
      });
    });
    if (layer == layers.end()) layer = layers.emplace(layer, excerpt.expected.size());
    for (const Excerpt::Element& element : elements) (*layer)[element.at] = {group, &element};
  }
  return layers;
}

std::string square_html(const Square& square, const std::string& expected, bool show_got) {
  if (square.group == nullptr) return fmt::format("<td>{}</td>", show_got ? "" : escaped(expected));
  if (!show_got || !square.element->wrong) {
    return fmt::format("<td class=\"held hue{}\">{}</td>", square.group->hue,
                       escaped(show_got ? square.element->got : expected));
  }
  return fmt::format("<td class=\"held hue{} wrong\" title=\"expected {}\">{}</td>",
                     square.group->hue, escaped(expected), escaped(square.element->got));
}

std::string layer_html(const Excerpt& excerpt, const Layer& layer, std::string_view caption) {
  const Range columns = columns_of(excerpt);
  std::string html = fmt::format("<table><caption>{}</caption><tr><th></th>", caption);
  for (int64_t column = columns.begin; column < columns.end; ++column) {
    html += fmt::format("<th>{}</th>", column);
  }
  for (size_t at = 0; at < layer.size(); ++at) {
    if (at % columns.size() == 0) html += "</tr><tr><th>" + row_label(excerpt, at, ":") + "</th>";
    html += square_html(layer[at], excerpt.expected[at], caption != "Expected");
  }
  return html + "</tr></table>";
}

std::string as_html(const Excerpt& excerpt, const std::vector<Group>& groups) {
  std::string html = "<div class=\"arrays\">";
  if (!excerpt.expected.empty()) {
    const std::vector<Layer> layers = layers_of(excerpt, groups);
    html += layer_html(excerpt, layers[0], "Expected");
    for (size_t i = 0; i < layers.size(); ++i) {
      html += layer_html(excerpt, layers[i], i == 0 ? "Got" : "Got, on other replicas");
    }
  }
  html += "</div><ul class=\"legend\">";
  for (const Group& group : groups) {
    html +=
        fmt::format("<li><i class=\"hue{}\"></i>{}: <span class=\"{}\">{}</span></li>", group.hue,
                    group_text(group), css_class(group.is_wrong() ? Tone::Bad : Tone::Quiet),
                    state_text(*group.held));
  }
  return html + "</ul>";
}

}  // namespace

void show_excerpt(Page& page, const Excerpt& excerpt) {
  const std::vector<Group> groups = groups_of(excerpt);
  if (page.is_html()) {
    page.paragraph({caption_of(excerpt)});
    page.drawing(as_html(excerpt, groups));
  } else {
    page.code(caption_of(excerpt), as_text(excerpt, groups));
  }
}

}  // namespace shardcheck::report
