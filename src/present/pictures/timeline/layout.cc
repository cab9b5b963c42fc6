#include "present/pictures/timeline/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text/unicode.h"
#include "present/pictures/timeline/pause_labels.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

using Anchor = SceneText::Anchor;

constexpr double kEdgePx = 12;
constexpr size_t kLabelCharacters = 21;
constexpr double kPlotLeftPx = 226;
constexpr double kPlotRightPx = 40;
constexpr double kLinePx = 18;
constexpr double kSectionGapPx = 8;
constexpr double kAxisPx = 26;
constexpr double kLeastLanePx = 14;

constexpr Color kTrackColor{0xf3f4f6};
constexpr Color kStallColor{0xf4a582};
constexpr Color kDeoptColor{0x444444};
constexpr std::array<Color, 3> kLaneColors = {Color{0x33557a}, Color{0x7c9cbf}, Color{0xaab0b8}};

// In the order of CodeKind. JavaScript has warm colours, which darken as it is optimised, and the
// engine's own code has cool ones. Neighbours also differ in lightness, for colour-blind readers.
constexpr std::array<Color, kCodeKindNames.size()> kKindColors = {
    Color{0xfee391}, Color{0xfdae3b}, Color{0xd95f0e}, Color{0x7f2704}, Color{0xe0b48c},
    Color{0xaa4499}, Color{0xee99cc}, Color{0x99ddff}, Color{0x5b8ff9}, Color{0x332288},
    Color{0x44aa99}, Color{0x1c4b47}, Color{0xcccccc}};

std::string FitSceneText(std::string_view text, double room_px) {
  return ClipEnd(Printable(text), static_cast<size_t>(std::max(1.0, room_px / kSceneCharacterPx)));
}

// Calls `visit(first, count, value)` for each run of equal values.
template <typename Value, typename Visit>
void VisitRuns(const std::vector<Value>& values, const Visit& visit) {
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first]) ++end;
    visit(static_cast<double>(first), static_cast<double>(end - first), values[first]);
  }
}

// Lays out one thread, top to bottom.
class PanelLayout {
 public:
  PanelLayout(const View& view, const ThreadTimeline& plot, int width_px)
      : view_(view),
        plot_(plot),
        columns_(static_cast<size_t>(width_px - kPlotLeftPx - kPlotRightPx)),
        lanes_(LanesInColumns(plot, columns_)),
        panel_{.area = {kPlotLeftPx, 0, static_cast<double>(columns_), 0}, .range = plot.range} {}

  ThreadId thread() const { return plot_.thread; }

  // The panel's height if a lane is `lane_px` high. It is linear in `lane_px`, which lets the
  // caller solve for the lane height that fills the picture.
  double HeightWith(double lane_px) const {
    const size_t rows =
        lanes_.size() + (plot_.stalls.empty() ? 1 : 2) + (plot_.deopts.empty() ? 0 : 2);
    const double pauses =
        plot_.pauses.empty() ? 0 : kSectionGapPx + static_cast<double>(kLabelledPauses) * lane_px;
    return (static_cast<double>(rows) + kTimelineFrames / 2.0) * lane_px +
           (plot_.deopts.empty() ? 1 : 2) * kSectionGapPx + pauses + kAxisPx;
  }

  void AddTo(TimelineScene& scene, double top, double lane_px) && {
    scene_ = &scene;
    y_ = panel_.area.y = top;
    lane_px_ = lane_px;
    if (!plot_.stalls.empty()) AddStalls();
    for (const LaneColumns& lane : lanes_) AddLane(lane);
    y_ += kSectionGapPx;
    AddKinds();
    if (!plot_.deopts.empty()) AddDeopts();
    if (!plot_.pauses.empty()) AddPauses();
    panel_.area.height = y_ - top;
    panel_.time_marks = TimeMarks(plot_.range, columns_ / 110);
    scene.panels.push_back(std::move(panel_));
  }

 private:
  // Takes the next row, and returns the area to draw in.
  Area TakeRow(double height, double gap = 2) {
    const Area area{panel_.area.x, std::round(y_), panel_.area.width,
                    std::round(y_ + height) - std::round(y_) - gap};
    panel_.bars.push_back({area, kTrackColor});
    y_ += height;
    return area;
  }

  void Label(double y, std::string label, std::string figure) {
    scene_->texts.push_back({kEdgePx, y, std::move(label)});
    if (!figure.empty())
      scene_->texts.push_back({kPlotLeftPx - 8, y, std::move(figure), Anchor::kEnd, kDimTextColor});
  }

  size_t ColumnOf(double time) const {
    return std::min(columns_ - 1,
                    static_cast<size_t>(std::max(0.0, panel_.XOf(time) - panel_.area.x)));
  }

  void AddStalls() {
    const Area row = TakeRow(lane_px_);
    std::vector<bool> is_taken(columns_);
    std::map<size_t, std::string> labels;
    double total_ms = 0;
    for (const auto& [span, stall] : plot_.stalls) {
      total_ms += span.length();
      const size_t first = ColumnOf(span.start);
      const size_t count = std::max<size_t>(1, ColumnOf(span.end) - first);
      if (count == 1 && is_taken[first]) continue;
      std::fill_n(is_taken.begin() + first, count, true);
      const std::string text =
          fmt::format("{} {}", FormatDuration(stall.duration),
                      stall.is_startup ? "start-up" : ShortName(view_.functions[stall.function]));
      const Area area{row.x + static_cast<double>(first), row.y,
                      static_cast<double>(count > 3 ? count - 1 : count), row.height};
      panel_.bars.push_back({area, stall.is_startup ? kRuleColor : kStallColor,
                             ClipEnd(Printable(text), 200) + " at " + FormatDuration(stall.start)});
      labels.emplace(first, text);
    }
    // A label starts in its stall's bar, and may run on as far as the next bar.
    for (auto label = labels.begin(); label != labels.end(); ++label) {
      const size_t end = std::next(label) == labels.end() ? columns_ : std::next(label)->first;
      const double room = static_cast<double>(end - label->first) - 6;
      if (room >= 8 * kSceneCharacterPx)
        scene_->texts.push_back({row.x + static_cast<double>(label->first) + 3,
                                 row.y + row.height / 2, FitSceneText(label->second, room)});
    }
    Label(row.y + row.height / 2, "stalls ~", FormatPercent(plot_.ShareOf(total_ms)));
  }

  // A bar's height shows how much of its column's time the lane took, but is at least 3 pixels.
  void AddLane(const LaneColumns& lane) {
    const Area row = TakeRow(lane_px_);
    Label(row.y + row.height / 2, LaneLabel(lane, kLabelCharacters),
          FormatPercent(plot_.ShareOf(lane.total_ms)));
    VisitRuns(lane.levels, [&](double first, double count, uint8_t level) {
      const double height = std::round(3 + (row.height - 3) * (level - 1) / (kFullColumn - 1));
      if (level > 0)
        panel_.bars.push_back(
            {{row.x + first, row.bottom() - height, count, height}, kLaneColors[Index(lane.kind)]});
    });
  }

  void AddKinds() {
    Label(y_ + lane_px_ / 2 - 1, "running code ~", "");
    Label(y_ + lane_px_ * (1 + kTimelineFrames / 4.0) - 8, "its 8 nearest callers ~", "");
    scene_->texts.push_back({kEdgePx, y_ + lane_px_ * (1 + kTimelineFrames / 4.0) + 8,
                             "innermost on top", Anchor::kStart, kDimTextColor});
    for (size_t depth = 0; depth <= kTimelineFrames; ++depth) {
      const Area row = depth == 0 ? TakeRow(lane_px_) : TakeRow(lane_px_ / 2, 1);
      VisitRuns(KindsInColumns(plot_, depth, columns_),
                [&](double first, double count, CodeKind kind) {
                  if (kind != CodeKind::kNone)
                    panel_.bars.push_back(
                        {{row.x + first, row.y, count, row.height}, kKindColors[Index(kind)]});
                });
    }
  }

  std::string DescribeDeopt(const Deopt& deopt) const {
    const Profile& profile = *view_.profile;
    std::string text = FormatCount(deopt.code_size, "byte");
    if (deopt.code != kNo<CodeId>)
      text.append(" of ").append(
          profile.strings[profile.functions[profile.code[deopt.code].function].name]);
    if (!profile.strings[deopt.reason].empty())
      text.append(": ").append(profile.strings[deopt.reason]);
    return ClipEnd(Printable(text), 200);
  }

  void AddDeopts() {
    y_ += kSectionGapPx;
    const Area row = TakeRow(2 * lane_px_);
    std::vector<const Deopt*> largest(columns_);
    uint64_t most_bytes = 1;
    for (const auto& [time, deopt] : plot_.deopts) {
      const Deopt*& held = largest[ColumnOf(time)];
      if (held == nullptr || deopt->code_size > held->code_size) held = deopt;
      most_bytes = std::max(most_bytes, deopt->code_size);
    }
    Label(row.y + row.height / 2 - 7, "deoptimisations", FormatCount(plot_.deopts.size()));
    scene_->texts.push_back(
        {kEdgePx, row.y + row.height / 2 + 7,
         FitSceneText("largest " + FormatCount(most_bytes, "byte"), kPlotLeftPx - 2 * kEdgePx),
         Anchor::kStart, kDimTextColor});
    for (size_t i = 0; i < columns_; ++i) {
      if (largest[i] == nullptr) continue;
      const double height =
          std::max(3.0, std::round(row.height * static_cast<double>(largest[i]->code_size) /
                                   static_cast<double>(most_bytes)));
      panel_.bars.push_back({{row.x + static_cast<double>(std::min(i, columns_ - 2)),
                              row.bottom() - height, 2, height},
                             kDeoptColor,
                             DescribeDeopt(*largest[i])});
    }
  }

  void AddPauses() {
    y_ += kSectionGapPx;
    const Area room{panel_.area.x, y_, panel_.area.width,
                    static_cast<double>(kLabelledPauses) * lane_px_};
    y_ = room.bottom();
    const double longest = plot_.pauses.front().span.length();
    panel_.pixels_per_pause_ms = (room.height - kPauseLabelPx / 2) / longest;
    Label(room.y + room.height / 2, "pauses", "");
    for (const AxisMark& mark : TimeMarks({0, longest}, 4)) {
      const double y = std::round(room.bottom() - mark.value * panel_.pixels_per_pause_ms);
      if (mark.value == 0) continue;
      panel_.bars.push_back({{room.x, y, room.width, 1}, kTrackColor});
      scene_->texts.push_back({kPlotLeftPx - 8, y, mark.label, Anchor::kEnd, kDimTextColor});
    }
    std::vector<bool> is_taken(columns_);
    for (const Pause& pause : plot_.pauses) {
      if (!is_taken[ColumnOf(pause.span.start)]) panel_.pauses.push_back(pause.span);
      is_taken[ColumnOf(pause.span.start)] = true;
    }
    LabelPauses(std::span(plot_.pauses).first(std::min(plot_.pauses.size(), kLabelledPauses)),
                panel_, room, *scene_);
  }

  const View& view_;
  const ThreadTimeline& plot_;
  size_t columns_;
  std::vector<LaneColumns> lanes_;
  ScenePanel panel_;
  TimelineScene* scene_ = nullptr;
  double y_ = 0;
  double lane_px_ = 0;
};

// Adds the legend of the kinds of code that occur. Returns the y coordinate below it.
double AddKindLegend(const std::vector<const ThreadTimeline*>& plots, double y,
                     TimelineScene& scene) {
  std::array<bool, kCodeKindNames.size() + 1> is_used{};
  for (const ThreadTimeline* plot : plots) {
    for (const KindStack& tick : plot->ticks) {
      for (const CodeKind kind : tick.kinds) is_used[Index(kind)] = true;
    }
  }
  double x = kPlotLeftPx;
  for (size_t i = 0; i < kCodeKindNames.size(); ++i) {
    if (!is_used[i]) continue;
    if (x == kPlotLeftPx)
      scene.texts.push_back({kEdgePx, y, "kinds of code", Anchor::kStart, kDimTextColor});
    const double width = 17 + kSceneCharacterPx * static_cast<double>(kCodeKindNames[i].size());
    if (x + width > scene.width - kEdgePx) {
      x = kPlotLeftPx;
      y += kLinePx;
    }
    scene.swatches.push_back({{x, y - 6, 12, 12}, kKindColors[i]});
    scene.texts.push_back({x + 17, y, std::string(kCodeKindNames[i])});
    x = std::round(x + width + 16);
  }
  return y + kLinePx;
}

}  // namespace

TimelineScene LayOutTimeline(const View& view, const Timeline& timeline, int width_px,
                             int height_px) {
  TimelineScene scene{.width = width_px};
  const double text_room = width_px - 2 * kEdgePx;
  scene.texts.push_back({kEdgePx, 18, FitSceneText(ProgramName(view), kPlotLeftPx - 2 * kEdgePx),
                         Anchor::kStart, kTextColor, true});
  scene.texts.push_back({kPlotLeftPx, 18,
                         FitSceneText(DescribeTime(view), width_px - kPlotLeftPx - kEdgePx),
                         Anchor::kStart, kDimTextColor});
  const std::vector<const ThreadTimeline*> plots = BusiestThreads(timeline, kMostTimelineThreads);
  double y = AddKindLegend(plots, 40, scene);

  std::vector<PanelLayout> panels;
  panels.reserve(plots.size());
  const double heading_px = timeline.threads.size() > 1 ? kLinePx + 6 : 0;
  double fixed_px = y + kLinePx;
  double lane_count = 0;
  for (const ThreadTimeline* plot : plots) {
    const PanelLayout& panel = panels.emplace_back(view, *plot, width_px);
    fixed_px += heading_px + panel.HeightWith(0);
    lane_count += panel.HeightWith(1) - panel.HeightWith(0);
  }
  constexpr int kUsualHeightPx = 600;
  if (height_px == 0 && panels.size() <= 1) height_px = kUsualHeightPx;
  const double lane_px = std::max(kLeastLanePx, (height_px - fixed_px) / std::max(1.0, lane_count));
  scene.height =
      std::max(height_px, static_cast<int>(std::lround(fixed_px + lane_count * lane_px)));
  for (PanelLayout& panel : panels) {
    if (heading_px > 0)
      scene.texts.push_back(
          {kEdgePx, y + kLinePx / 2,
           FitSceneText(DescribeThread(view, timeline, panel.thread()), text_room), Anchor::kStart,
           kTextColor, true});
    const double top = y + heading_px;
    y = top + panel.HeightWith(lane_px);
    std::move(panel).AddTo(scene, top, lane_px);
  }
  scene.texts.push_back({kEdgePx, y + 5, FitSceneText(TimelineFootnote(timeline), text_room),
                         Anchor::kStart, kDimTextColor});
  return scene;
}

}  // namespace tickscope::internal
