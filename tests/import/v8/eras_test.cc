#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/log_text.h"
#include "support/report_text.h"

namespace tickscope::internal {
namespace {

// "name|file|line|column|kind" of the function in the log's only tick.
std::string LeafOf(const std::string& log) {
  const Profile profile = LoadText(log).profile;
  const Function& function =
      profile.FunctionOf(profile.stacks.label(profile.threads[ThreadId{0}].samples.at(0).stack));
  return fmt::format("{}|{}|{}|{}|{}", profile.strings[function.name],
                     profile.strings[function.file], function.line, function.column,
                     NameOf(function.kind));
}

std::string LeafNamed(std::string_view version, std::string_view logged_name) {
  return LeafOf(
      fmt::format("v8-version,{},1,1,0\ncode-creation,LazyCompile,10,5,0x1000,64,{},0x9000,~\ntick,"
                  "0x1008,9,0,0x0,0\n",
                  version, logged_name));
}

std::string_view StateOfOnlyTick(const std::string& log) {
  return NameOf(LoadText(log).profile.threads[ThreadId{0}].samples.at(0).state);
}

TEST(Eras, EveryTickLayoutGivesTheSameStackAndState) {
  const std::string code =
      "code-creation,Stub,0x1000,64,\"inner\"\ncode-creation,Stub,0x2000,64,\"outer\"\n";
  for (std::string_view fields :
       {"0xff,1", "0xff,0x0,1", "0xff,0,0x0,1", "0xff,77,0,0x0,1", "0xff,77,0x0,1", "77,0,0x0,1"}) {
    const std::string log = code + fmt::format("tick,0x1008,{},0x2008\n", fields);
    EXPECT_EQ(SampleLines(LoadText(log).profile), "outer;inner\n") << fields;
    EXPECT_EQ(StateOfOnlyTick(log), "gc") << fields;
  }
}

TEST(Eras, StateNumbersFollowTheVersion) {
  EXPECT_EQ(StateOfOnlyTick("tick,0x1,0xff,0x0,3\n"), "other");
  EXPECT_EQ(StateOfOnlyTick("tick,0x1,0xff,7,0,0x0,3\n"), "compiler");
  EXPECT_EQ(StateOfOnlyTick("v8-version,4,5,1,1,0\ntick,0x1,7,0,0x0,4\n"), "external");
  EXPECT_EQ(StateOfOnlyTick("v8-version,7,8,1,1,0\ntick,0x1,7,0,0x0,7\n"), "idle");
  EXPECT_EQ(StateOfOnlyTick("v8-version,9,4,1,1,0\ntick,0x1,7,0,0x0,7\n"), "atomics-wait");
  EXPECT_EQ(StateOfOnlyTick("v8-version,14,6,1,1,0\ntick,0x1,7,0,0x0,10\n"), "idle");
  EXPECT_EQ(StateOfOnlyTick("tick,0x1,7,0,0x0,2\ncode-creation,Stub,2,0x10,8,\"shown later\"\n"),
            "compiler");
}

TEST(Eras, NamesAreDecodedByTheRulesOfTheirVersion) {
  const std::string expected = "a,b\"c\\d\né€|/x y,é.js|1|2|js";
  EXPECT_EQ(LeafNamed("6,2", "\"a,b\"c\\d\né€ /x y,é.js:1:2\""), expected);
  EXPECT_EQ(LeafNamed("6,8", R"(a\x2Cb"c\d\n\xffffffe9\u20ac /x y\x2C\xffffffe9.js:1:2)"),
            expected);
  EXPECT_EQ(LeafNamed("8,4", R"(a\x2Cb"c\\d\n\xe9\u20ac /x y\x2C\xe9.js:1:2)"), expected);
  EXPECT_EQ(LeafNamed("12,4", "a,b\"c\\d\né€ /x y\\x2C\\xe9.js:1:2"), expected);
  EXPECT_EQ(LeafNamed("8,4", R"(\ud83d\udd25 a.js:1:2)"), "🔥|a.js|1|2|js");
  EXPECT_EQ(LeafNamed("12,4", "x\ntick,0x1,1,0,0x0,0\ny a.js:1:2"),
            "x\ntick,0x1,1,0,0x0,0\ny|a.js|1|2|js");
}

TEST(Eras, WindowsPathsKeepTheirBackslashes) {
  const std::string expected = R"(f|C:\new\x64 (x86)\utils.js|3|4|js)";
  EXPECT_EQ(LeafNamed("5,1", R"("f C:\new\x64 (x86)\utils.js:3:4")"), expected);
  EXPECT_EQ(LeafNamed("6,8", R"(f C:\new\x64 (x86)\utils.js:3:4)"), expected);
  EXPECT_EQ(LeafNamed("13,6", R"(f C:\\new\\x64 (x86)\\utils.js:3:4)"), expected);
}

TEST(Eras, AKnownScriptSettlesWhereItsNameStarts) {
  EXPECT_EQ(LeafOf(std::string(kLogHead) +
                   "code-creation,JS,9,5,0x1000,64,GET /users my app.js:1:2,0x9000,~\n"
                   "tick,0x1008,9,0,0x0,0\nscript-source,4,my app.js,x\n"),
            "GET /users|my app.js|1|2|js");
}

TEST(Eras, WasmHasNoFile) {
  EXPECT_EQ(LeafOf(std::string(kLogHead) +
                   "code-creation,JS,4,5,0x1000,64,spin,0x9000,\ntick,0x1008,9,0,0x0,0\n"),
            "spin||0|0|wasm");
}

TEST(Eras, MovesOfNode10MissByAHeader) {
  const Loaded loaded = LoadText(
      "v8-version,6,8,1,1,0\ncode-creation,LazyCompile,10,5,0x103a,64,f a.js:1:1,0x9000,~\n"
      "code-move,0x1000,0x5000\ntick,0x5079,9,0,0x0,0\ntick,0x103a,19,0,0x0,0\n");
  EXPECT_EQ(SampleLines(loaded.profile), "f\n(unknown)\n");
  EXPECT_EQ(loaded.NoteKinds(), "");
}

TEST(Eras, AMovedClosureStillCallsItsStub) {
  EXPECT_EQ(SampleLines(LoadText("code-creation,LazyCompile,0x1000,64,\"f "
                                 "a.js:1\"\ncode-creation,Stub,0x2000,64,\"Add\"\n"
                                 "function-creation,0x7000,0x1000\nfunction-move,0x7000,0x8000\n"
                                 "tick,0x2008,0xff,0x8000,0\ntick,0x1008,0xff,0x8000,0\n"
                                 "function-delete,0x8000\ntick,0x2008,0xff,0x8000,0\n")
                            .profile),
            "f;Add\nf\nAdd\n");
}

TEST(Eras, ARecordCutAt2048BytesLosesOnlyItsEnd) {
  for (size_t shift = 0; shift < 15; ++shift) {
    std::string tick = "tick,0x100000000008," + std::string(shift + 1, '1') + ",0,0x0,0";
    while (tick.size() < 2047) tick += ",0x100000000010";
    const Loaded loaded =
        LoadText("v8-version,5,1,1,1,0\ncode-creation,Stub,2,0x100000000000,64,\"f\"\n" +
                 tick.substr(0, 2047) + "\n");
    EXPECT_THAT(SampleLines(loaded.profile), testing::MatchesRegex("\\(truncated\\)(;f)+\n"));
    EXPECT_EQ(loaded.NoteKinds(), "");
  }
  const std::string cut =
      ("code-creation,RegExp,0x1000,64,\"" + std::string(3000, 'a')).substr(0, 2047) + '\0';
  EXPECT_THAT(LeafOf(cut + "tick,0x1008,0xff,0x0,0\n"), testing::EndsWith("aaa||0|0|regexp"));
}

TEST(Eras, Node20RunsACopyOfItsBuiltins) {
  const std::string rest =
      "new,CodeRange,0x40000000,0\ncode-creation,Builtin,2,1,0x1000,64,First\n"
      "code-creation,BytecodeHandler,0,2,0x2000,64,Last\ntick,0x5ffc0008,9,0,0x0,0,0x5ffc1008\n";
  EXPECT_EQ(SampleLines(LoadText("v8-version,11,3,1,1,0\n" + rest).profile),
            "BytecodeHandler: Last;First\n");
  EXPECT_EQ(SampleLines(LoadText("v8-version,12,4,1,1,0\n" + rest).profile),
            "(unknown);(unknown)\n");
}

TEST(Eras, CodeOnLargePagesStillBelongsToItsFile) {
  EXPECT_EQ(
      SampleLines(
          LoadText(
              "shared-library,/x/node,0x1000,0x2000,0\nshared-library,2000-4000,0x2000,0x4000,0\n"
              "shared-library,/x/"
              "node,0x1000,0x6000,0\ntick,0x3000,1,0,0x0,0\ntick,0x5000,2,0,0x0,0\n")
              .profile),
      "node\nnode\n");
}

TEST(Eras, AFutureV8IsReadAsFarAsItIsUnderstoodWithOneNote) {
  const Loaded loaded = LoadText(
      "v8-version,19,0,1,1,0\nnovel-record,1,2\ncode-creation,JS,14,5,0x1000,64,f "
      "a.js:1:1,0x9000,%\ntick,0x1008,9,0,0x0,42\n");
  EXPECT_EQ(SampleLines(loaded.profile), "f\n");
  EXPECT_EQ(loaded.NoteKinds(), "unfamiliar-record");
}

TEST(Eras, AnUnknownVmStateAloneGetsANote) {
  const Loaded loaded = LoadText(LogOfStacks("f @42\n"));
  ASSERT_EQ(loaded.NoteKinds(), "unfamiliar-record");
  EXPECT_TRUE(loaded.notes.all().at(0).text.starts_with("unknown VM state 42"));
}

TEST(Eras, ACompressedLogUndoesAliasesDeltasRepeatsAndReferences) {
  const Loaded loaded = LoadText(
      "profiler,\"begin\",1\nprofiler,\"compression\",4\nalias,cc,code-creation\nalias,cm,code-"
      "move\n"
      "alias,t,tick\nalias,r,repeat\nalias,cm,CallMiss\nalias,s,Stub\n"
      "cc,s,1000,16,\"OneStub\"\ncc,s,+10,16,\"Two#1:17\ncc,cm,+10,16,\"x\"\n"
      "cm,+0,3000\nt,-18,ff00,0,0\nr,2,t,+4,+0,0,0,+1ff4\n#2\n");
  EXPECT_EQ(SampleLines(loaded.profile),
            "OneStub\nCallMiss: x;OneStub\nCallMiss: x;TwoStub\n(unknown)\n");
}

}  // namespace

}  // namespace tickscope::internal
