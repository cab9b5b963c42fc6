#include "source/position_table.h"

#include <gtest/gtest.h>

namespace tickscope::internal {
namespace {

bool IsDoubtedAt(std::string_view positions, uint64_t code_offset) {
  PositionTable table(positions, "");
  table.DoubtPeeledLoops();
  return table.At(code_offset).value_or(PositionTable::Position()).is_doubtful;
}

// As Node 26 logs `for (let i = 0; i < n; i++) {...}` with the whole body at offset 25.
TEST(PositionTable, DoubtsAPeeledLoop) {
  constexpr std::string_view kPeeled =
      "C11O10C36O38C62O25C73O25C128O25C132O25C136O25C146O25C152O25C156O25C228O25C388O97";
  EXPECT_FALSE(IsDoubtedAt(kPeeled, 40));
  EXPECT_TRUE(IsDoubtedAt(kPeeled, 300));
  EXPECT_FALSE(IsDoubtedAt(kPeeled, 390));
}

TEST(PositionTable, TrustsAJumpBackAndALongExpression) {
  EXPECT_FALSE(IsDoubtedAt("C0O10C10O40C20O50C60O70C100O25C110O25C120O90", 105));
  EXPECT_FALSE(IsDoubtedAt("C0O10C1O50C2O50C3O50C4O50C5O50C6O50C7O50C8O50C9O50C20O90", 5));
}

}  // namespace
}  // namespace tickscope::internal
