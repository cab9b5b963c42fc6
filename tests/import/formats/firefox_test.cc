#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(GeckoImport, ReadsScriptsLabelsAddressesAndCategories) {
  EXPECT_EQ(Spelled(LoadText(Seed("gecko/tab")).profile), R"(main: Web Content
1000 +1000 js main(js a (1).js:1)@2 > work(js a (1).js:5)@6
2000 +1000 js main(js a (1).js:1)@2 > work(js a (1).js:5)@6 > libxul.so(library libxul.so)
3000 +1000 gc main(js a (1).js:1)@2 > work(js a (1).js:5)@6 > Minor GC(native)
4000 +0 idle Wait(native) > libxul.so(library libxul.so)
6000 +1000 external LoadURI https://example.com:8080(native)
)");
}

TEST(GeckoImport, RefusesRowsThatDoNotExist) {
  EXPECT_THAT(RefusalOf(Replaced(Seed("gecko/tab"), "[0,1],[1,2]", "[1,1],[1,2]")),
              HasSubstr("process 1: threads[0].stackTable, row 1: its prefix"));
  EXPECT_THAT(RefusalOf(Replaced(Seed("gecko/tab"), "[7,6]", "[8,6]")),
              HasSubstr("stack 8 is not in"));
}

TEST(ProcessedImport, JoinsSamplysTwoFramesAndTellsABlockingCallFromAWait) {
  EXPECT_EQ(Spelled(LoadText(Seed("firefox_processed/samply")).profile), R"(main: node
2000 +2000 js node(library node) > work(js a.js:5)
12000 +10000 js node(library node) > work(js a.js:5) > read(native node)
112000 +0 idle node(library node) > read(native node)
)");
}

TEST(ProcessedImport, ReadsSharedTablesWithFlags) {
  const std::string text = Seed("firefox_processed/shared");
  EXPECT_EQ(Spelled(LoadText(text).profile), R"(worker: DOM Worker
1000 +1000 js (anonymous)(js a.js:1) > work(js a.js:5)@6
2000 +1000 js (anonymous)(js a.js:1) > work(js a.js:5)@6 > memcpy(native libxul.so)
)");
  EXPECT_EQ(LoadText(Replaced(text, ":75", ":99")).NoteKinds(), "newer-format");
  EXPECT_THAT(RefusalOf(Replaced(text, R"("weight":null)", R"("weight":[1,-1])")),
              HasSubstr("tickscope diff"));
}

}  // namespace
}  // namespace tickscope::internal
