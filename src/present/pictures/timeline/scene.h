#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/plot_clock.h"
#include "present/pictures/palette.h"
#include "present/results/timeline_output.h"

namespace tickscope::internal {

// A timeline laid out in pixels from the top left, so that SVG and gnuplot draw the same picture.
// Text is printable but not escaped. It is set in a monospace font of the following size.
inline constexpr int kSceneFontPx = 12;
inline constexpr double kSceneCharacterPx = 7.25;

struct Area {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  bool Overlaps(const Area& other) const {
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
  }
};

struct SceneBar {
  Area area;
  Color color{};
  std::string tooltip;
};

struct SceneText {
  enum class Anchor : uint8_t { kStart, kMiddle, kEnd };
  double x = 0;
  double y = 0;  // The vertical middle of the text.
  std::string text;
  Anchor anchor = Anchor::kStart;
  Color color = kTextColor;
  bool is_bold = false;
};

struct SceneLine {
  double x1 = 0;
  double y1 = 0;
  double x2 = 0;
  double y2 = 0;
};

// The part of the picture that is drawn against one thread's time axis.
struct ScenePanel {
  Area area;
  Interval range;
  std::vector<AxisMark> time_marks;
  std::vector<SceneBar> bars;    // Later ones cover earlier ones.
  std::vector<Interval> pauses;  // Drawn as vertical lines that rise from the panel's foot.
  double pixels_per_pause_ms = 1;

  double XOf(double time_ms) const {
    return area.x +
           (range.length() > 0 ? (time_ms - range.start) / range.length() * area.width : 0);
  }
};

struct TimelineScene {
  int width = 0;
  int height = 0;
  std::vector<ScenePanel> panels;
  std::vector<SceneBar> swatches;  // These, the leaders and the texts lie over the panels.
  std::vector<SceneLine> leaders;
  std::vector<SceneText> texts;
};

inline constexpr Color kPauseColor{0x882255};

}  // namespace tickscope::internal
