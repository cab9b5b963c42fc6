#include "present/results/results.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/diff/run_set.h"
#include "present/pictures/flames.h"
#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string Written(const ResultOptions& options, const Result& result) {
  StringSink out;
  WriteResult(options, out, result);
  return out.text();
}

void WriteFruit(ResultWriter& out) {
  const std::vector<std::pair<std::string, uint64_t>> fruit = {
      {"apple", 12000}, {"fig\x1b", 7}, {"plum", 0}};
  ResultTable table(out, {.key = "fruit"});
  for (const auto& [name, count] : table.Limit(fruit, 2)) {
    table.Row()
        .Column("sold", "count", cell::Count{count})
        .Column("fruit", "name", cell::Text{name});
    out.Cell("note", "ripe").Field("stock", cell::OrNull(count));
  }
  table.End();
}

TEST(ResultTable, TextHasCellsAndItsUsualNumberOfRows) {
  EXPECT_EQ(Written({}, WriteFruit),
            "\n"
            "  sold  fruit    note\n"
            "12,000  apple    ripe\n"
            "     7  fig\\x1b  ripe\n"
            "\n"
            "1 more row; --limit 0 shows all\n");
  EXPECT_THAT(Written({.limit = 0}, WriteFruit), ::testing::EndsWith("0  plum     ripe\n"));
}

TEST(ResultTable, JsonHasFieldsAndAllRowsUnlessLimited) {
  EXPECT_EQ(Written({.is_json = true}, WriteFruit),
            R"({"schema":1,"fruit":[{"count":12000,"name":"apple","stock":12000},)"
            R"({"count":7,"name":"fig\u001b","stock":7},{"count":0,"name":"plum","stock":null}]})"
            "\n");
  EXPECT_THAT(Written({.is_json = true, .limit = 1}, WriteFruit), Not(HasSubstr("fig")));
}

TEST(ResultTable, JsonLeavesOutWhatIsOnlyForPeople) {
  const auto result = [](ResultWriter& out) {
    out.Say("prose");
    ResultTable table(out, {.key = "rows"});
    table.Row().Words("costly", []() -> std::string { throw std::logic_error("formatted"); });
    table.Row().Field("kept", true);
    table.End();
  };
  EXPECT_EQ(Written({.is_json = true}, result), "{\"schema\":1,\"rows\":[{\"kept\":true}]}\n");
}

// Two functions under main, with one unit of `measure` for each tick.
class Measured {
 public:
  Measured(const Measure& measure, int64_t remembered)
      : loaded_(LoadText("main;remember 1\nmain;load 2\n")) {
    loaded_.profile.measure = measure;
    for (Thread& thread : loaded_.profile.threads) {
      for (Sample& sample : thread.samples) {
        sample.amount = sample.ticks == 1 ? remembered : 24'000;
        sample.ticks = static_cast<uint32_t>(sample.amount);
      }
    }
    sources = std::make_shared<SourceReader>(loaded_.profile, SourceOptions());
    view = BuildView(loaded_.profile, {}, Detail::kFunction, loaded_.notes, sources);
  }

  std::shared_ptr<SourceReader> sources;
  View view;

 private:
  Loaded loaded_;
};

Measure Space() { return {"inuse_space", Unit::kBytes}; }

std::string TopOf(const View& view, const ResultOptions& options) {
  return Written(options, [&](ResultWriter& out) {
    WriteTop(view, BuildTop(view, Grouping::kFunction, TopOrder::kSelf), out);
  });
}

TEST(OtherMeasures, TopShowsBytes) {
  const Measured heap(Space(), 1'048'576);
  const std::string text = TopOf(heap.view, {});
  EXPECT_THAT(text, StartsWith("inuse_space: 1.07 MB\n"));
  EXPECT_THAT(text, ContainsRegex("\n1.05 MB +98% .* remember"));
  EXPECT_THAT(text, ContainsRegex("\n24.0 kB +2% .* load"));
  const std::string json = TopOf(heap.view, {.is_json = true});
  EXPECT_THAT(json, HasSubstr(R"("unit":"bytes","measure":"inuse_space")"));
  EXPECT_THAT(json, HasSubstr(R"("self_bytes":1048576,)"));
  EXPECT_THAT(json, HasSubstr(R"("total_bytes":1072576})"));
}

TEST(OtherMeasures, TopShowsCounts) {
  const Measured objects({"alloc_objects", Unit::kCount}, 1500);
  EXPECT_THAT(TopOf(objects.view, {}), StartsWith("alloc_objects: 25,500\n"));
  const std::string json = TopOf(objects.view, {.is_json = true});
  EXPECT_THAT(json, HasSubstr(R"("unit":"count")"));
  EXPECT_THAT(json, HasSubstr(R"("self_count":1500,)"));
}

TEST(OtherMeasures, JsonOfTimeNamesNoUnit) {
  const std::string json = TopOf(Measured({}, 1500).view, {.is_json = true});
  EXPECT_THAT(json, HasSubstr(R"("self_ms":1.5,)"));
  EXPECT_THAT(json, Not(ContainsRegex("unit|measure")));
}

TEST(OtherMeasures, TheSummarySaysNothingOfTime) {
  const Measured heap(Space(), 1'048'576);
  const Summary summary = Summarize(heap.view, *heap.sources, 0);
  for (const bool is_json : {false, true}) {
    const std::string text = Written({is_json}, [&](ResultWriter& out) {
      WriteSummary(heap.view, *heap.sources, summary, "", out);
    });
    EXPECT_THAT(text, HasSubstr(is_json ? R"("own_bytes":1048576)" : "1.05 MB"));
    EXPECT_THAT(text, Not(ContainsRegex("_ms| ms|busy|idle|sample|stalls|loop_delay")));
  }
}

TEST(OtherMeasures, AFlameGraphShowsBytes) {
  const Measured heap(Space(), 1'048'576);
  const FlameGraph graph = FlameGraphOf(heap.view, BuildCallTree(heap.view, {}), false, "");
  ASSERT_EQ(graph.boxes.size(), 4U);
  EXPECT_EQ(graph.boxes[2].tooltip, "1.05 MB (97.8%); self 1.05 MB");
}

TEST(OtherMeasures, ADiffSaysMoreOrLess) {
  RunSet small;
  RunSet large;
  for (int run = 0; run < 5; ++run) {
    small.Add(Measured(Space(), 976'000).view);
    large.Add(Measured(Space(), 1'976'000).view);
  }
  const Diff diff = Compare(small, large);
  const auto result = [&](ResultWriter& out) { WriteDiff(diff, out); };
  EXPECT_THAT(Written({}, result), StartsWith("More: 1.00 MB -> 2.00 MB of inuse_space (+100%)\n"));
  EXPECT_THAT(Written({}, result), HasSubstr("+1.00 MB"));
  EXPECT_THAT(Written({}, result), Not(HasSubstr("time")));
  const std::string json = Written({.is_json = true}, result);
  EXPECT_THAT(json, HasSubstr(R"("verdict":"slower")"));
  EXPECT_THAT(json, HasSubstr(R"("before_bytes":1000000,"before_runs_bytes":[1000000,)"));
  EXPECT_THAT(json, Not(HasSubstr("_ms")));
  const FlameGraph graph = FlameGraphOf(Compare(large, small), kDefaultPictureWidth, "");
  EXPECT_THAT(graph.title, StartsWith("Less: "));
  EXPECT_EQ(graph.boxes[0].tooltip, "2.00 MB -> 1.00 MB (-50%)");
}

}  // namespace
}  // namespace tickscope::internal
