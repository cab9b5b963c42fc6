#include <fmt/core.h>
#include <gmock/gmock.h>

#include "os/files/real_files.h"
#include "toolchain.h"

namespace tickscope::internal {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Each function starts on a boundary of 4 KiB, so the tests know where it is.
constexpr std::string_view kWindowsLibrary = R"(
  #define EXPORT __declspec(dllexport)
  #define ALIGNED __attribute__((aligned(4096)))
  namespace app {
  ALIGNED int Hidden(int (*f)()) { return f() + 1; }
  EXPORT ALIGNED int Run(int (*f)()) { return f() + 2; }
  ALIGNED int Neighbour(int (*f)()) { return f() + 3; }
  EXPORT ALIGNED void Leaf() {}
  ALIGNED void FarLeaf() {}
  EXPORT int table[4] = {1};
  })";

class PeTest : public BinaryTest {
 protected:
  static constexpr uint64_t kBase = 0x6f000000;
  static constexpr uint64_t kHidden = kBase + 0x1000, kRun = kBase + 0x2000,
                            kNeighbour = kBase + 0x3000, kLeaf = kBase + 0x4000,
                            kFarLeaf = kBase + 0x5000, kData = kBase + 0x7000;

  void SetUp() override {
    REQUIRE_TOOLS("clang", "lld-link", "llvm-objdump");
    search.target_root = folder.path();
  }

  LoadedModule Link(std::string_view processor, std::string_view flags = "") const {
    folder.Write("lib.cc", kWindowsLibrary);
    const std::string headers = Shell(
        fmt::format("clang --target={}-pc-windows-msvc -c lib.cc -o lib.obj && "
                    "lld-link /dll /noentry /nodefaultlib {} lib.obj && llvm-objdump -p lib.dll",
                    processor, flags));
    return {R"(C:\Program Files\App\lib.dll)", {{kBase, kBase + HexAfter(headers, "SizeOfImage")}}};
  }

  static std::vector<uint64_t> EachFunction() {
    return {kHidden, kRun + 1, kNeighbour, kLeaf, kFarLeaf, kData};
  }
  static auto AllNames() {
    return ElementsAre("app::Hidden", "app::Run", "app::Neighbour", "app::Leaf", "app::FarLeaf",
                       "-");
  }
};

TEST_F(PeTest, ExportsDoNotNameOtherCode) {
  for (const std::string_view processor : {"x86_64", "aarch64", "i686"}) {
    const LoadedModule module = Link(processor);
    EXPECT_THAT(Names(module, EachFunction()),
                ElementsAre("-", "app::Run", "-", "app::Leaf", "-", "-"))
        << processor;
    const bool has_unwind_data = processor != "i686";
    EXPECT_THAT(Names(module, {kRun + 100}), ElementsAre(has_unwind_data ? "-" : "app::Run"));
  }
  EXPECT_THAT(NoteKinds(), IsEmpty());
}

TEST_F(PeTest, ImageOfAnotherSizeGivesANote) {
  LoadedModule module = Link("x86_64", "/map:lib.map");
  module.mappings[0].end += 0x1000;
  EXPECT_THAT(Names(module, {kRun}), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), ElementsAre("binary-mismatch"));
}

TEST_F(PeTest, MapNamesEveryFunctionWithOrWithoutTheBinary) {
  for (const char* processor : {"x86_64", "i686"}) {
    const LoadedModule module = Link(processor, "/map:lib.map");
    EXPECT_THAT(Names(module, EachFunction()), AllNames());
    Shell("rm lib.dll");
    EXPECT_THAT(Names(module, EachFunction()), AllNames());
  }
  EXPECT_THAT(NoteKinds(), IsEmpty());
}

TEST_F(PeTest, MapOfAnEarlierBuildIsPassedOver) {
  EXPECT_THAT(Names(Link("x86_64", "/map:lib.map /timestamp:1"), {kHidden}),
              ElementsAre("app::Hidden"));
  EXPECT_THAT(Names(Link("x86_64", "/timestamp:2"), {kHidden, kRun}), ElementsAre("-", "app::Run"));
}

TEST_F(PeTest, GivenMapAppliesOnlyToItsModule) {
  LoadedModule module = Link("x86_64", "/map:renamed.map");
  const auto source = OpenSymbolMap(RealFiles(), folder.PathOf("renamed.map"));
  module.path = R"(C:\App\LIB.DLL)";
  EXPECT_THAT(NamesAt(*source, module, EachFunction(), notes), AllNames());
  EXPECT_THAT(NamesAt(*source, {"other.exe", module.mappings}, {kRun}, notes), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), IsEmpty());

  module.mappings[0].end = kNeighbour;
  EXPECT_THAT(NamesAt(*source, module, {kRun}, notes), ElementsAre("-"));
  EXPECT_THAT(NoteKinds(), ElementsAre("binary-mismatch"));
}

}  // namespace
}  // namespace tickscope::internal
