#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/io/sink.h"
#include "present/pictures/palette.h"

namespace tickscope::internal {

// All text is raw: the writer escapes it.
struct FlameBox {
  std::string label;
  std::string place;    // "src/cart.ts:88", or empty. Search looks at this and the label.
  std::string tooltip;  // Figures, shown under the label and the place.
  double weight = 0;    // In any unit. At least the sum of its children's.
  Color fill{};         // Light enough to carry dark text.
  uint32_t parent = 0;  // An index lower than its own.
};

struct FlameGraph {
  std::string title;
  std::string subtitle;
  std::vector<LegendEntry> legend;
  std::vector<FlameBox> boxes;  // The first is the root. Siblings are drawn in this order.
};

inline constexpr int kDefaultPictureWidth = 1600;

// Boxes with less of the root's weight than this are never drawn, so need not be built.
constexpr double LeastFlameShare(int width_px) { return 0.25 / width_px; }

// An SVG file with the root on top, and zoom, search and tooltips in a browser. It draws a number
// of boxes that the width bounds, the heaviest first, and says so if that leaves some out.
void WriteFlameGraph(const FlameGraph& graph, int width_px, Sink& out);

}  // namespace tickscope::internal
