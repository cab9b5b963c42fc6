#include <gmock/gmock.h>

#include "analysis/diff/match_functions.h"

namespace tickscope::internal {
namespace {

using ::testing::ElementsAre;

SampledFunction Seen(std::string_view name, std::string_view file, uint32_t line = 5,
                     uint32_t column = 3, std::string_view caller = "main") {
  return {{name, file, line, column, FunctionKind::kJs}, caller};
}

SampledFunction Unnamed(uint32_t line, uint32_t column = 3, std::string_view caller = "main") {
  return Seen(kAnonymousName, "/a.js", line, column, caller);
}

std::vector<size_t> Partners(const std::vector<SampledFunction>& before,
                             const std::vector<SampledFunction>& after) {
  return MatchFunctions(before, after);
}

// Each side has a file that the other lacks, and no name gives a hint.
bool AreSameFile(std::string_view before, std::string_view after) {
  return Partners({Seen(kAnonymousName, before), Seen("x", "/only/x.js")},
                  {Seen(kAnonymousName, after), Seen("y", "/only/y.js")})[0] == 0;
}

TEST(DiffMatch, PathsThatNameOneFile) {
  EXPECT_TRUE(AreSameFile("/ci/1/src/a.js", "file:///home/b/src/a.js?v=2"));
  EXPECT_TRUE(AreSameFile("C:\\work\\src\\a.js", "/work/src/a.js"));
  EXPECT_TRUE(AreSameFile("internal/util.js", "node:internal/util"));
  EXPECT_TRUE(AreSameFile("fs.js", "node:fs"));
  EXPECT_TRUE(AreSameFile("/a/node_modules/.pnpm/@s+p@1.0.0/node_modules/@s/p/lib/x.js",
                          "/b/node_modules/.pnpm/@s+p@2.1.0/node_modules/@s/p/lib/x.js"));
  EXPECT_TRUE(AreSameFile("/c/deno/npm/registry/p/1.0.0/x.js", "/a/node_modules/p/x.js"));
}

TEST(DiffMatch, PathsThatOnlyLookAlike) {
  EXPECT_FALSE(AreSameFile("node:internal/util", "node:util"));
  EXPECT_FALSE(AreSameFile("/app/fs.js", "node:fs"));
  EXPECT_FALSE(AreSameFile("/a/node_modules/p/index.js", "/a/node_modules/q/index.js"));
  EXPECT_FALSE(AreSameFile("/a/node_modules/p/x/index.js", "/a/node_modules/p/y/index.js"));
}

TEST(DiffMatch, EqualNamesInSeveralFilesStayApart) {
  EXPECT_THAT(Partners({Seen("run", "/old/a/index.js"), Seen("run", "/old/b/index.js")},
                       {Seen("run", "/new/b/index.js"), Seen("run", "/new/a/index.js")}),
              ElementsAre(1, 0));
}

TEST(DiffMatch, AnotherFolderOfTheCheckoutIsAnotherFile) {
  EXPECT_THAT(Partners({Seen("f", "/old/src/m.js"), Seen(kAnonymousName, "/old/a/index.js")},
                       {Seen("f", "/new/src/m.js"), Seen(kAnonymousName, "/new/b/index.js")}),
              ElementsAre(0, kUnmatched));
}

TEST(DiffMatch, ARenamedFileIsKnownByItsFunctions) {
  EXPECT_THAT(Partners({Seen("f", "/main.3f2a.js"), Seen("g", "/vendor.77.js")},
                       {Seen("g", "/vendor.81.js"), Seen("f", "/main.9c1b.js")}),
              ElementsAre(1, 0));
  EXPECT_THAT(Partners({Seen(kAnonymousName, "/slow.js")}, {Seen(kAnonymousName, "/fast.js")}),
              ElementsAre(0));
}

TEST(DiffMatch, ARenamedFileMayHaveBeenSampledMoreOnOneSide) {
  const std::vector<SampledFunction> after = {Seen("a", "node:realm"), Seen("b", "node:realm"),
                                              Seen("c", "node:realm"), Seen("d", "node:realm"),
                                              Seen("e", "node:realm")};
  EXPECT_THAT(Partners({Seen("a", "node:loaders"), Seen("b", "node:loaders")}, after),
              ElementsAre(0, 1));
  EXPECT_THAT(Partners({Seen("a", "node:loaders")}, after), ElementsAre(kUnmatched));
}

TEST(DiffMatch, NamesakesKeepTheirOrderWhenLinesMove) {
  EXPECT_THAT(
      Partners({Unnamed(10), Unnamed(20), Unnamed(30)}, {Unnamed(40), Unnamed(30), Unnamed(20)}),
      ElementsAre(2, 1, 0));
}

TEST(DiffMatch, ANeighbourShowsHowFarNamesakesMoved) {
  EXPECT_THAT(Partners({Seen("f", "/a.js", 8), Unnamed(10), Unnamed(20)},
                       {Seen("f", "/a.js", 18), Unnamed(10), Unnamed(20), Unnamed(30)}),
              ElementsAre(0, 2, 3));
}

TEST(DiffMatch, CallersAndColumnsTellANewCallbackFromAMovedOne) {
  EXPECT_THAT(Partners({Unnamed(10, 7, "sum")}, {Unnamed(10, 7, "load"), Unnamed(25, 7, "sum")}),
              ElementsAre(1));
  EXPECT_THAT(Partners({Unnamed(10, 7)}, {Unnamed(10, 9), Unnamed(25, 7)}), ElementsAre(1));
}

TEST(DiffMatch, TheTopLevelOfAScriptIsNoCallback) {
  EXPECT_THAT(Partners({Unnamed(1, 1)}, {Unnamed(4)}), ElementsAre(kUnmatched));
}

}  // namespace
}  // namespace tickscope::internal
