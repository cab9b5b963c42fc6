#include "present/pictures/flame_graph.h"

#include <algorithm>
#include <cmath>

#include "base/text/unicode.h"
#include "embedded/flame_script.h"
#include "present/pictures/xml.h"

namespace tickscope::internal {
namespace {

// Sizes in pixels. flame_graph.js reads those that it needs from the attribute data-layout.
constexpr int kFlameMargin = 12;
constexpr int kFlameRow = 18;
constexpr double kFlameCharacter = 7.25;  // The width of a character in 12 px monospace.
constexpr double kFlamePadding = 3;

constexpr int kSearchRoom = 400;
constexpr size_t kMostFlameRows = 512;
constexpr size_t kBoxesPerPixel = 8;
constexpr size_t kLongestTooltipLine = 300;

struct PlacedBox {
  const FlameBox* box;
  double left;  // This and the width are shares of the root's width.
  double width;
  size_t row;
};

struct FlameLayout {
  std::vector<PlacedBox> boxes;  // Parents first.
  size_t rows = 0;
  bool is_partial = false;
};

// The weight that a box must exceed for the picture to stay within its number of boxes.
double WeightToExceed(const std::vector<FlameBox>& boxes, int width_px) {
  const size_t most = kBoxesPerPixel * width_px;
  if (boxes.size() <= most) return 0;
  std::vector<double> weights;
  weights.reserve(boxes.size());
  for (const FlameBox& box : boxes) weights.push_back(box.weight);
  std::nth_element(weights.begin(), weights.begin() + most, weights.end(), std::greater<>());
  // Boxes as heavy as the root are always kept. Each fills a row, so the row limit bounds them.
  return std::min(weights[most], std::nextafter(boxes.front().weight, 0.0));
}

FlameLayout LayOutFlames(const std::vector<FlameBox>& boxes, int width_px) {
  FlameLayout layout;
  if (boxes.empty() || boxes.front().weight <= 0) return layout;
  const double floor = WeightToExceed(boxes, width_px);
  struct Slot {
    double next_child = 0;
    size_t row = 0;
    bool is_drawn = false;
  };
  std::vector<Slot> slots(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    const double width = boxes[i].weight / boxes.front().weight;
    if (i > 0) {
      Slot& parent = slots[boxes[i].parent];
      slots[i] = {parent.next_child, parent.row + 1};
      parent.next_child += width;
      if (!parent.is_drawn || width < LeastFlameShare(width_px)) continue;
      if (boxes[i].weight <= floor || slots[i].row >= kMostFlameRows) {
        layout.is_partial = true;
        continue;
      }
    }
    slots[i].is_drawn = true;
    layout.boxes.push_back({&boxes[i], slots[i].next_child, width, slots[i].row});
    layout.rows = std::max(layout.rows, slots[i].row + 1);
  }
  return layout;
}

std::string FitFlameText(std::string_view text, double room_px,
                         double character_px = kFlameCharacter) {
  const double columns = room_px / character_px;
  if (columns < 3) return "";
  return EscapeXml(ClipEnd(Printable(text), static_cast<size_t>(columns)));
}

// Draws the title, the subtitle and the legend. Returns the y coordinate at which the boxes start.
int DrawFlameHeader(const FlameGraph& graph, int width_px, Sink& out) {
  const int room = width_px - 2 * kFlameMargin;
  out.Print("<text id=\"title\" x=\"{}\" y=\"26\">{}</text>\n", kFlameMargin,
            FitFlameText(graph.title, room - kSearchRoom, 9.7));
  out.Print("<text class=\"dim\" x=\"{}\" y=\"48\">{}</text>\n", kFlameMargin,
            FitFlameText(graph.subtitle, room));
  int y = 60;
  double x = 0;
  for (const LegendEntry& entry : graph.legend) {
    const double width = 17 + kFlameCharacter * DisplayWidth(Printable(entry.label));
    if (x > 0 && x + width > room) {
      x = 0;
      y += kFlameRow;
    }
    out.Print(
        "<rect x=\"{:.0f}\" y=\"{}\" width=\"12\" height=\"12\" rx=\"2\" fill=\"{}\"/>"
        "<text x=\"{:.0f}\" y=\"{}\">{}</text>\n",
        kFlameMargin + x, y, HexOf(entry.color), kFlameMargin + x + 17, y + 10,
        EscapeXml(entry.label));
    x += width + 18;
  }
  out.Print("<text id=\"details\" class=\"dim\" x=\"{}\" y=\"{}\"></text>\n", kFlameMargin, y + 31);
  return y + 40;
}

void DrawFlameBox(const PlacedBox& placed, int top, int room_px, Sink& out) {
  const auto line = [](std::string_view text) {
    return EscapeXml(ClipEnd(Printable(text), kLongestTooltipLine));
  };
  const FlameBox& box = *placed.box;
  const double x = kFlameMargin + placed.left * room_px;
  const double width = placed.width * room_px;
  const size_t y = top + placed.row * kFlameRow;
  out.Print("<g data-box=\"{:.7f} {:.7f} {}\"><title>{}\n{}\n{}</title>", placed.left, placed.width,
            placed.row, line(box.label), line(box.place), line(box.tooltip));
  out.Print(R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/>)", x, y,
            width - std::min(1.0, width / 4), kFlameRow - 1, HexOf(box.fill));
  if (const std::string label = FitFlameText(box.label, width - 2 * kFlamePadding); !label.empty())
    out.Print(R"(<text x="{:.1f}" y="{}">{}</text>)", x + kFlamePadding, y + 13, label);
  out.Write("</g>\n");
}

}  // namespace

void WriteFlameGraph(const FlameGraph& graph, int width_px, Sink& out) {
  const FlameLayout layout = LayOutFlames(graph.boxes, width_px);
  const int room = width_px - 2 * kFlameMargin;
  StringSink header;
  const int top = DrawFlameHeader(graph, width_px, header);
  const size_t bottom = top + layout.rows * kFlameRow;
  const std::string_view footnote = layout.boxes.empty() ? "There is nothing to draw."
                                    : layout.is_partial
                                        ? "The thinnest and deepest boxes are left out; --focus, "
                                          "--range or a larger --width shows them."
                                        : "";
  out.Print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<style>
text {{ font: 12px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: {2}; white-space: pre }}
#title {{ font-size: 16px; font-weight: bold }}
.dim {{ fill: {3} }}
#boxes g {{ cursor: pointer }}
#boxes g:hover rect {{ stroke: {2} }}
#boxes .above {{ opacity: 0.55 }}
#boxes .hidden {{ display: none }}
#boxes.searching g:not(.match) {{ opacity: 0.3 }}
#boxes .match rect {{ stroke: {2} }}
</style>
<rect width="100%" height="100%" fill="{4}"/>
)",
            width_px, bottom + kFlameMargin + (footnote.empty() ? 0 : kFlameRow), HexOf(kTextColor),
            HexOf(kDimTextColor), HexOf(kPaperColor));
  out.Write(header.text());
  out.Print("<g id=\"boxes\" data-layout=\"{} {} {} {} {}\">\n", kFlameMargin, room,
            kFlameCharacter, kFlamePadding, kSearchRoom);
  for (const PlacedBox& placed : layout.boxes) DrawFlameBox(placed, top, room, out);
  out.Write("</g>\n");
  if (!footnote.empty())
    out.Print("<text class=\"dim\" x=\"{}\" y=\"{}\">{}</text>\n", kFlameMargin, bottom + 16,
              FitFlameText(footnote, room));
  out.Print("<script><![CDATA[\n{}]]></script>\n</svg>\n", embedded::kFlameScript);
}

}  // namespace tickscope::internal
