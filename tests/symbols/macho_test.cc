#include <fmt/core.h>
#include <gmock/gmock.h>

#include "toolchain.h"

namespace tickscope::internal {
namespace {

using testing::ElementsAre;

class MachOTest : public BinaryTest {
 protected:
  static constexpr uint64_t kSlide = 0x4a3c000;

  void SetUp() override {
    REQUIRE_TOOLS("clang", "ld64.lld", "llvm-objdump", "llvm-lipo", "llvm-strip");
  }

  // Links a program with functions at 0, 32 and 48 bytes into __text. Describes it as V8 would.
  LoadedModule Link(const std::string& processor, int last_size = 16) const {
    folder.Write("app.s", fmt::format(R"(
        .globl _main, __ZN3app3RunEi
        _alias: _main: .fill 32, 1, 0
        _hidden: .fill 16, 1, 0
        __ZN3app3RunEi: .fill {}, 1, 0
        .const
        _table: .fill 16, 1, 0)",
                                      last_size));
    const std::string text =
        Shell(fmt::format("clang --target={0}-apple-macos11 -c app.s && "
                          "ld64.lld -arch {0} -platform_version macos 11 11 app.o -o {0} && "
                          "llvm-objdump --macho --private-headers {0} | grep -A3 'sectname __text'",
                          processor));
    const uint64_t start = HexAfter(text, "addr ") + kSlide;
    return {folder.PathOf(processor), {{start, start + HexAfter(text, "size ")}}, kSlide};
  }

  std::vector<std::string> NamesAtOffsets(const LoadedModule& module,
                                          std::vector<uint64_t> offsets) {
    for (uint64_t& offset : offsets) offset += module.mappings[0].start;
    return Names(module, offsets);
  }
};

TEST_F(MachOTest, SymbolEndsAtTheNextOrWithItsSection) {
  LoadedModule module = Link("x86_64");
  for (const uint64_t logged_slide : {kSlide, uint64_t{0}}) {
    module.slide = logged_slide;
    EXPECT_THAT(NamesAtOffsets(module, {0, 31, 32, 63, 64}),
                ElementsAre("main", "main", "hidden", "app::Run(int)", "-"));
  }
}

TEST_F(MachOTest, StrippedFunctionDoesNotTakeItsNeighboursName) {
  const LoadedModule module = Link("x86_64");
  Shell("llvm-strip -x x86_64");
  EXPECT_THAT(NamesAtOffsets(module, {31, 32, 48}), ElementsAre("main", "-", "app::Run(int)"));
}

TEST_F(MachOTest, FatFileUsesTheSliceThatFits) {
  LoadedModule intel = Link("x86_64"), arm = Link("arm64", 64);
  Shell("llvm-lipo -create x86_64 arm64 -output fat");
  intel.path = arm.path = folder.PathOf("fat");
  EXPECT_THAT(NamesAtOffsets(intel, {32, 100}), ElementsAre("hidden", "-"));
  EXPECT_THAT(NamesAtOffsets(arm, {32, 100}), ElementsAre("hidden", "app::Run(int)"));
}

TEST_F(MachOTest, AnotherBuildOrACutFileGivesANote) {
  const LoadedModule module = Link("x86_64");
  Link("x86_64", 20);
  EXPECT_THAT(NamesAtOffsets(module, {0}), ElementsAre("-"));
  folder.Write("x86_64", Contents("x86_64").substr(0, 300));
  EXPECT_THAT(NamesAtOffsets(module, {0}), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), ElementsAre("binary-mismatch", "binary-unreadable"));
}

}  // namespace
}  // namespace tickscope::internal
