#include <gmock/gmock.h>

#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(PerfScriptImport, ReadsOneEventWithItsThreadsAndTimes) {
  const Loaded loaded = LoadText(Seed("perf_script/node"));
  EXPECT_EQ(Spelled(loaded.profile), R"(helper: V8 Worker 2 13
4000 +2000 gc v8::internal::Scavenger::Process()(native node)
main: node 12
2000 +2000 js libc.so.6(library libc.so.6) > (anonymous)(js a.js:1) > work(js a.js:5) > ArrayMap(builtin)
104000 +2000 js work(js a.js:5)
)");
  EXPECT_EQ(loaded.NoteKinds(), "other-events");
}

TEST(PerfScriptImport, ReadsWhateverFieldsWerePrinted) {
  for (const std::string heading :
       {"node 12 1.5: 1000 cycles:P: ", "node 12/12 [003] K 1.500000123: cpu_core/cycles/u:",
        "node 12 1.5:", "npm run: a 12 1.5: cycles:", "node 12 cycles:", "node 12 250 cycles:",
        "node 12", "  1.5: cycles:"}) {
    const Loaded loaded =
        LoadText(heading + "\n\t10 f+0x1 (/bin/a)\n  a.c:12\n\t20 g(int) (inlined)\n\t30 h(int)\n");
    EXPECT_EQ(SampleLines(loaded.profile), "h(int);g(int);f\n") << heading;
    EXPECT_TRUE(loaded.profile.measure.is_time()) << heading;
  }
  const std::string flat =
      "      cc 12 1.5: 1000 cpu-clock: 10 f+0x1 (/bin/a)\n      cc 12 1.6: 1000 cpu-clock: ab g "
      "(/bin/a)\n";
  EXPECT_EQ(SampleLines(LoadText(flat).profile), "f\ng\n");
}

TEST(PerfScriptImport, CountsAnEventThatIsNoTime) {
  const Loaded loaded = LoadText("node 12 1.5: 40 page-faults:u:\n\t10 f (/bin/a)\n");
  EXPECT_EQ(loaded.profile.measure, (Measure{"page-faults", Unit::kCount}));
  EXPECT_THAT(Spelled(loaded.profile), HasSubstr("0 +40 external f(native a)"));
}

TEST(PerfScriptImport, SaysWhenInterpretedFunctionsAreHidden) {
  const Loaded loaded = LoadText(
      "node 12 1.5: 1000 cpu-clock:\n\t10 Builtins_InterpreterEntryTrampoline (/bin/node)\n\t20 "
      "JS:*f /a.js:1:1 (/tmp/perf-12.map)\n");
  EXPECT_EQ(loaded.NoteKinds(), "interpreted-frames");
}

TEST(PerfLabels, AreFunctionsInFoldedStacks) {
  EXPECT_EQ(Spelled(LoadText("main;JS:~f /a.js:1:2;Builtin:ArrayMap;*g node:fs:3:4_[j] 1\n"
                             "[libc.so.6];JS:+'f /a.js:1:2;RegExp:^a\\d+ 1\n"
                             "JS:mix-3-liftoff;JS::Call;[perf-1.map] 1\n")
                        .profile),
            "main: \n"
            R"(0 +1000 js main(native) > f(js a.js:1) > ArrayMap(builtin) > g(js node:fs:3)
0 +1000 js libc.so.6(library libc.so.6) > f(js a.js:1) > ^a\d+(regexp)
0 +1000 js mix(wasm) > JS::Call(native) > (unknown)(unknown)
)");
  EXPECT_EQ(Spelled(LoadText("main;JS:x [js] 1\n").profile),
            "main: \n0 +1000 js main(js) > JS:x(js)\n");
}

}  // namespace
}  // namespace tickscope::internal
