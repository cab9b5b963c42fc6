#include "symbols/demangle/demangler.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <atomic>

#include "os/isolated_work.h"
#include "symbols/demangle/name_schemes.h"

namespace tickscope::internal {
namespace {

// A harmless name with too many back references to be known as cheap.
constexpr std::string_view kRiskyName = "_Z1fIJicEEvDpT_DpPS0_DpRS0_DpOS0_";

std::string Demangled(std::string name) {
  Symbol symbol{.name = std::move(name)};
  Demangler(RunInChildProcess).Demangle({&symbol, 1});
  return symbol.name;
}

// Template arguments that each hold the one before twice. `first` is the number of the first
// substitution that they define.
std::string DoublingTypes(int first) {
  const auto reference = [](int number) {
    constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return fmt::format("S{}{}_", kDigits[(number - 1) / 36], kDigits[(number - 1) % 36]);
  };
  std::string types = "1aIiE";
  for (int i = 1; i < 50; ++i) types += fmt::format("1aI{0}{0}E", reference(first + 2 * i - 1));
  return types;
}

TEST(DemanglerTest, MsvcNamesLoseTheirTypes) {
  EXPECT_EQ(Demangled("?Get@Map@app@@QAEHXZ"), "app::Map::Get");
  EXPECT_EQ(Demangled("??0Map@app@@QAE@XZ"), "app::Map::Map");
  EXPECT_EQ(Demangled("??1Map@?A0x1f@app@@QAE@XZ"), "app::(anonymous namespace)::Map::~Map");
  EXPECT_EQ(Demangled("?app@0@YAXXZ"), "app::app");
  for (const char* kept : {"??$Twice@H@app@@YAHH@Z", "??4Map@@QAEXXZ", "?", "?a", "?a@5@", "?@"}) {
    EXPECT_EQ(Demangled(kept), kept);
  }
}

TEST(DemanglerTest, NamesThatExplodeStayMangledAndSpareTheRest) {
  const std::string endless_text = "_Z1f" + DoublingTypes(0);
  // The search for a parameter pack walks the whole type before it prints anything.
  const std::string endless_search = "_Z1fDp1bI" + DoublingTypes(1) + "ET_";
  std::vector<Symbol> symbols = {{.name = endless_text},
                                 {.name = "_Z1fDp1bI" + DoublingTypes(1) + "E"},
                                 {.name = endless_search},
                                 {.name = std::string(kRiskyName)},
                                 {.name = "_Z1gv"}};
  const std::vector<Symbol> before = symbols;
  Demangler(RunInChildProcess).Demangle(symbols);
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(symbols[i].name, before[i].name);
  EXPECT_EQ(symbols[3].name,
            "void f<int, char>(int, char, int*, char*, int&, char&, int&&, char&&)");
  EXPECT_FALSE(IsCheapToDemangle(before[3].name));
  EXPECT_EQ(symbols[4].name, "g()");
}

TEST(DemanglerTest, RiskyNamesStayMangledWithoutARunner) {
  std::vector<Symbol> symbols = {{.name = std::string(kRiskyName)}, {.name = "_Z1gv"}};
  Demangler().Demangle(symbols);
  EXPECT_EQ(symbols[0].name, kRiskyName);
  EXPECT_EQ(symbols[1].name, "g()");
}

TEST(DemanglerTest, GivesUpAfterFourFailuresWhateverItSawBefore) {
  std::vector<Symbol> hostile;
  for (const char name : {'a', 'b', 'c', 'd'})
    hostile.push_back({.name = fmt::format("_Z1{}{}", name, DoublingTypes(0))});
  hostile.push_back({.name = std::string(kRiskyName)});
  int runs = 0;
  Demangler demangler([&](auto... arguments) {
    ++runs;
    return RunInChildProcess(arguments...);
  });
  for (int round = 0; round < 2; ++round) {
    demangler.Demangle(hostile);
    EXPECT_EQ(hostile.back().name, kRiskyName);
    Symbol alone = hostile.back();
    demangler.Demangle({&alone, 1});
    EXPECT_TRUE(alone.name.starts_with("void f<int, char>"));
    EXPECT_EQ(runs, 5);  // Each name is tried once.
  }
}

TEST(IsolatedWork, KeepsTheResultsBeforeAStepThatFails) {
  using Result = std::optional<std::string>;
  const std::vector<std::function<Result()>> failures = {
      [] { return Result(); }, []() -> Result { throw Error("failed"); },
      [] {
        for (std::atomic<bool> spins = true; spins;) continue;
        return Result("never");
      }};
  for (const auto& fail : failures) {
    const auto step = [&](size_t i) { return i == 2 ? fail() : std::string(i * 100'000, 'x'); };
    EXPECT_EQ(RunInChildProcess(4, std::chrono::milliseconds(100), step),
              (std::vector<std::string>{"", std::string(100'000, 'x')}));
  }
}

TEST(DemanglerTest, NulByteDoesNotSplitAName) {
  const std::string name = "_ZZN1a1fIiEEvT_ENKUlS1_E_clES1_@" + std::string(3, '\0');
  EXPECT_EQ(Demangled(name), name);
}

TEST(DemanglerTest, DeepNestingStaysMangled) {
  const std::string name = "_Z1f" + std::string(1'000'000, 'P') + "i";
  EXPECT_EQ(Demangled(name), name);
}

}  // namespace
}  // namespace tickscope::internal
