#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "source/category.h"

// The colours that the pictures and the page share.

namespace tickscope::internal {

// A colour as 0xRRGGBB.
enum class Color : uint32_t {};

// "#rrggbb", as SVG, CSS and gnuplot take it.
std::string HexOf(Color color);

// Mixes two colours: an `amount` of 0 gives `from`, and 1 gives `to`.
Color Blend(Color from, Color to, double amount);

inline constexpr Color kTextColor{0x1a1a1a};
inline constexpr Color kDimTextColor{0x5f6368};
inline constexpr Color kRuleColor{0xd9dce1};
inline constexpr Color kPaperColor{0xffffff};

// Paul Tol's "light" scheme: distinct under the common kinds of colour blindness, and light enough
// to carry dark text. In the order of Category.
inline constexpr std::array<Color, kCategoryNames.size()> kCategoryColors = {
    Color{0xee8866}, Color{0xeedd88}, Color{0x77aadd}, Color{0xbbcc33}, Color{0xffaabb},
    Color{0x99ddff}, Color{0x44bb99}, Color{0xaaaa00}, Color{0xdddddd}};

constexpr Color ColorOf(Category category) { return kCategoryColors[Index(category)]; }

struct LegendEntry {
  std::string label;
  Color color{};
};

}  // namespace tickscope::internal
