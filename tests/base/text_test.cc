#include <gtest/gtest.h>

#include "base/error.h"
#include "base/io/input.h"
#include "base/notes.h"
#include "base/text/json_reader.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

TEST(Unicode, ControlSequencesBecomeVisible) {
  EXPECT_EQ(Printable("a\x1b[2J\n\xc2\x9b\xe2\x80\xae\xe2\x80\xac é\xff"),
            "a\\x1b[2J\\n\\x9b\\u202e\\u202c é\uFFFD");
}

TEST(Unicode, ClipsByColumnsAndNeverInsideACharacter) {
  EXPECT_EQ(DisplayWidth("日本語"), 6);
  EXPECT_EQ(ClipEnd("日本語です", 6), "日本…");
  EXPECT_EQ(ClipStart("/very/long/path.js", 8), "…path.js");
  EXPECT_EQ(ClipEnd("fits", 4), "fits");
}

TEST(Unicode, WidthsComeFromTheWholeOfUnicode) {
  EXPECT_EQ(DisplayWidth("⚡"), 2);
  EXPECT_EQ(DisplayWidth("\u0e01\u0e34"), 1);  // A Thai letter, and the vowel above it.
}

TEST(Unicode, Utf16KeepsPairsAcrossPiecesAndMarksLoneSurrogates) {
  std::string bytes = "\xff\xfe";
  std::string expected;
  for (int i = 0; i < 40'000; ++i) {  // After the mark, each piece ends inside a pair.
    bytes += "\x3d\xd8\x25\xdd";
    expected += "🔥";
  }
  bytes.append("\x3d\xd8\n\0z\0", 6);
  EXPECT_TRUE(Input("test", bytes).ReadAll() == expected + "\uFFFD\nz");
}

TEST(Strings, NumbersAreWholeOrRefused) {
  EXPECT_EQ(ParseInteger("-12"), -12);
  EXPECT_EQ(ParseHex("0x1F"), 31);
  EXPECT_FALSE(ParseInteger("12x"));
  EXPECT_FALSE(ParseHex("0x"));
  for (const char* near_miss : {"/", ":", "@", "G", "`", "g", "\xe1", "10000000000000000"})
    EXPECT_FALSE(ParseHex(near_miss));
  EXPECT_EQ(ParseHex("09afAF"), 0x09afaf);
  EXPECT_FALSE(ParseNumber("inf"));
}

TEST(Json, WrittenNamesReadBackUnchanged) {
  const std::string name = "say \"hi\"\\\n\x01 🔥";
  StringSink out;
  JsonWriter(out)
      .BeginObject()
      .Field("name", name)
      .FieldOrNull("line", 0)
      .Field("ms", 1e6)
      .EndObject();
  EXPECT_EQ(out.text(), R"({"name":"say \"hi\"\\\n\u0001 🔥","line":null,"ms":1000000})");
  EXPECT_EQ(JsonDocument(out.text(), "x").root()["name"].String(), name);
}

TEST(Json, DeepOrCutInputIsAnErrorNotACrash) {
  EXPECT_THROW(JsonDocument(std::string(200'000, '['), "x"), Error);
}

TEST(Notes, KeepOneLinePerKindWithTheFirstPlace) {
  Notes notes;
  notes.Add("bad", "skipped", {"a.log", 3});
  notes.Add("bad", "other words", {"b.log", 9});
  ASSERT_EQ(notes.all().size(), 1);
  EXPECT_EQ(Describe(notes.all()[0]), "a.log:3: skipped (2 times)");
}

}  // namespace

}  // namespace tickscope::internal
