#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(SpeedscopeImport, ReadsEventedAndSampledProfilesInTheirUnits) {
  const Loaded loaded = LoadText(Seed("speedscope/mixed"));
  EXPECT_EQ(Spelled(loaded.profile), R"(main: timed
1000 +1000 js main(js a.js:1)
2000 +1000 js main(js a.js:1) > work(js a.js:5)
3000 +1000 js main(js a.js:1) > work(js a.js:5)
3500 +500 js main(js a.js:1) > work(js a.js:5)
10000 +0 idle (idle)(marker)
11000 +1000 external read(native libc.so.6)
main: summed
0 +1500 js main(js a.js:1) > read(native libc.so.6)
0 +1501 js main(js a.js:1)
0 +0 idle (idle)(marker)
)");
  EXPECT_EQ(loaded.NoteKinds(), "other-measure");
}

TEST(SpeedscopeImport, RefusesWhatSpeedscopeRefuses) {
  const auto refusal = [](std::string_view from, std::string_view to) {
    return RefusalOf(Replaced(Seed("speedscope/mixed"), from, to));
  };
  EXPECT_THAT(refusal(R"("C","frame":1)", R"("C","frame":0)"),
              HasSubstr("profiles[0].events[2]: it neither"));
  EXPECT_THAT(refusal(R"("at":11)", R"("at":9)"), HasSubstr("events[1]: time runs backwards"));
  EXPECT_THAT(refusal("[0,2]", "[0,3]"), HasSubstr("profiles[1].samples[0]: it names a frame"));
  EXPECT_THAT(refusal(",7000]", "]"), HasSubstr("a weight for each"));
  EXPECT_THAT(refusal("nanoseconds", "days"), HasSubstr("profiles[1]: its unit"));
}

}  // namespace
}  // namespace tickscope::internal
