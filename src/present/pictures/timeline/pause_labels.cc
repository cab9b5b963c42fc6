#include "present/pictures/timeline/pause_labels.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/lists.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

constexpr double kBesideImpulsePx = 6;

class PauseLabeller {
 public:
  PauseLabeller(const ScenePanel& panel, Area room) : panel_(panel), room_(room) {
    for (const Interval pause : panel.pauses) impulses_.push_back(ImpulseOf(pause));
  }

  void Add(const Pause& pause, TimelineScene& scene) {
    const std::string text = DescribePause(pause);
    const Area impulse = ImpulseOf(pause.span);
    const std::optional<Area> place =
        BestPlace(impulse, kSceneCharacterPx * static_cast<double>(DisplayWidth(text)));
    if (!place) return;
    const SceneLine leader = LeaderOf(impulse, *place);
    labels_.push_back(*place);
    leaders_.push_back(BoundsOf(leader));
    scene.swatches.push_back(
        {{place->x - 1, place->y + 1, place->width + 2, place->height - 2}, kPaperColor});
    scene.swatches.push_back({{impulse.x - 2, impulse.y - 2, 5, 5}, kPauseColor});
    if (std::hypot(leader.x2 - leader.x1, leader.y2 - leader.y1) > kPauseLabelPx * 0.75)
      scene.leaders.push_back(leader);
    scene.texts.push_back({place->x, leader.y2, text});
  }

 private:
  Area ImpulseOf(Interval pause) const {
    const double height = pause.length() * panel_.pixels_per_pause_ms;
    return {panel_.XOf(pause.start) - 0.5, room_.bottom() - height, 1, height};
  }

  static SceneLine LeaderOf(Area impulse, Area label) {
    return {impulse.x + 0.5, impulse.y, label.x > impulse.x ? label.x - 2 : label.right() + 2,
            label.y + label.height / 2};
  }

  static Area BoundsOf(SceneLine line) {
    return {std::min(line.x1, line.x2), std::min(line.y1, line.y2), std::abs(line.x2 - line.x1),
            std::abs(line.y2 - line.y1)};
  }

  static double CountOverlaps(const std::vector<Area>& others, Area area) {
    return static_cast<double>(std::count_if(
        others.begin(), others.end(), [&](const Area& other) { return other.Overlaps(area); }));
  }

  // The free place with the shortest leader line and the fewest crossings. Labels sit on a grid of
  // rows, so that each one blocks only a single row.
  std::optional<Area> BestPlace(Area impulse, double width) const {
    constexpr double kCrossingCostPx = 60;
    std::optional<Area> best;
    double best_cost = 0;
    for (int row = 0; (row + 1) * kPauseLabelPx <= room_.height; ++row) {
      for (const double distance : {kBesideImpulsePx, 3 * kBesideImpulsePx, 8 * kBesideImpulsePx}) {
        for (const double x : {impulse.right() + distance, impulse.x - distance - width}) {
          const Area area{x, room_.y + row * kPauseLabelPx, width, kPauseLabelPx};
          const Area padded{x - 4, area.y + 1, width + 8, area.height - 2};
          if (x < room_.x || area.right() > room_.right() || CountOverlaps(labels_, padded) > 0)
            continue;
          const SceneLine leader = LeaderOf(impulse, area);
          const double crossings = std::min(3.0, CountOverlaps(impulses_, padded)) +
                                   CountOverlaps(labels_, BoundsOf(leader)) +
                                   CountOverlaps(leaders_, area);
          const double cost =
              distance + std::abs(leader.y2 - leader.y1) + kCrossingCostPx * crossings;
          if (best && cost >= best_cost) continue;
          best = area;
          best_cost = cost;
        }
      }
    }
    return best;
  }

  const ScenePanel& panel_;
  Area room_;
  std::vector<Area> impulses_;
  std::vector<Area> labels_;
  std::vector<Area> leaders_;
};

}  // namespace

void LabelPauses(std::span<const Pause> pauses, const ScenePanel& panel, Area room,
                 TimelineScene& scene) {
  PauseLabeller labeller(panel, room);
  // Place the labels from right to left. Crowded labels then form a staircase that rises to the
  // left, and no leader line crosses a label.
  std::vector<Pause> ordered(pauses.begin(), pauses.end());
  RankBy(ordered, [](const Pause& pause) { return pause.span.start; });
  for (const Pause& pause : ordered) labeller.Add(pause, scene);
}

}  // namespace tickscope::internal
