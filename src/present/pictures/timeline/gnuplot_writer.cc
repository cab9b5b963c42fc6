#include <algorithm>
#include <array>
#include <cmath>

#include "present/pictures/timeline/writers.h"

namespace tickscope::internal {
namespace {

// Within single quotes gnuplot runs no `command`, and expands no @macro and no backslash. The text
// is printable, so it holds no line break. "noenhanced" keeps ^, _ and braces as they are.
std::string QuoteForGnuplot(std::string_view text) {
  std::string quoted = "'";
  for (size_t i = 0; i < text.size(); ++i) {
    // gnuplot's SVG driver leaves "]]>" and "&amp;" unescaped. An invisible word joiner breaks
    // up those sequences.
    if (quoted.ends_with("]]") && text[i] == '>') quoted += "\u2060";
    if (quoted.ends_with('&') && text.substr(i).starts_with("amp;")) quoted += "\u2060";
    quoted.append(text[i] == '\'' ? 2 : 1, text[i]);
  }
  return quoted + "'";
}

std::string OnScreen(const TimelineScene& scene, double x, double y) {
  return fmt::format("screen {:.5f},{:.5f}", x / scene.width, 1 - y / scene.height);
}

// Writes the swatches, leader lines and labels that lie over the panels. Every plot command draws
// all labels that have been set, so they are set only after the panels, for one last empty plot.
void WriteGnuplotOverlay(const TimelineScene& scene, Sink& out) {
  constexpr std::array<std::string_view, 3> kAlignments = {"left", "center", "right"};
  for (const SceneBar& swatch : scene.swatches) {
    out.Print(
        "set object rectangle from {} to {} front noclip fillcolor rgb '{}' fillstyle solid 1 "
        "noborder\n",
        OnScreen(scene, swatch.area.x, swatch.area.y),
        OnScreen(scene, swatch.area.right(), swatch.area.bottom()), HexOf(swatch.color));
  }
  for (const SceneLine& line : scene.leaders) {
    out.Print("set arrow from {} to {} front nohead linewidth 0.6 linecolor rgb '{}'\n",
              OnScreen(scene, line.x1, line.y1), OnScreen(scene, line.x2, line.y2),
              HexOf(kDimTextColor));
  }
  for (const SceneText& text : scene.texts) {
    out.Print("set label {} at {} {} front noenhanced textcolor rgb '{}'\n",
              QuoteForGnuplot(text.text), OnScreen(scene, text.x, text.y),
              kAlignments[Index(text.anchor)], HexOf(text.color));
  }
}

void WriteGnuplotAxes(const TimelineScene& scene, const ScenePanel& panel, Interval range,
                      Sink& out) {
  const Area& area = panel.area;
  out.Print("set lmargin at screen {:.5f}\nset rmargin at screen {:.5f}\n", area.x / scene.width,
            area.right() / scene.width);
  out.Print("set tmargin at screen {:.5f}\nset bmargin at screen {:.5f}\n",
            1 - area.y / scene.height, 1 - area.bottom() / scene.height);
  out.Print("set xrange [{:.6f}:{:.6f}]\nset yrange [{:.1f}:{:.1f}]\nset y2range [0:{:.9f}]\n",
            range.start, range.end, area.bottom(), area.y, area.height / panel.pixels_per_pause_ms);
  if (panel.time_marks.empty()) {
    out.Write("unset xtics\n");
    return;
  }
  out.Print("set xtics out nomirror scale 0.5 offset 0,0.45 textcolor rgb '{}' (",
            HexOf(kDimTextColor));
  for (const AxisMark& mark : panel.time_marks)
    out.Print("{}{} {:.6f}", &mark == panel.time_marks.data() ? "" : ", ",
              QuoteForGnuplot(mark.label), mark.value);
  out.Write(")\n");
}

void WriteGnuplotPanel(const TimelineScene& scene, const ScenePanel& panel, Sink& out) {
  // gnuplot refuses a range that is empty, or tiny compared with the values of its ends.
  const double least_length = std::max(0.001, std::abs(panel.range.start) * 1e-9);
  const Interval range{panel.range.start,
                       std::max(panel.range.end, panel.range.start + least_length)};
  WriteGnuplotAxes(scene, panel, range, out);
  out.Write("plot '-' using 1:3:1:2:3:4:5 with boxxyerror fillcolor rgb variable");
  if (!panel.pauses.empty())
    out.Print(", '-' using 1:2 axes x1y2 with impulses linecolor rgb '{}'", HexOf(kPauseColor));
  out.Write("\n# start_ms end_ms top_px bottom_px colour\n");
  const auto time_at = [&](double x) {
    return range.start + (x - panel.area.x) / panel.area.width * range.length();
  };
  for (const SceneBar& bar : panel.bars)
    out.Print("{:.6f} {:.6f} {} {} 0x{:06x}\n", time_at(bar.area.x), time_at(bar.area.right()),
              bar.area.y, bar.area.bottom(), static_cast<uint32_t>(bar.color));
  out.Write("e\n");
  if (panel.pauses.empty()) return;
  out.Write("# start_ms duration_ms\n");
  for (const Interval pause : panel.pauses)
    out.Print("{:.6f} {:.6f}\n", pause.start, pause.length());
  out.Write("e\n");
}

}  // namespace

void WriteTimelineGnuplot(const TimelineScene& scene, Sink& out) {
  out.Print(R"(# A timeline by tickscope. Draw it with one of:
#   gnuplot FILE > timeline.svg
#   gnuplot -e "set terminal pngcairo size {0},{1} font 'DejaVu Sans Mono,9'" FILE > timeline.png
set encoding utf8
if (strstrt(' unknown qt wxt x11 aqua windows ', ' '.GPVAL_TERM.' ') > 0) {{
  set terminal svg size {0},{1} font 'DejaVu Sans Mono,{2}' background '{3}'
}}
unset key
unset ytics
set border 1 linecolor rgb '{4}'
set style fill solid 1 noborder
set multiplot
)",
            scene.width, scene.height, kSceneFontPx, HexOf(kPaperColor), HexOf(kDimTextColor));
  for (const ScenePanel& panel : scene.panels) WriteGnuplotPanel(scene, panel, out);
  WriteGnuplotOverlay(scene, out);
  out.Write(
      "unset border\nunset xtics\nset xrange [0:1]\nset yrange [0:1]\nplot -1\nunset multiplot\n");
}

}  // namespace tickscope::internal
