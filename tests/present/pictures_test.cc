#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/text/unicode.h"
#include "present/pictures/flame_graph.h"
#include "present/pictures/timeline/layout.h"
#include "present/pictures/timeline/writers.h"
#include "present/pictures/xml.h"
#include "support/log_text.h"
#include "support/timed_log.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

TimelineScene SceneOf(const TimedLog& log, int width, int height) {
  Loaded loaded = LoadText(log.text());
  const View view = BuildView(loaded.profile, {}, Detail::kTier, loaded.notes);
  return LayOutTimeline(view, BuildTimeline(view, {}), width, height);
}

Area AreaOfText(const SceneText& text) {
  const double width = kSceneCharacterPx * static_cast<double>(DisplayWidth(text.text));
  return {text.x - width * static_cast<int>(text.anchor) / 2, text.y - kSceneFontPx / 2.0, width,
          kSceneFontPx};
}

TEST(Xml, AnyBytesBecomeText) {
  EXPECT_EQ(EscapeXml("</script>&\"'\n\x01\xff\uffff]]>"),
            "&lt;/script&gt;&amp;&quot;&#39;\\n\\x01\ufffd\ufffd]]&gt;");
}

TEST(TimelineLayout, LabelsNeverOverlapOrLeaveThePicture) {
  std::mt19937 random(5);
  for (int round = 0; round < 30; ++round) {
    TimedLog log;
    for (int i = 0; i < 10; ++i) {
      log.StartTimer("V8.GCScavenger")
          .Silence(1 + random() % (1 + round))
          .EndTimer("V8.GCScavenger")
          .Run("a", 1 + random() % 3);
      if (random() % 4 == 0) log.Run("aFunctionWithAVeryLongName", 60).Wait(1 + random() % 900);
    }
    for (int i = 0; i < round * 2; ++i)
      log.StartTimer(fmt::format("V8.AnUnknownTimerWithALongName{}", i)).Run("a", 1);
    const TimelineScene scene = SceneOf(log.Add("code-deopt,100,4096"), round % 2 == 0 ? 1600 : 600,
                                        round % 3 == 0 ? 100 : 600);
    EXPECT_EQ(std::count_if(scene.texts.begin(), scene.texts.end(),
                            [](const SceneText& text) { return text.text.ends_with("ms gc"); }),
              7)
        << round;
    for (const SceneText& text : scene.texts) {
      const Area area = AreaOfText(text);
      EXPECT_TRUE(area.x >= 0 && area.y >= 0 && area.right() <= scene.width &&
                  area.bottom() <= scene.height)
          << text.text;
      for (const SceneText* other = scene.texts.data(); other != &text; ++other)
        EXPECT_FALSE(area.Overlaps(AreaOfText(*other)))
            << round << ": " << text.text << " and " << other->text;
    }
  }
}

TEST(TimelineLayout, SizeFollowsPixelsAndNotTheLog) {
  const auto svg_bytes = [](int repeats) {
    TimedLog log;
    for (int i = 0; i < repeats; ++i)
      log.Run("a;b", 1 + i % 3).Run("", 1, TimedLog::kGc).Wait(1 + i % 2);
    StringSink out;
    WriteTimelineSvg(SceneOf(log, 600, 600), out);
    return out.text().size();
  };
  EXPECT_LT(svg_bytes(10'000), 2 * svg_bytes(500));
}

TEST(FlameGraph, BoxesLieSideBySideUnderTheirParent) {
  StringSink out;
  WriteFlameGraph({.boxes = {{.label = "all", .weight = 8},
                             {.label = "a", .weight = 2},
                             {.label = "b", .weight = 4},
                             {.label = "c", .weight = 1, .parent = 2}}},
                  1000, out);
  EXPECT_NE(out.text().find("0.2500000 0.5000000 1\"><title>b"), std::string::npos);
  EXPECT_NE(out.text().find("0.2500000 0.1250000 2\"><title>c"), std::string::npos);
}

TEST(FlameGraph, SizeFollowsPixelsAndSaysWhatIsLeftOut) {
  FlameGraph graph{.boxes = {{.weight = 1000 * 100}}};
  for (int strand = 0; strand < 1000; ++strand) {
    for (int depth = 0; depth < 50; ++depth)
      graph.boxes.push_back(
          {.weight = 100.0 - depth,
           .parent = depth == 0 ? 0 : static_cast<uint32_t>(graph.boxes.size() - 1)});
  }
  StringSink out;
  WriteFlameGraph(graph, 600, out);
  EXPECT_LT(out.text().size(), 600U * 8 * 150);
  EXPECT_NE(out.text().find("are left out"), std::string::npos);
}

}  // namespace
}  // namespace tickscope::internal
