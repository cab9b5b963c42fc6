#include <algorithm>
#include <array>
#include <cmath>

#include "present/pictures/timeline/writers.h"
#include "present/pictures/xml.h"

namespace tickscope::internal {
namespace {

double ToTenths(double px) { return std::round(px * 10) / 10; }

// Consecutive bars of one colour share a <path>, which takes a third of the bytes that a <rect> for
// each would. A bar with a tooltip needs a path of its own.
void WriteSvgBars(const std::vector<SceneBar>& bars, Sink& out) {
  const SceneBar* path_start = nullptr;
  for (const SceneBar& bar : bars) {
    if (path_start == nullptr) {
      path_start = &bar;
      out.Print(R"(<path fill="{}" d=")", HexOf(bar.color));
    }
    out.Print("M{} {}h{}v{}h{}z", ToTenths(bar.area.x), ToTenths(bar.area.y),
              ToTenths(bar.area.width), ToTenths(bar.area.height), -ToTenths(bar.area.width));
    const SceneBar* next = &bar == &bars.back() ? nullptr : &bar + 1;
    if (next != nullptr && next->color == bar.color && next->tooltip.empty() && bar.tooltip.empty())
      continue;
    out.Write(bar.tooltip.empty() ? "\"/>\n"
                                  : "\"><title>" + EscapeXml(bar.tooltip) + "</title></path>\n");
    path_start = nullptr;
  }
}

void WriteSvgText(const SceneText& text, Sink& out) {
  constexpr std::array<std::string_view, 3> kAnchors = {"", R"( text-anchor="middle")",
                                                        R"( text-anchor="end")"};
  out.Print("<text x=\"{}\" y=\"{}\" fill=\"{}\"{}{}>{}</text>\n", ToTenths(text.x),
            std::round(text.y + kSceneFontPx / 3.0), HexOf(text.color),
            kAnchors[Index(text.anchor)], text.is_bold ? R"( font-weight="bold")" : "",
            EscapeXml(text.text));
}

void WriteSvgPanel(const ScenePanel& panel, Sink& out) {
  const double foot = std::round(panel.area.bottom());
  out.Write("<g shape-rendering=\"crispEdges\">\n");
  WriteSvgBars(panel.bars, out);
  std::vector<SceneBar> marks = {{{panel.area.x, foot, panel.area.width, 1}, kDimTextColor}};
  for (const AxisMark& mark : panel.time_marks) {
    marks.push_back({{std::floor(panel.XOf(mark.value)), foot, 1, 5}, kDimTextColor});
    WriteSvgText(
        {panel.XOf(mark.value), foot + 14, mark.label, SceneText::Anchor::kMiddle, kDimTextColor},
        out);
  }
  for (const Interval pause : panel.pauses) {
    const double height = std::max(1.0, std::round(pause.length() * panel.pixels_per_pause_ms));
    marks.push_back({{std::floor(panel.XOf(pause.start)), foot - height, 1, height}, kPauseColor});
  }
  WriteSvgBars(marks, out);
  out.Write("</g>\n");
}

}  // namespace

void WriteTimelineSvg(const TimelineScene& scene, Sink& out) {
  out.Print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<style>text {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {2}px; white-space: pre }}</style>
<rect width="100%" height="100%" fill="{3}"/>
)",
            scene.width, scene.height, kSceneFontPx, HexOf(kPaperColor));
  for (const ScenePanel& panel : scene.panels) WriteSvgPanel(panel, out);
  for (const SceneLine& line : scene.leaders)
    out.Print("<path stroke=\"{}\" stroke-width=\"0.6\" d=\"M{} {}L{} {}\"/>\n",
              HexOf(kDimTextColor), ToTenths(line.x1), ToTenths(line.y1), ToTenths(line.x2),
              ToTenths(line.y2));
  WriteSvgBars(scene.swatches, out);
  for (const SceneText& text : scene.texts) WriteSvgText(text, out);
  out.Write("</svg>\n");
}

}  // namespace tickscope::internal
