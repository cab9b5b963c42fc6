#include "model/declared_name.h"

#include <gtest/gtest.h>

namespace tickscope::internal {
namespace {

std::string NameOf(std::string_view text) { return DeclaredScriptName(text, false); }

TEST(DeclaredName, IsThatOfTheLastComment) {
  EXPECT_EQ(NameOf("f();\n//# sourceURL=a.js"), "a.js");
  EXPECT_EQ(NameOf("//@ sourceURL=a.js \r\nf();"), "a.js");
  EXPECT_EQ(NameOf("//# sourceURL=a.js\nf(); //# sourceURL=b.js\n// The end.\n})"), "b.js");
  EXPECT_EQ(DeclaredScriptName(R"(f("\\"");\n//# sourceURL=caf\xe9\x2C.js\n)", true), "café,.js");
}

TEST(DeclaredName, MustBeWellFormed) {
  EXPECT_EQ(NameOf("//#sourceURL=a.js"), "");
  EXPECT_EQ(NameOf("// See //# sourceURL=a.js"), "");
  EXPECT_EQ(NameOf("//# sourceURL=a.js\n//# sourceURL=two words"), "");
}

TEST(DeclaredName, IsNotTakenFromALiteralOrABlockComment) {
  EXPECT_EQ(NameOf(R"(eval("f();\n//# sourceURL=a.js");)"), "");
  EXPECT_EQ(NameOf("eval(`${{a: `}`}.a}\n//# sourceURL=a.js\n`);"), "");
  EXPECT_EQ(NameOf("/*\n//# sourceURL=a.js\n*/"), "");
}

TEST(DeclaredName, IsFoundAfterSlashesAndQuotesThatOpenNothing) {
  EXPECT_EQ(NameOf("s.split(/[/`'\"]/); //# sourceURL=a.js"), "a.js");
  EXPECT_EQ(NameOf("x = (a + b) / 2; y = `${x}`; //# sourceURL=a.js"), "a.js");
}

}  // namespace
}  // namespace tickscope::internal
