#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/io/sink.h"
#include "present/pictures/palette.h"

// A flame graph as a tree of boxes, whatever they stand for, and the writer that draws it as SVG.

namespace tickscope::internal {

// One box. All its text is raw, and the writer escapes it.
struct FlameBox {
  std::string label;
  std::string place;    // "src/cart.ts:88", or empty. Search looks at this and the label.
  std::string tooltip;  // Figures, shown under the label and the place.
  double weight = 0;    // In any unit. At least the sum of its children's.
  Color fill{};         // Light enough to carry dark text.
  uint32_t parent = 0;  // The index of its parent, which is lower than its own.
};

struct FlameGraph {
  std::string title;
  std::string subtitle;
  std::vector<LegendEntry> legend;
  std::vector<FlameBox> boxes;  // The first is the root. Siblings are drawn in this order.
};

inline constexpr int kDefaultPictureWidth = 1600;

// A box with a smaller share of the root's weight is never drawn, so callers need not build it.
constexpr double LeastFlameShare(int width_px) { return 0.25 / width_px; }

// Writes an SVG file with the root on top. In a browser it has zoom, search and tooltips. The
// number of boxes is limited in proportion to the width. If there are more, the heaviest are drawn
// and a footnote says so.
void WriteFlameGraph(const FlameGraph& graph, int width_px, Sink& out);

}  // namespace tickscope::internal
