#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(SafariImport, ReadsEachTargetAndKeepsSamplesFromOverlapping) {
  EXPECT_EQ(Spelled(LoadText(Seed("safari/targets")).profile), R"(main: Page
100000 +2000 js (anonymous)(js a.js:1) > work(js a.js:5)@6
102000 +2000 js parse(native)
worker: w.js
500000 +1000 js mix(js w.js:1)
)");
}

TEST(SafariImport, ReadsTheLayoutWithOneList) {
  const std::string text = R"({"recording":{"sampleDurations":[0.003],"sampleStackTraces":[
      {"timestamp":9,"stackFrames":[{"name":"f","url":"a.js","line":2}]},{"timestamp":10}]}})";
  const Loaded loaded = LoadText(text);
  EXPECT_EQ(Spelled(loaded.profile), "main: \n3000 +3000 js f(js a.js:2)\n");
  EXPECT_THAT(RefusalOf(text, true), HasSubstr("stack trace 1: it has no time"));
  EXPECT_THAT(RefusalOf(R"({"recording":{"sampleStackTraces":[]}})"),
              HasSubstr("a Safari recording without samples"));
}

}  // namespace
}  // namespace tickscope::internal
