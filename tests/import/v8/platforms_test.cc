#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// A log of ticks in native code, one a millisecond.
class NativeLog {
 public:
  explicit NativeLog(std::string_view version) : text_(fmt::format("v8-version,{}\n", version)) {}

  NativeLog& Library(std::string_view path, uint64_t start, uint64_t end, uint64_t slide = 0) {
    text_ += fmt::format("shared-library,{},0x{:x},0x{:x},{}\n", path, start, end, slide);
    return *this;
  }
  NativeLog& Ticks(uint64_t address, int count = 1, std::string_view state_and_callers = "6") {
    while (count-- > 0)
      text_ += fmt::format("tick,0x{:x},{},0,0x0,{}\n", address, time_ += 1000, state_and_callers);
    return *this;
  }
  NativeLog& Script(uint64_t address) {
    text_ += fmt::format("code-creation,LazyCompile,0,{},0x{:x},64,f a.js:1:1,0x9000,~\n", time_,
                         address);
    return *this;
  }
  NativeLog& Silence(int ms) {
    time_ += 1000 * ms;
    return *this;
  }

  const std::string& text() const { return text_; }
  std::string Leaves() const { return SampleLines(LoadText(text_).profile); }
  TimeBudget Time() const {
    Loaded loaded = LoadText(text_);
    return BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes).time;
  }

 private:
  std::string text_;
  int time_ = 0;
};

constexpr std::string_view kV8OfNode4 = "4,5,103,53,0";
constexpr std::string_view kV8OfNode12 = "7,8,279,23,-node.57,0";
constexpr std::string_view kV8OfNode18 = "10,2,154,26,-node.26,0";
constexpr std::string_view kV8OfNode20 = "11,3,244,8,-node.38,0";
constexpr std::string_view kV8OfNode24 = "13,6,233,17,-node.49,0";

struct MacImage {
  std::string_view path;
  uint64_t linked;
  uint64_t slide;
};

// A tick in each image, whose range is logged with its slide added `times` times.
std::string MacLeaves(std::string_view version, int times, const std::vector<MacImage>& images) {
  NativeLog log(version);
  for (const auto& [path, linked, slide] : images)
    log.Library(path, linked + times * slide, linked + times * slide + 0x800, slide);
  for (const MacImage& image : images) log.Ticks(image.linked + image.slide + 0x10);
  return log.Leaves();
}

TEST(MacLog, TellsFromTheNumbersWhetherTheSlideWasAddedTwice) {
  const MacImage program{"/bin/node", 0x100004000, 0x4a10000};
  const MacImage own{"/lib/libuv.dylib", 0x3000, 0x10b2c4000};
  const MacImage system{"/usr/lib/libobjc.dylib", 0x7ff800012000, 0x1d14c000};
  for (const std::string_view version : {kV8OfNode18, kV8OfNode20, kV8OfNode24}) {
    for (const int times : {1, 2}) {
      EXPECT_EQ(MacLeaves(version, times, {program, own, system}),
                "node\nlibuv.dylib\nlibobjc.dylib\n");
      EXPECT_EQ(MacLeaves(version, times, {own, system}), "libuv.dylib\nlibobjc.dylib\n");
    }
  }
}

TEST(MacLog, GoesByTheVersionIfTheProgramDidNotSlide) {
  const std::vector<MacImage> images = {{"/bin/node", 0x100001000, 0},
                                        {"/usr/lib/libobjc.dylib", 0x180060000, 0x1d14c000}};
  EXPECT_EQ(MacLeaves(kV8OfNode18, 1, images), "node\nlibobjc.dylib\n");
  EXPECT_EQ(MacLeaves(kV8OfNode20, 2, images), "node\nlibobjc.dylib\n");
}

TEST(WindowsLog, RestoresRangesThatWereCutTo32Bits) {
  NativeLog log(kV8OfNode4);
  log.Library(R"("C:\node.exe")", 0x3fd60000, 0x40409000)
      .Library(R"("C:\ntdll.dll")", 0x77180000, 0x7732a000)
      .Library(R"("C:\wraps.dll")", 0xffff0000, 0x10000)
      .Library(R"("C:\unused.dll")", 0xe0000000, 0xe0100000);
  for (const uint64_t address : {0x13fd60010ULL, 0x13fd60020ULL, 0x77180010ULL, 0x7ffb00000010ULL})
    log.Ticks(address, 1, "0");
  // The low bits match, but node.exe is elsewhere, and no library is loaded among V8's pages.
  log.Ticks(0x7ff63fd60010, 1, "0").Ticks(0x2a1e0000010, 1, "0");
  EXPECT_EQ(log.Leaves(), "node.exe\nnode.exe\nntdll.dll\nwraps.dll\n(unknown)\n(unknown)\n");

  std::vector<uint64_t> starts;  // Symbols are looked up by these.
  const auto keep = [&](const LoadedModule& module) { starts.push_back(module.mappings[0].start); };
  EXPECT_EQ(LoadText(log.text(), {.on_module = keep}).NoteKinds(), "");
  EXPECT_THAT(starts, testing::ElementsAre(0x13fd60000, 0x77180000, 0x7ffaffff0000, 0xe0000000));
}

TEST(WindowsLog, LeavesWholeRangesAlone) {
  NativeLog log(kV8OfNode12);
  log.Library("low.dll", 0x10000000, 0x10100000)
      .Library("node.exe", 0x7ff600000000, 0x7ff601000000);
  EXPECT_EQ(log.Ticks(0x7ffa10000010).Leaves(), "(unknown)\n");
}

constexpr uint64_t kInSystemLibrary = 0x7ffc00000100;
constexpr uint64_t kInProgram = 0x7ff600000100;

NativeLog LogWithSystemLibrary(std::string_view path = R"(C:\\Windows\\ntdll.dll)") {
  NativeLog log(kV8OfNode12);
  log.Library("node", 0x7ff600000000, 0x7ff601000000).Library(path, 0x7ffc00000000, 0x7ffc00100000);
  return log.Ticks(kInProgram, 20);
}

TEST(SampledWait, IsIdleWithoutSymbols) {
  for (const auto* path : {"ntdll.dll", "/usr/lib/libsystem_kernel.dylib", "/lib/libc.so.6"}) {
    NativeLog log = LogWithSystemLibrary(path);
    log.Ticks(kInSystemLibrary, 30).Ticks(kInProgram, 5).Ticks(kInSystemLibrary).Ticks(kInProgram);
    EXPECT_EQ(log.Time().idle, 31'000) << path;
  }
}

TEST(SampledWait, IsNotASynchronousCallOrAFrequentOne) {
  EXPECT_EQ(LogWithSystemLibrary().Ticks(kInSystemLibrary, 50, "6,0x5000").Time().idle, 0);
  EXPECT_EQ(LogWithSystemLibrary().Ticks(kInSystemLibrary, 50, "1").Time().idle, 0);
  EXPECT_EQ(LogWithSystemLibrary("zlib.dll").Ticks(kInSystemLibrary, 50).Time().idle, 0);
  NativeLog reads = LogWithSystemLibrary();
  for (int i = 0; i < 30; ++i)
    reads.Ticks(kInSystemLibrary, i % 3 == 0 ? 3 : 1).Ticks(kInProgram, 2);
  EXPECT_EQ(reads.Time().idle, 0);
}

TEST(SampledWait, IsNotASlowCallBeforeTheFirstScript) {
  NativeLog log = LogWithSystemLibrary();
  log.Ticks(kInSystemLibrary, 50).Script(0x5000).Ticks(0x5008, 5, "0");
  EXPECT_EQ(log.Ticks(kInSystemLibrary + 0x20, 30).Time().idle, 30'000);
}

TEST(WindowsLog, DoesNotTakeASilenceForAWait) {
  const TimeBudget time = LogWithSystemLibrary().Silence(15).Ticks(kInProgram, 20).Time();
  EXPECT_EQ(time.idle, 0);
  EXPECT_EQ(time.unsampled, 15'000);
}

TEST(ConsoleTimeStamp, IsNeitherDamageNorATimer) {
  const std::string log = LogOfStacks("main\n");
  for (const auto* label : {"ready", "", "12", R"(a\x2C1)", R"("a,1")"}) {
    const Loaded loaded = LoadText(fmt::format("{}timer-event,{},1500\n", log, label));
    EXPECT_EQ(loaded.NoteKinds(), "") << label;
    EXPECT_TRUE(loaded.profile.threads[ThreadId{0}].events.empty()) << label;
  }
  const Loaded span = LoadText(log + "timer-event,\"V8.Execute\",1500,20\n");
  EXPECT_EQ(span.profile.threads[ThreadId{0}].events.size(), 1U);
  EXPECT_EQ(LoadText(log + "timer-event,ready\n").NoteKinds(), "damaged-record");
}

}  // namespace
}  // namespace tickscope::internal
