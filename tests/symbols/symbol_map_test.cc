#include <gmock/gmock.h>

#include <random>
#include <set>

#include "base/error.h"
#include "os/files/real_files.h"
#include "symbols/maps/perf_map.h"
#include "symbols/symbol_source.h"
#include "toolchain.h"

namespace tickscope::internal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> NamesInMap(std::string text, const std::vector<uint64_t>& addresses,
                                    const LoadedModule& module = {}) {
  Notes notes;
  return NamesAt(*ParseSymbolMap(std::move(text), "app.map"), module, addresses, notes);
}

TEST(PerfMapTest, TakesEachSpellingAndLeavesNamesAlone) {
  EXPECT_THAT(NamesInMap("100 100 outer(int, char)\r\n\r\n0x140\t0x10  _Z5innerv\n300 0 empty",
                         {0xff, 0x100, 0x140, 0x150, 0x200, 0x300}),
              ElementsAre("-", "outer(int, char)", "_Z5innerv", "outer(int, char)", "-", "-"));
  EXPECT_THAT(NamesInMap("1 1 a\r2 1 b\r", {1, 2}), ElementsAre("a", "b"));
  EXPECT_THAT(NamesInMap("", {1}), ElementsAre("-"));
}

TEST(PerfMapTest, FileMayStartWithAByteOrderMark) {
  const ScratchFolder folder;
  const auto source = OpenSymbolMap(RealFiles(), folder.Write("app.map", "\uFEFF100 10 main\n"));
  Notes notes;
  EXPECT_THAT(NamesAt(*source, {}, {0x100}, notes), ElementsAre("main"));
}

TEST(PerfMapTest, BadLineIsAnErrorWithItsPlace) {
  for (const std::string line : {"100 10", "main 10 100", "100 -1 a", "ffffffffffffffff 2 a"}) {
    EXPECT_THAT([&] { ParseSymbolMap("1 1 a\n" + line, "app.map"); },
                ThrowsMessage<Error>(HasSubstr("app.map:2: expected `START SIZE name`")));
  }
}

TEST(PerfMapTest, FileThatIsNoMapIsAnError) {
  const ScratchFolder folder;
  for (const std::string& path :
       {folder.PathOf("absent"), folder.path(), folder.Write("binary", {"a\0b", 3})}) {
    EXPECT_THAT([&] { OpenSymbolMap(RealFiles(), path); },
                ThrowsMessage<Error>(HasSubstr(path + ": ")));
  }
}

TEST(PerfMapTest, TooManyLinesAreAnErrorThatNamesTheFile) {
  EXPECT_THAT(
      [] { ParseSymbolMap(std::string(kMaxTotalNameBytes / sizeof(RawSymbol), '\n'), "app.map"); },
      ThrowsMessage<Error>(HasSubstr("app.map: its symbols take more")));
}

TEST(PerfMapTest, WritesOneLineForEachSymbolOfAModule) {
  Notes notes;
  std::vector<Symbol> symbols = ParseSymbolMap("2f0 a b c\n100 1 other\n200 10 a", "app.map")
                                    ->List({"lib", {{0x200, 0x300}}}, notes);
  StringSink out;
  WritePerfMap(symbols, out);
  EXPECT_EQ(out.text(), "200 10 a\n2f0 a b c\n");

  StringSink escaped;
  WritePerfMap(std::vector<Symbol>{{1, 2, "a\n3 4 b"}}, escaped);
  EXPECT_EQ(ParsePerfMap(escaped.text(), "").size(), 1);
}

TEST(PerfMapTest, AgreesWithASearchOfEverySymbol) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const uint64_t span = uint64_t{16} << random() % 40;
    std::set<std::pair<uint64_t, uint64_t>> ranges;
    std::vector<uint64_t> addresses;
    std::string text;
    for (uint64_t i = random() % 30; i > 0; --i) {
      const uint64_t start = random() % span, size = random() % (span >> random() % 5);
      ranges.emplace(start, size);
      text += fmt::format("{0:x} {1:x} {0}+{1}\n", start, size);
      addresses.push_back(random() % 2 == 0 ? random() % span : start + size - random() % 2);
    }
    std::vector<std::string> expected;
    for (const uint64_t address : addresses) {
      std::pair<uint64_t, uint64_t> best;
      for (const auto& [start, size] : ranges) {
        if (address - start < size && (best.second == 0 || start > best.first))
          best = {start, size};
      }
      expected.push_back(best.second == 0 ? "-" : fmt::format("{}+{}", best.first, best.second));
    }
    ASSERT_EQ(NamesInMap(text, addresses), expected) << text;
  }
}

TEST(MsvcMapTest, ExcerptWithoutAHeaderIsForTheProgram) {
  const std::string text =
      "  Address         Publics by Value              Rva+Base       Lib:Object\r\n"
      " 0000:00000000       __except_list              00000000     <absolute>\r\n"
      " 0001:00000000       ?Get@Map@app@@QAEHXZ       00401000 f   map.obj\r\n"
      " 0001:00000040       _main                      00401040 f   main.obj\r\n";
  EXPECT_THAT(NamesInMap(text, {0x800000, 0x80103f, 0x801040, 0x802000},
                         {"shell.exe", {{0x800000, 0x802000}}}),
              ElementsAre("-", "app::Map::Get", "_main", "-"));
  EXPECT_THAT([&] { ParseSymbolMap(text + " 0001:00000080 cut", "app.map"); },
              ThrowsMessage<Error>(HasSubstr("app.map:5: ")));
}

}  // namespace
}  // namespace tickscope::internal
