#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(HermesImport, MakesOneFunctionOfItsRunningPositions) {
  EXPECT_EQ(Spelled(LoadText(Seed("hermes/app")).profile), R"(main: mqt_js
10000 +10000 js (anonymous)(js a.js:1)@2 > work(js a.js:5)@6
20000 +10000 js (anonymous)(js a.js:1)@2 > work(js a.js:5)@7
30000 +10000 gc (anonymous)(js a.js:1)@2 > work(js a.js:5)@7 > (garbage collector)(marker)
40000 +0 idle (idle)(marker)
50000 +10000 js (anonymous)(js a.js:1)@2 > dateNow(native)
60000 +10000 js packed(js bytecode:1)@1
)");
}

TEST(HermesImport, RefusesFramesThatFormNoTree) {
  const std::string app = Seed("hermes/app");
  EXPECT_THAT(RefusalOf(Replaced(app, R"("sf":4)", R"("sf":44)")),
              HasSubstr("samples[1]: its frame 44 is not among"));
  EXPECT_THAT(RefusalOf(Replaced(app, R"("category":"root")", R"("parent":3)")),
              HasSubstr("a cycle"));
}

}  // namespace
}  // namespace tickscope::internal
