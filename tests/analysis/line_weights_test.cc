#include "analysis/lines/line_weights.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "analysis/lines/source_listing.h"
#include "base/text/strings.h"
#include "model/build/profile_builder.h"
#include "os/files/real_files.h"
#include "support/log_text.h"
#include "support/map_text.h"
#include "support/scratch_folder.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

class SourceLines : public testing::Test {
 protected:
  // The lines start at offsets 0, 15, 22, 29, 31, 46 and 55.
  static constexpr std::string_view kScript =
      "function f() {\n  g();\n  h();\n}\nfunction g() {\n  i = 1;\n}\n";
  static constexpr std::string_view kEscaped =
      R"(function f() {\n  g();\n  h();\n}\nfunction g() {\n  i = 1;\n}\n)";

  // f is bytecode at 0x1000, baseline at 0x3000 and optimised, with g inlined, at 0x4000.
  void Load(const std::vector<std::string_view>& stacks, std::string_view source = kEscaped,
            std::string_view inlinings = "F0O17") {
    std::string log(kLogHead);
    if (!source.empty()) log += fmt::format("script-source,7,{},{}\n", script_, source);
    log += fmt::format(R"(code-creation,BytecodeHandler,0,1,0x100,16,Add
code-creation,Builtin,2,1,0x200,16,Sort
code-creation,JS,9,1,0x1000,32,f {0}:1:11,0x9000,~
code-source-info,0x1000,7,10,30,C0O17C8O24,,
code-creation,JS,9,1,0x2000,32,g {0}:5:11,0x9100,~
code-creation,JS,10,1,0x3000,32,f {0}:1:11,0x9000,^
code-source-info,0x3000,7,10,30,,,
code-creation,JS,12,1,0x4000,64,f {0}:1:11,0x9000,*
code-source-info,0x4000,7,10,30,C4O17C16O48I0C32O24,{1},S0x9100
)",
                       script_, inlinings);
    int time = 0;
    for (std::string_view stack : stacks) {
      const std::string_view pc = TakeUntil(stack, ',');
      log += fmt::format("tick,{},{},0,0x0,{}{}{}\n", pc, time += 1000, pc == "0x0" ? 1 : 0,
                         stack.empty() ? "" : ",", stack);
    }
    loaded_ = LoadText(log);
  }

  View Build(Detail detail = Detail::kFunction) {
    sources_ = std::make_shared<SourceReader>(loaded_.profile, options_);
    return BuildView(loaded_.profile, filter_, detail, loaded_.notes, sources_);
  }

  LineWeights Weigh() {
    const View view = Build();
    return WeighLines(view, *sources_);
  }

  // "name file:line=ticks" for each row, with "~" if some are approximate.
  std::string Rows() {
    const View view = Build();
    std::string text;
    for (const LineWeight& row : WeighLines(view, *sources_).rows) {
      text += fmt::format("{}{} {}:{}={}{}", text.empty() ? "" : ", ",
                          view.functions[row.function].name, BaseName(row.file), row.line,
                          row.own.ticks, row.approximate.ticks > 0 ? "~" : "");
    }
    return text;
  }

  static std::string Map() {
    return MapText({{1, 10, 11, true}, {2, 3, 12}, {3, 3, 13}, {5, 1, 21}, {6, 3, 22}},
                   R"("sourcesContent":["let typed: 1"],)");
  }

  ScratchFolder folder_;
  std::string script_ = folder_.PathOf("a.js");
  Loaded loaded_;
  Filter filter_;
  SourceOptions options_{.files = &RealFiles()};
  std::shared_ptr<SourceReader> sources_;
};

TEST_F(SourceLines, AReturnAddressBelongsToTheCallButBytecodeIsAtIt) {
  Load({"0x200,0x4020", "0x4020", "0x200,0x1008"});
  EXPECT_EQ(Rows(), "f a.js:3=2, g a.js:6=1");
}

TEST_F(SourceLines, InlinedCallsAreExpandedUnlessTurnedOffOrHidden) {
  Load({"0x4010", "0x2000,0x1000"});
  EXPECT_EQ(SampleLines(Build()), "f;g\nf;g\n");
  EXPECT_EQ(Build().functions.size(), 3U);  // With the marker "(unsampled)".
  const View view = Build(Detail::kLine);
  const std::vector<LocationId> path = view.paths.Labels(view.samples[0].path);
  EXPECT_EQ(view.locations[path[0]].line, 2U);
  EXPECT_TRUE(view.locations[path[1]].is_inlined);
  filter_.expand_inlined = false;
  EXPECT_EQ(Rows(), "f a.js:2=1");
  filter_ = {.hide = {"^g$"}};
  EXPECT_EQ(Rows(), "f a.js:2=2");
}

TEST_F(SourceLines, DamagedInliningTablesLeaveTheTimeUnplaced) {
  for (std::string_view inlinings : {"F0O17I0", "F0O17I5", "X"}) {
    Load({"0x4010"}, kEscaped, inlinings);
    EXPECT_EQ(SampleLines(Build()), "f\n");
    EXPECT_EQ(Weigh().unplaced.ticks, 1U);
  }
}

TEST_F(SourceLines, AnInlinedFunctionWithoutARecordIsLookedForInItsCallersScript) {
  const auto rows_with = [&](std::string_view positions) {
    loaded_ = LoadText(fmt::format(R"({0}script-source,7,{1},{2}
code-creation,JS,12,1,0x4000,64,f {1}:1:11,0x9000,*
code-source-info,0x4000,7,10,30,{3},F0O17,S0x9100
tick,0x4010,1000,0,0x0,0
)",
                                   kLogHead, script_, kEscaped, positions));
    return Rows();
  };
  EXPECT_EQ(rows_with("C0O41I0C16O48I0"), "g a.js:6=1");
  EXPECT_EQ(rows_with("C16O48I0"), "(inlined) a.js:6=1");
  EXPECT_EQ(rows_with("C0O33I0C16O48I0"), "f a.js:2=1");
}

TEST_F(SourceLines, WhatIsNotExactIsCountedApart) {
  Load({"0x100,0x1008", "0x3004", "0x4010", "0x0", "0x200"});
  EXPECT_EQ(Rows(), "g a.js:6=2, f a.js:3=1~");
  const View view = Build(Detail::kLine);
  const LineWeights lines = WeighLines(view, *sources_);
  EXPECT_EQ(lines.unplaced_by_cause[static_cast<size_t>(NoLine::kNotKept)].ticks, 1U);
  EXPECT_EQ(lines.inferred_gc.ticks, 1U);
  EXPECT_EQ(lines.outside_scripts.ticks, 1U);
  EXPECT_EQ(view.locations[view.paths.label(view.OwnerOf(view.samples[0].path))].precision,
            Precision::kApproximate);
}

TEST_F(SourceLines, TextFromDiskCountsOnlyIfItAgreesWithTheLog) {
  Load({"0x4010"}, "");
  EXPECT_EQ(Rows(), "");
  folder_.Write("moved/a.js", "\ufeff" + std::string(kScript));
  options_.path_mappings = {{folder_.path(), folder_.PathOf("moved")}};
  EXPECT_EQ(Rows(), "g a.js:6=1");
  folder_.Write("moved/a.js", "// New.\n" + std::string(kScript));
  EXPECT_EQ(Rows(), "");
}

TEST_F(SourceLines, AMapBesideTheScriptGivesNamesLinesAndText) {
  folder_.Write("a.js.map", Map());
  Load({"0x4010", "0x4010", "0x4020"});
  EXPECT_EQ(Rows(), "g a.ts:22=2, original a.ts:13=1");
  const View view = Build();
  EXPECT_EQ(sources_->scripts().LineOf(folder_.PathOf("a.ts"), 1), "let typed: 1");
  const CodeId optimised = loaded_.profile.frames[view.samples[0].owner_frame].code;
  const SourcePlace place = sources_->PlaceOfOffset(optimised, 0, 48);
  ASSERT_EQ(place.line, 22U);
  EXPECT_EQ(view.functions[view.rows_of_functions[place.function_id]].name, "g");
  EXPECT_EQ(loaded_.NoteKinds(), "");
  options_.use_source_maps = false;
  EXPECT_EQ(Rows(), "g a.js:6=2, f a.js:3=1");
}

TEST_F(SourceLines, AnUnusableMapGivesGeneratedLinesAndOneNote) {
  const auto expect_note = [&](std::string_view url, const std::string& words) {
    Load({"0x4010"}, fmt::format("{}//# sourceMappingURL={}", kEscaped, url));
    EXPECT_EQ(Rows(), "g a.js:6=1");
    ASSERT_EQ(loaded_.NoteKinds(), "source-map");
    EXPECT_THAT(loaded_.notes.all()[0].text, testing::HasSubstr(words));
  };
  expect_note("none.map", "is missing");
  expect_note("https://example.test/a.map", "is not a local file");
  folder_.Write("maps/broken.map", "{");
  expect_note("maps", "is missing");
  expect_note("maps/broken.map", "is broken");
  folder_.Write("long.map", MapText({{1, 90, 1}}));
  expect_note("long.map", "another build");
  folder_.Write("good.map", Map());
  folder_.Write("a.js", "rebuilt();\n" + std::string(kScript));
  expect_note("good.map", "another build");
}

TEST_F(SourceLines, ADependencysMissingMapIsNotedOnlyIfItIsHot) {
  script_ = folder_.PathOf("node_modules/p/a.js");
  const std::string source = fmt::format("{}//# sourceMappingURL=a.js.map", kEscaped);
  std::vector<std::string_view> stacks(20, "0x200");
  stacks.emplace_back("0x4010");
  Load(stacks, source);
  Build();
  EXPECT_EQ(loaded_.NoteKinds(), "");
  Load({"0x4010"}, source);
  Build();
  EXPECT_EQ(loaded_.NoteKinds(), "source-map");
}

TEST_F(SourceLines, ANamedMapFindsItsScript) {
  options_.source_maps = {folder_.Write("elsewhere/other.json", Map())};
  Load({"0x4010"});
  EXPECT_EQ(Rows(), "g a.ts:22=1");
}

TEST_F(SourceLines, TheWrapperOfOldNodesIsNotCounted) {
  folder_.Write("a.js.map", MapText({{1, 10, 11, true}, {1, 15, 12}}));
  loaded_ = LoadText(fmt::format(
      R"(v8-version,6,8,275,32,-node.59,0
script,7,{0},(function (exports\x2C require\x2C module\x2C __filename\x2C __dirname) {{ function f() {{g()}}\n}});
code-creation,LazyCompile,0,1,0x1000,32,f {0}:1:73,0x9000,*
code-source-info,0x1000,7,72,80,C0O76,,
tick,0x1004,1000,0,0x0,0
)",
      script_));
  EXPECT_EQ(Rows(), "original a.ts:12=1");
}

TEST_F(SourceLines, ALineWithoutAColumnIsMappedOnlyIfItHasOneOriginal) {
  folder_.Write("a.js.map", MapText({{1, 1, 11}, {2, 1, 12}, {2, 5, 12}, {3, 1, 13}, {3, 5, 90}}));
  ProfileBuilder builder;
  const CodeId code = builder.InternCode(FunctionKind::kJs, "f", script_, 1, 11);
  Thread thread;
  for (const uint32_t line : {2, 3}) {
    const FrameId frame = builder.InternFrame({.code = code, .line = line});
    thread.samples.push_back(
        {.amount = 1000, .stack = builder.profile().stacks.Intern(StackTree::kRoot, frame)});
  }
  builder.profile().threads.Add(thread);
  loaded_.profile = std::move(builder).Finish();
  EXPECT_EQ(Rows(), "f a.ts:12=1");
  EXPECT_EQ(Weigh().unplaced.ticks, 1U);
}

TEST_F(SourceLines, AListingCoversTheFunctionAndCountsRecursionOnce) {
  Load({"0x4010,0x1000", "0x4020", "0x3004"});
  const View view = Build(Detail::kLine);
  const std::vector<SourceListing> listings =
      ListFunctions(view, sources_->scripts(),
                    [](const SourceFunction& function) { return function.name == "f"; });
  ASSERT_EQ(listings.size(), 1U);
  std::string text;
  for (const SourceListing::Line& line : listings[0].lines)
    text += fmt::format("{} {} {}\n", line.own.ticks, line.total.ticks, line.text.value_or("?"));
  EXPECT_EQ(text, "0 0 function f() {\n0 1   g();\n1 1   h();\n0 0 }\n");
  EXPECT_EQ(listings[0].unplaced.ticks, 1U);
}

}  // namespace
}  // namespace tickscope::internal
