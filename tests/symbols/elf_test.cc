#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/isolated_work.h"
#include "symbols/maps/words.h"
#include "toolchain.h"

namespace tickscope::internal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Prints the address of three functions, and then its own mappings.
constexpr std::string_view kSelfDescribingProgram = R"(
  extern "C" int printf(const char*, ...);
  extern "C" long read(int, void*, unsigned long);
  extern "C" int open(const char*, int, ...);
  namespace app { int Exported(const char*, int) { return 1; } }
  static int Hidden(long) { return 2; }
  static char maps[1 << 16];
  int main() {
    printf("exported=%p hidden=%p data=%p\n", &app::Exported, &Hidden, maps);
    const int file = open("/proc/self/maps", 0);
    for (long at = 0, count; (count = read(file, maps + at, 4096)) > 0;) at += count;
    printf("%s", maps);
  #ifdef LARGER
    asm(".fill 20000, 1, 0");
  #endif
  })";

class ElfProgramTest : public BinaryTest {
 protected:
  void SetUp() override {
#ifndef __linux__
    GTEST_SKIP() << "runs ELF programs";
#endif
    REQUIRE_TOOLS("c++", "objcopy");
    folder.Write("app.cc", kSelfDescribingProgram);
  }

  void Build(std::string_view flags) const {
    Shell(fmt::format("c++ -rdynamic -Wl,--build-id=0xab0123456789 {} app.cc -o app", flags));
  }

  // Runs the program and describes it as V8 would.
  LoadedModule Load(bool starts_exclude_file_offset = true) {
    const std::string output = Shell("./app");
    exported = HexAfter(output, "exported=");
    hidden = HexAfter(output, "hidden=");
    data = HexAfter(output, "data=");
    LoadedModule module{folder.PathOf("app"), {}, 0, starts_exclude_file_offset};
    for (const std::string_view line : Split(output, '\n')) {
      if (!line.ends_with("/app") || !Contains(line, " r-xp ")) continue;
      const uint64_t offset = starts_exclude_file_offset ? HexAfter(line, " r-xp ") : 0;
      module.mappings.push_back({HexAfter(line, "") - offset, HexAfter(line, "-")});
    }
    return module;
  }

  void ExpectNamesInBothEras() {
    for (const bool starts_exclude_file_offset : {true, false}) {
      const LoadedModule module = Load(starts_exclude_file_offset);
      EXPECT_THAT(Names(module, {exported, hidden + 1, data}),
                  ElementsAre("app::Exported(char const*, int)", "Hidden(long)", "-"));
    }
    EXPECT_THAT(NoteKinds(), IsEmpty());
  }

  uint64_t exported = 0, hidden = 0, data = 0;
};

TEST_F(ElfProgramTest, PositionIndependent) {
  Build("-fPIE -pie");
  ExpectNamesInBothEras();
}

TEST_F(ElfProgramTest, FixedAddress) {
  Build("-fno-PIE -no-pie");
  ExpectNamesInBothEras();
}

TEST_F(ElfProgramTest, LinkedByLld) {
  REQUIRE_TOOLS("ld.lld");
  Build("-fPIE -pie -fuse-ld=lld");
  ExpectNamesInBothEras();
}

TEST_F(ElfProgramTest, StrippedFileUsesOnlyItsOwnDebugFile) {
  Build("");
  Shell("objcopy --only-keep-debug app app.debug && objcopy --strip-all app");
  const LoadedModule module = Load();
  EXPECT_THAT(Names(module, {exported, hidden}),
              ElementsAre("app::Exported(char const*, int)", "-"));

  std::string debug_file = Contents("app.debug");
  const std::string path = "debug/.build-id/ab/0123456789.debug";
  folder.Write(path, debug_file);
  EXPECT_THAT(Names(module, {hidden}), ElementsAre("Hidden(long)"));

  folder.Write(path, debug_file.substr(0, 200));
  EXPECT_THAT(Names(module, {exported, hidden}), ElementsAre(HasSubstr("Exported"), "-"));

  debug_file[debug_file.find("\xab\x01\x23\x45")] = 'x';
  folder.Write(path, debug_file);
  EXPECT_THAT(Names(module, {hidden}), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), IsEmpty());
}

TEST_F(ElfProgramTest, AnotherBuildGivesANoteAndNoNames) {
  Build("");
  const LoadedModule module = Load();
  Build("-DLARGER");
  EXPECT_THAT(Names(module, {exported, hidden}), ElementsAre("-", "-"));
  ASSERT_THAT(NoteKinds(), ElementsAre("binary-mismatch"));
  EXPECT_THAT(notes.all()[0].text, HasSubstr("`tickscope symbols`"));
}

TEST_F(ElfProgramTest, CopiesAreFoundUnderTheTargetRoot) {
  Build("");
  LoadedModule module = Load();
  module.path += " (deleted)";
  EXPECT_THAT(Names(module, {hidden}), ElementsAre("-"));
  ASSERT_THAT(NoteKinds(), ElementsAre("binary-missing"));
  EXPECT_THAT(notes.all()[0].text, HasSubstr("removed or replaced"));

  folder.Write("tree/srv/bin/app", Contents("app"));
  for (const char* root : {"tree", "tree/", "tree/srv/bin", "tree/srv/bin/"}) {
    search.target_root = folder.PathOf(root);
    for (const char* path : {"/srv/bin/app", "/srv/bin/app (deleted)", R"(C:\srv\bin\app)"}) {
      module.path = path;
      EXPECT_THAT(Names(module, {hidden}), ElementsAre("Hidden(long)")) << root << " " << path;
    }
  }
}

TEST_F(ElfProgramTest, ACopyIsFoundWhereItsPathIsMapped) {
  Build("");
  LoadedModule module = Load();
  const std::string copy = module.path;
  search.relocate = [&](std::string_view path) {
    return path == "/srv/app" ? copy : folder.PathOf("nowhere");
  };
  for (const std::string& path :
       {std::string("/srv/app"), std::string("/srv/app (deleted)"), copy}) {
    module.path = path;
    EXPECT_THAT(Names(module, {hidden}), ElementsAre("Hidden(long)")) << path;
  }
  module.path = "/srv/other";
  EXPECT_THAT(Names(module, {hidden}), ElementsAre("-"));
  EXPECT_THAT(notes.all().at(0).text, HasSubstr("not found at " + folder.PathOf("nowhere")));
}

TEST_F(ElfProgramTest, LibraryStandsInForAnApk) {
  Build("");
  LoadedModule module = Load(false);
  module.starts_exclude_file_offset = true;
  search.apk_library = std::exchange(module.path, "/data/app/base.apk");
  EXPECT_THAT(Names(module, {hidden}), ElementsAre("Hidden(long)"));
}

using ElfTest = BinaryTest;

TEST_F(ElfTest, PseudoPathsGiveNoNote) {
  for (const char* path : {"", "[vdso]", "7f00a000-7f00b000", "/memfd:code (deleted)"}) {
    EXPECT_THAT(Names({path, {{0x1000, 0x2000}}}, {0x1000}), ElementsAre("-"));
  }
  EXPECT_THAT(NoteKinds(), IsEmpty());
}

TEST_F(ElfTest, MissingAndUnreadableFilesGiveNotes) {
  EXPECT_THAT(Names({folder.PathOf("absent"), {{0x1000, 0x2000}}}, {0x1000}), ElementsAre("-"));
  for (const std::string& path : {folder.Write("text", "hello"), folder.Write("cut", "\177ELF\2\1"),
                                  folder.Write("empty", ""), folder.path()}) {
    EXPECT_THAT(Names({path, {{0x1000, 0x2000}}}, {0x1000}), ElementsAre("-"));
  }
  ASSERT_THAT(NoteKinds(), ElementsAre("binary-missing", "binary-unreadable"));
  EXPECT_EQ(notes.all()[1].count, 4);
}

// Makes a library whose one page of code is linked at 0x10000, from lines of "binding name offset
// size".
class ElfLibraryTest : public BinaryTest {
 protected:
  static constexpr uint64_t kText = 0x7010000;

  void SetUp() override { REQUIRE_TOOLS("clang", "ld.lld"); }

  LoadedModule Assemble(std::string_view symbols, std::string_view processor = "x86_64") const {
    std::string source = ".text\n.Ltext: .fill 4096, 1, 0\n";
    while (!symbols.empty()) {
      std::string_view line = TakeLine(symbols);
      const std::string_view binding = TakeWord(line), name = TakeWord(line), at = TakeWord(line);
      if (name.empty()) continue;
      source += fmt::format(
          ".{0} \"{1}\"\n.type \"{1}\", %function\n.set \"{1}\", .Ltext + {2}\n.size \"{1}\", "
          "{3}\n",
          binding, name, at, line);
    }
    folder.Write("lib.s", source);
    Shell(fmt::format(
        "clang --target={}-linux-gnu -c lib.s && ld.lld -shared -Ttext=0x10000 lib.o -o lib.so",
        processor));
    return {folder.PathOf("lib.so"), {{kText, kText + 4096}}, 0, false};
  }
};

TEST_F(ElfLibraryTest, NestingGapsAndAliasesInEachWidthAndByteOrder) {
  for (const char* processor : {"x86_64", "i386", "powerpc64", "powerpc"}) {
    const LoadedModule module = Assemble(R"(
        global outer 0 64
        local inner 16 16
        global sizeless 80 0
        local a 96 8
        weak b 96 8
        global __c 96 8
        global _longer 96 8
        local d 104 8
        weak e 104 8)",
                                         processor);
    EXPECT_THAT(Names(module, {kText, kText + 16, kText + 32, kText + 64, kText + 80, kText + 96,
                               kText + 111}),
                ElementsAre("outer", "inner", "outer", "-", "-", "_longer", "e"))
        << processor;
  }
}

TEST_F(ElfLibraryTest, ThumbBitIsNoPartOfTheAddress) {
  EXPECT_THAT(Names(Assemble("global thumb 17 8", "armv7"), {kText + 16, kText + 24}),
              ElementsAre("thumb", "-"));
}

TEST_F(ElfLibraryTest, SecondMappingNamesOnlyBuiltins) {
  LoadedModule module = Assemble("global Builtins_Add 0 16\nglobal other 16 16");
  Shell(
      "echo '.fill 8192, 1, 0' >> lib.s && clang --target=x86_64-linux-gnu -c lib.s && "
      "ld.lld -shared -z separate-code lib.o -o lib.so");
  module.starts_exclude_file_offset = true;
  module.mappings = {{0x70000, 0x74000}, {0x90000, 0x92000}};
  EXPECT_THAT(Names(module, {0x71000, 0x71010, 0x91000, 0x91010}),
              ElementsAre("Builtins_Add", "other", "Builtins_Add", "-"));

  module.mappings = {{0x90000, 0x92000}};
  EXPECT_THAT(Names(module, {0x91000, 0x91010}), ElementsAre("Builtins_Add", "-"));
  EXPECT_THAT(NoteKinds(), IsEmpty());
  module.mappings = {{0x90000, 0x93000}};
  EXPECT_THAT(Names(module, {0x91000}), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), ElementsAre("binary-mismatch"));
}

TEST_F(ElfLibraryTest, NamesAreThoseOfNm) {
  REQUIRE_TOOLS("nm");
  if (!Contains(Shell("nm --version"), "GNU nm")) GTEST_SKIP() << "nm is not GNU's";
  const std::vector<std::string_view> names = {
      "i",  // As a type, "int".
      "_Znot_valid",
      "_GLOBAL__sub_I_main.cc",
      "_ZN3app5PrintERSoRKSs",
      "_ZNSsC1Ev",
      "_ZN3app4NameB5cxx11Ev",
      "_ZN3app3RunEv.cold",
      "_ZN12_GLOBAL__N_13RunEi.isra.0.part.1",
      "_ZN3app4StopEv@V_1",
      "_ZThn8_N3app4TaskD0Ev",
      "_ZZN1a1fIiEEvT_ENKUlS1_E_clES1_",
      "_ZN3app4EachIJicEEEvDpOT_",
      "_Z1fP1aS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_",
      "_ZN3app4main17h0123456789abcdefE",
      "_ZN3app4main17h0123456789abcdefE.llvm.123",
      "_ZN3app4main17h0000000000000000E",
      "_ZN36_$LT$T$u20$as$u20$core..any..Any$GT$7type_id17h0123456789abcdefE",
  };
  std::string lines;
  for (size_t i = 0; i < names.size(); ++i)
    lines += fmt::format("local {} {} 8\n", names[i], i * 8);
  std::string listed;
  for (const Symbol& symbol :
       OpenBinaries(RealFiles(), search, RunInChildProcess)->List(Assemble(lines), notes)) {
    listed += symbol.name + "\n";
  }
  EXPECT_EQ(Split(Trim(listed), '\n').size(), names.size());
  EXPECT_EQ(listed, Shell("nm -C -n lib.so | sed -n 's/^[0-9a-f]* t //p'"));
}

}  // namespace
}  // namespace tickscope::internal
