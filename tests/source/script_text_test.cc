#include "source/script_text.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "source/source_file.h"

namespace tickscope::internal {
namespace {

TEST(ScriptText, CountsUtf16UnitsInPlainAndEscapedTextAlike) {
  struct Piece {
    std::string_view plain;
    std::string_view escaped;
    uint32_t units;
    bool ends_line = false;
  };
  constexpr std::array<Piece, 10> kPieces = {{{"abcdefghi", "abcdefghi", 9},
                                              {",", "\\x2C", 1},
                                              {"\t", "\\x09", 1},
                                              {"\\n", "\\\\n", 2},
                                              {"é", "\\xe9", 1},
                                              {"😀", "\\ud83d\\ude00", 2},
                                              {"x\n", "x\\n", 2, true},
                                              {"\r", "\\x0d", 1, true},
                                              {"\r\n", "\\x0d\\n", 2, true},
                                              {"\u2028", "\\u2028", 1, true}}};
  std::mt19937 random(1);
  std::string plain;
  std::string escaped;
  std::vector<std::pair<uint32_t, LineColumn>> expected = {{0, {1, 1}}};
  for (int i = 0; i < 2000; ++i) {
    const Piece& piece = kPieces[random() % kPieces.size()];
    plain += piece.plain;
    escaped += piece.escaped;
    const auto [offset, at] = expected.back();
    expected.emplace_back(offset + piece.units, piece.ends_line
                                                    ? LineColumn{at.line + 1, 1}
                                                    : LineColumn{at.line, at.column + piece.units});
  }
  const SourceFile file(plain, SourceFile::Origin::kDisk);
  for (ScriptText text : {ScriptText(plain, false), ScriptText(escaped, true)}) {
    for (const auto& [offset, at] : expected) {
      ASSERT_EQ(text.Locate(offset), at) << offset;
      ASSERT_EQ(text.Line(at.line), file.Line(at.line));
      ASSERT_EQ(text.LineLength(at.line), OneBytePerUnit(file.Line(at.line)).size());
    }
    EXPECT_EQ(text.Locate(expected.back().first + 1), std::nullopt);
  }
}

TEST(SourceFile, EndsLinesAsJavaScriptDoes) {
  const SourceFile file("a\r\n\nb\rc\u2029d\n", SourceFile::Origin::kDisk);
  std::string lines;
  for (uint32_t i = 1; i <= file.line_count(); ++i)
    lines.append(std::to_string(file.LineStart(i))).append(file.Line(i)).push_back(' ');
  EXPECT_EQ(lines, "0a 3 4b 6c 10d ");
  for (const uint32_t missing : {0, 6, 7}) {
    EXPECT_EQ(file.Line(missing), "");
    EXPECT_EQ(file.LineStart(missing), file.text().size());
  }
  EXPECT_EQ(SourceFile("", SourceFile::Origin::kDisk).line_count(), 0U);
  EXPECT_EQ(SourceFile("a\nb", SourceFile::Origin::kDisk).line_count(), 2U);
}

}  // namespace
}  // namespace tickscope::internal
