#pragma once

#include <string_view>

namespace shardcheck::report {

// Classes hue0 to hue11 colour devices and curves.
inline constexpr int kHues = 12;

// Colours for light and dark, and what SVG needs. It stands alone in an SVG file.
std::string_view drawing_style();
std::string_view page_style();
// The page reads well without it; it adds filters, copying and links to folds.
std::string_view page_script();

}  // namespace shardcheck::report
