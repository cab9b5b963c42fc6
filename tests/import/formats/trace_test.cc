#include <gmock/gmock.h>

#include "base/text/strings.h"
#include "support/imported.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

TEST(TraceImport, JoinsChunksInOrderOfTimeAndKeepsThreadsOnOneClock) {
  const Loaded loaded = LoadText(Seed("trace/page"));
  EXPECT_EQ(Spelled(loaded.profile), R"(main: CrRendererMain
1000 +1000 js main(js a.js:1)
2000 +1000 other (program)(marker)
3000 +1000 js main(js a.js:1) > work(js a.js:5)@6
4000 +1000 js main(js a.js:1)@3 > now(native)
5000 +0 idle (program)(marker)
worker: DedicatedWorker thread
11000 +1000 js mix(wasm module:1)
)");
  EXPECT_EQ(loaded.NoteKinds(), "");
}

TEST(TraceImport, ReadsATraceWithoutItsEnd) {
  const std::string whole = Seed("trace/page");
  const std::string expected = Spelled(LoadText(whole).profile);
  const std::string open_list = Replaced(whole.substr(whole.find('[')), "\n]}", ",");
  EXPECT_EQ(Spelled(LoadText(open_list, {.strict = true}).profile), expected);
  const std::string cut = Replaced(whole, "\n]}", R"(,{"name":"Run)");
  const std::string_view killed = Trim(cut);
  EXPECT_EQ(Spelled(LoadText(killed).profile), expected);
  EXPECT_THAT(RefusalOf(killed, true), HasSubstr("the file is cut short"));
}

TEST(TraceImport, MarksWhatALostStartTookAway) {
  const std::string first_chunk = R"("ProfileChunk","ph":"P","id":"0x1","pid":7,"tid":8,"ts":4000)";
  const Loaded loaded = LoadText(Replaced(Seed("trace/page"), first_chunk, R"("Other")"));
  EXPECT_EQ(SampleLines(loaded.profile), "(unknown)\n(truncated);now\n(unknown)\nmix\n");
  EXPECT_EQ(loaded.NoteKinds(), "damaged-entry");
}

TEST(TraceImport, CountsOneOfTwoProfilersOfAThread) {
  const Loaded loaded = LoadText(Replaced(Seed("trace/page"),
                                          R"("tid":9,"ts":11000,"args":{"data":{"startTime":11000)",
                                          R"("tid":7,"ts":2000,"args":{"data":{"startTime":2000)"));
  EXPECT_THAT(SampleLines(loaded.profile), testing::Not(HasSubstr("mix")));
  EXPECT_EQ(loaded.NoteKinds(), "second-profile");
}

TEST(TraceImport, NamesATraceWithoutSamples) {
  for (const char* text : {R"({"traceEvents":[]})", R"([{"name":"Profile","ph":"b","ts":1}])",
                           R"({"traceEvents":[{"ph":"X"}],"samples":[],"stackFrames":{}})"})
    EXPECT_THAT(RefusalOf(text), HasSubstr("a trace without samples of JavaScript; view its"));
}

}  // namespace
}  // namespace tickscope::internal
