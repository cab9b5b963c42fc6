#include "source/maps/source_map.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "source/category.h"
#include "source/maps/map_comment.h"
#include "source/maps/original_name.h"
#include "source/urls.h"
#include "support/map_text.h"

namespace tickscope::internal {
namespace {

std::string OriginalAt(const SourceMap& map, LineColumn generated) {
  const SourceMap::Segment* segment = map.Find(generated);
  if (segment == nullptr) return "none";
  return fmt::format("{}:{}:{}", map.sources()[segment->source].url, segment->original.line,
                     segment->original.column);
}

TEST(SourceMap, ASegmentReachesToTheNextOnItsLine) {
  const SourceMap map(
      R"()]}'
         {"version":3,"sourceRoot":"src","sources":["a.ts","/b.ts"],"mappings":"EAAA,gBCgBE,E;;ADDA"})",
      "m");
  EXPECT_EQ(OriginalAt(map, {1, 2}), "none");
  EXPECT_EQ(OriginalAt(map, {1, 18}), "src/a.ts:1:1");
  EXPECT_EQ(OriginalAt(map, {1, 19}), "/b.ts:17:3");
  EXPECT_EQ(OriginalAt(map, {1, 21}), "none");
  EXPECT_EQ(OriginalAt(map, {2, 1}), "none");
  EXPECT_EQ(OriginalAt(map, {3, 9}), "src/a.ts:16:3");
}

TEST(SourceMap, ASectionShiftsTheColumnsOfItsFirstLineOnly) {
  const SourceMap map(R"({"version":3,"sections":[
      {"offset":{"line":0,"column":0},"map":{"version":3,"sources":["a"],"mappings":"AAAA"}},
      {"offset":{"line":0,"column":10},"map":{"version":3,"sources":["b"],"mappings":"EAAA;AACA"}}]})",
                      "m");
  EXPECT_EQ(OriginalAt(map, {1, 10}), "a:1:1");
  EXPECT_EQ(OriginalAt(map, {1, 11}), "none");
  EXPECT_EQ(OriginalAt(map, {1, 13}), "b:1:1");
  EXPECT_EQ(OriginalAt(map, {2, 1}), "b:2:1");
}

TEST(SourceMap, LimitsTheValueOfANumberAndNotItsDigits) {
  const SourceMap map(fmt::format(R"({{"version":3,"sources":["a"],"mappings":"{}"}})",
                                  "AAo" + std::string(500, 'g') + "AA;+/////DA2/////D+/////D"),
                      "m");
  EXPECT_EQ(OriginalAt(map, {1, 1}), "a:5:1");
  EXPECT_EQ(OriginalAt(map, {2, 1U << 31}), "a:2147483648:2147483648");
}

TEST(SourceMap, SaysWhatIsBroken) {
  const auto with = [](std::string_view mappings) {
    return fmt::format(R"({{"version":3,"sources":["a"],"mappings":"{}"}})", mappings);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<html>", "a.map"},
      {"[]", "version 3"},
      {with("AA!A"), "invalid number at character 3"},
      {with("AA"), "incomplete"},
      {with("ACAA"), "not listed"},
      {with("AADA"), "out of range"},
      {with("ggggggE"), "too large"},
      {with("ggggggggggggggggB"), "too large"},
      {with("+/////D,C"), "out of range"},
      {R"({"version":3,"sections":[{"offset":{"line":0,"column":0},"url":"x"}]})", "has no map"}};
  for (const auto& broken : cases) {
    EXPECT_THAT([&] { SourceMap(broken.first, "a.map"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(broken.second)));
  }
}

TEST(MapComment, IsFoundAtTheEndAndNotInStrings) {
  EXPECT_EQ(FindMapUrl("f()\n//# sourceMappingURL=a.map\r\n//# debugId=1\n", false), "a.map");
  EXPECT_EQ(FindMapUrl(R"(f()\n//@ sourceMappingURL=a.map\x0d\n});)", true), "a.map");
  EXPECT_EQ(FindMapUrl("f()/*# sourceMappingURL=a.map */", false), "a.map");
  EXPECT_EQ(FindMapUrl("s = '//# sourceMappingURL=' + url;", false), "");
  for (const size_t length : {4000, 4070, 4080, 100'000}) {
    const std::string url = "data:application/json;base64\\x2C" + std::string(length, 'A');
    EXPECT_EQ(FindMapUrl(std::string(9000, ';') + "//# sourceMappingURL=" + url + "\\n", true),
              url);
  }
}

TEST(MapComment, IsNotTakenFromAModuleThatABundlePassesToEval) {
  const std::string start = "eval(\"f()//# sourceMappingURL=data:;base64," + std::string(2000, 'A');
  EXPECT_EQ(FindMapUrl(start + R"(\n//# sourceURL=a.js\n");)", false), "");
  EXPECT_EQ(FindMapUrl(start + R"(\\n//# sourceURL=a.js\\n");\n)", true), "");
}

TEST(MapComment, DataUrlsAreBase64OrPercentEncoded) {
  EXPECT_EQ(DecodeDataUrl("data:application/json;charset=utf-8;base64,eyJhIjoxfQ=="), R"({"a":1})");
  EXPECT_EQ(DecodeDataUrl("data:application/json,%7B%7D"), "{}");
  EXPECT_EQ(DecodeDataUrl("data:;base64,a b"), std::nullopt);
}

TEST(MapFit, RefusesTheMapOfOtherCode) {
  const SourceMap map(MapText({{1, 1, 1}, {1, 5, 1}, {1, 11, 2}, {1, 17, 3}}), "m");
  const auto fits = [&](std::string_view code) {
    ScriptText text(code, false);
    return MapFits(map, text);
  };
  EXPECT_TRUE(fits("var first=other+third"));
  EXPECT_FALSE(fits("var first"));
  EXPECT_FALSE(fits("const firstly=another+third"));
}

TEST(OriginalName, ComesFromTheWordBeforeTheParameters) {
  const auto name_in = [](std::string_view code, std::string_view name, uint32_t word_column) {
    const SourceMap map(MapText({{1, word_column, 1, true}}), "m");
    const LineColumn position{1, static_cast<uint32_t>(code.rfind('(') + 1)};
    return OriginalName(map, name, position, code);
  };
  EXPECT_EQ(name_in("function t(", "t", 10), "original");
  EXPECT_EQ(name_in("var t = async function* (", "t", 5), "original");
  EXPECT_EQ(name_in("class t{x=1;constructor(", "t", 7), "original");
  EXPECT_EQ(name_in("var t=class{constructor(", "t", 5), "original");
  EXPECT_EQ(name_in("{get t(", "get t", 6), "get original");
  EXPECT_EQ(name_in("t.prototype.add=function(", "t.add", 1), "original.add");
  EXPECT_EQ(name_in("t(x,function u(", "u", 1), "u");
  EXPECT_EQ(OriginalName(SourceMap(MapText({{1, 10, 1, true}}), "m"), "t", {1, 11}, ""),
            "original");
}

TEST(SourceUrls, AreResolvedFromTheMap) {
  EXPECT_EQ(ResolveSource("/app/dist/a.js.map", "../src/a%20b.ts"), "/app/src/a b.ts");
  EXPECT_EQ(ResolveSource("file:///my%20app/a.mjs", "./a.mts"), "/my app/a.mts");
  EXPECT_EQ(ResolveSource("C:\\app\\dist\\a.js.map", "..\\a.ts"), "C:/app/a.ts");
  EXPECT_EQ(ResolveSource("/x/a.js.map", "file:///C:/a.ts"), "C:/a.ts");
  EXPECT_EQ(ResolveSource("https://example.test/js/a.map?v=/1", "../../a.ts"),
            "https://example.test/a.ts");
  EXPECT_EQ(ResolveSource("/x/a.js.map", "webpack://@my/app/./src/a.ts?1f"), "src/a.ts");
  EXPECT_EQ(ResolveSource("/x/a.js.map", "webpack:///webpack/bootstrap"), "webpack/bootstrap");
}

TEST(SourceUrls, AreNotTakenForModulesOfTheRuntime) {
  EXPECT_EQ(ResolveSource("/x/a.js.map", "webpack://app/./path.js"), "./path.js");
  EXPECT_EQ(ResolveSource("/x/a.js.map", "turbopack://[project]/internal/a.js"), "./internal/a.js");
  EXPECT_EQ(ResolveSource("bundle.js.map", "stream.js"), "./stream.js");
  EXPECT_EQ(CategoryOfFunction(FunctionKind::kJs, "./internal/a.js"), Category::kApp);
  EXPECT_EQ(ResolveSource("/x/a.js.map", "node:path"), "node:path");
}

TEST(SourceUrls, OfAPackageStayInIt) {
  const std::string_view map = "/app/node_modules/@s/p/dist/a.js.map";
  for (std::string_view source : {"../src/a.ts", "../../../../src/a.ts", "webpack://p/./src/a.ts"})
    EXPECT_EQ(ResolveSource(map, source), "/app/node_modules/@s/p/src/a.ts");
}

TEST(LocalPath, TakesTheLongestMappingOfWholeFolders) {
  const SourceOptions mappings{
      .path_mappings = {
          {"/app/lib/", "L"}, {"/app", "A"}, {"https://example.test/js", "W"}, {"C:\\app", "C"}}};
  EXPECT_EQ(LocalPath("file:///app/lib/a.js", mappings), "L/a.js");
  EXPECT_EQ(LocalPath("/app/a.js", mappings), "A/a.js");
  EXPECT_EQ(LocalPath("/apple/a.js", mappings), "/apple/a.js");
  EXPECT_EQ(LocalPath("C:\\app\\a.js", mappings), "C/a.js");
  EXPECT_EQ(LocalPath("https://example.test/js/a.js?v=1", mappings), "W/a.js");
  EXPECT_EQ(LocalPath("https://example.test/a.js", mappings), std::nullopt);
  EXPECT_EQ(LocalPath("file://server/a.js", mappings), std::nullopt);
}

}  // namespace
}  // namespace tickscope::internal
