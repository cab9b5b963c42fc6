#include "record/engines/listing_filter.h"

#include <gtest/gtest.h>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

TEST(JscListingRecogniser, PassesOnlyTheProgramsOwnLines) {
  constexpr std::string_view kStream =
      "[   0] mine\n"
      "f#AbCdEf:[0x1->0x2, NoneFunctionCall, 9]: 2 instructions (0 16-bit instructions)\n\n"
      "bb#1\nPredecessors: [ ]\n"
      "[   0] ret value:String (atomic),8Bit:(1),length:(4): a\n\nb, StructureID: 1(const0)\n"
      "Successors: [ ]\n\n\n"
      "Constants:\n   k0 = Undefined\n\n"
      "String Switch Jump Tables:\n  0 = {\n\t\t\"c\nd\" => 0007\n      }\n\n"
      "\n  also = mine\n[   1] and this";
  JscListingRecogniser recogniser;
  std::string passed;
  for (std::string_view line : Split(kStream, '\n')) {
    if (!recogniser.Diverts(line)) passed.append(line).push_back('|');
  }
  EXPECT_EQ(passed, "[   0] mine||  also = mine|[   1] and this|");
}

TEST(JscListingRecogniser, SeparatesAHeadingFromTheProgramsUnfinishedLine) {
  JscListingRecogniser recogniser;
  std::string_view line = "step #1 at:[0x1]: 2 instructions (or so)";
  EXPECT_FALSE(recogniser.Diverts(line));
  EXPECT_EQ(line, "step #1 at:[0x1]: 2 instructions (or so)");
  line = "Working... f#AbCdEf:[0x1]: 2 instructions (0 16-bit instructions)";
  EXPECT_TRUE(recogniser.Diverts(line));
  EXPECT_EQ(line, "f#AbCdEf:[0x1]: 2 instructions (0 16-bit instructions)");
}

}  // namespace
}  // namespace tickscope::internal
