// The names, lines and text of scripts that were not simply loaded from a file.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "analysis/jit/deopts.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "source/source_reader.h"
#include "source/urls.h"
#include "support/log_text.h"
#include "support/map_text.h"
#include "support/scratch_folder.h"
#include "v8_report/labels.h"
#include "view/build_view.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

constexpr std::string_view kCode = "function work(n) {\n  return spin(n);\n}";

struct MadeUpScript {
  std::string url;  // Empty for an eval.
  std::string text;
  std::string position = "1:14";  // Where V8 says that the function `work` starts.
};

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '\n' ? "\\n" : c == ',' ? "\\x2C" : std::string(1, c);
  return escaped;
}

// A log with one tick in the function `work` of each script, at its call of `spin`. The scripts
// have the ids 1, 2 and so on.
std::string LogOfScripts(const std::vector<MadeUpScript>& scripts) {
  std::string log(kLogHead);
  for (size_t id = 1; id <= scripts.size(); ++id) {
    const auto& [url, text, position] = scripts[id - 1];
    log += fmt::format(
        "code-creation,JS,13,1,0x{0}000,64,work {1}:{2},0x{0}900,*\n"
        "script-source,{0},{3},{4}\n"
        "code-source-info,0x{0}000,{0},{5},{6},C0O{7},,\n"
        "tick,0x{0}010,{0}000,0,0x0,0\n",
        id, url, position, url.empty() ? "<unknown>" : url, Escaped(text), text.find("(n)"),
        text.find('}', text.find("spin")) + 1, text.find("spin"));
  }
  return log;
}

// For each sample: where its function starts, the line that ran, and that line's text. Notes
// follow.
std::string Places(const Profile& profile) {
  const auto sources =
      std::make_shared<SourceReader>(profile, SourceOptions{.files = &RealFiles()});
  Notes notes;
  const View view = BuildView(profile, {}, Detail::kLine, notes, sources);
  NoteChangedScripts(view, sources->scripts(), notes);
  std::string places;
  for (const ViewSample& sample : view.samples) {
    const Location& at = view.locations[view.paths.label(sample.path)];
    const SourceFunction& function = view.functions[at.function];
    const std::string text = sources->scripts().LineOf(at.file, at.line);
    const SourceFile* whole = sources->scripts().TextOf(at.file);
    EXPECT_EQ(whole != nullptr ? Trim(whole->Line(at.line)) : "", text);
    places += fmt::format("{}:{}:{} {} {}\n", function.file, function.line, function.column,
                          at.line, text);
  }
  for (const Note& note : notes.all()) places += Describe(note) + "\n";
  return places;
}

// Also checks that frames which give `running`, the engine's line and column, mean the same place.
std::string Places(const MadeUpScript& script, LineColumn running) {
  Profile profile = LoadText(LogOfScripts({script})).profile;
  std::string by_offset = Places(profile);
  for (Frame& frame : profile.frames)
    frame = {.code = frame.code, .line = running.line, .column = running.column};
  EXPECT_EQ(Places(profile), by_offset);
  return by_offset;
}

std::string Named(std::string_view name) {
  return fmt::format("{}\n//# sourceURL={}", kCode, name);
}

// The map of kCode. It leads to lines 11 and 12 from the function's parameters and from its call.
std::string MapOfCode() {
  return MapText({{1, 1, 1},
                  {1, 10, 2},
                  {1, 14, 11},
                  {1, 15, 3},
                  {1, 18, 4},
                  {2, 3, 5},
                  {2, 10, 12},
                  {2, 15, 6}});
}

std::string WithInlineMap() {
  std::string text = fmt::format("{}\n//# sourceMappingURL=data:application/json,", kCode);
  for (const char c : MapOfCode()) text += fmt::format("%{:02X}", c);
  return text;
}

TEST(ScriptNames, KeepEvalsApartWhoseFunctionsStartAlike) {
  const Loaded loaded = LoadText(LogOfScripts({{"", Named("a.js")}, {"", Named("b.js")}}));
  EXPECT_EQ(Places(loaded.profile), "a.js:1:14 2 return spin(n);\nb.js:1:14 2 return spin(n);\n");
  EXPECT_EQ(LabelOf(loaded.profile, loaded.profile.code[CodeId{1}]), "JS: *work :1:14");
}

TEST(ScriptNames, OverrideAFileNameButNotItsPackageOrSpelling) {
  EXPECT_THAT(Places({"/app/a.js", Named("b.js")}, {2, 10}), testing::StartsWith("b.js:"));
  EXPECT_THAT(Places({"/app/a.ts", Named("file:///app/a.ts")}, {2, 10}),
              testing::StartsWith("/app/a.ts:"));
  EXPECT_THAT(Places({"/app/node_modules/p/a.js", Named("b.js")}, {2, 10}),
              testing::StartsWith("/app/node_modules/p/b.js:"));
}

TEST(ScriptNames, FallBackToTheCallersOnlyForANamelessScript) {
  const std::map<int64_t, std::string> urls = {
      {1, "/app/node_modules/p/a.js (eval 3f)"}, {2, "unused"}, {3, "unused"}};
  const std::string log =
      LogOfScripts({{"", std::string(kCode) + "\n//# sourceMappingURL=gone.map"},
                    {"", Named("b.js")},
                    {"/app/c.js", std::string(kCode)}});
  EXPECT_EQ(Places(LoadText(log, {.fallback_script_urls = &urls}).profile),
            "/app/node_modules/p/a.js (eval 3f):1:14 2 return spin(n);\n"
            "b.js:1:14 2 return spin(n);\n"
            "/app/c.js:1:14 2 return spin(n);\n");
  EXPECT_EQ(PackageOf(urls.at(1)), "p");
  EXPECT_EQ(LocalPath(urls.at(1), {}), std::nullopt);
}

TEST(ScriptOffsets, AreAddedToLinesAndToTheColumnsOfTheFirst) {
  const std::string code(kCode);
  EXPECT_EQ(Places({"a.tpl", code, "101:22"}, {102, 10}), "a.tpl:101:22 102 return spin(n);\n");
  EXPECT_EQ(Places({"a.tpl", "\n\n" + code, "1:14"}, {2, 10}), "a.tpl:1:14 2 return spin(n);\n");
  EXPECT_EQ(Places({"a.tpl", code, "1:-6"}, {2, 10}), "a.tpl:1:1 2 return spin(n);\n");
}

TEST(ScriptOffsets, GiveNoLineToCodeBeforeTheFirst) {
  EXPECT_EQ(Places({"a.tpl", std::string(kCode), "0:14"}, {1, 10}),
            "a.tpl:0:0 1 return spin(n);\n");
  EXPECT_EQ(Places(LoadText(LogOfScripts({{"a.tpl", std::string(kCode), "-4:14"}})).profile),
            "a.tpl:0:0 0 \n");
}

TEST(ScriptOffsets, DoNotCountInAScriptThatNamesItself) {
  EXPECT_EQ(Places({"a.tpl", Named("b.js"), "101:22"}, {102, 10}), "b.js:1:14 2 return spin(n);\n");
  EXPECT_EQ(Places({"a.tpl", Named("b.js"), "0:-6"}, {1, 10}), "b.js:1:14 2 return spin(n);\n");
}

TEST(ScriptOffsets, MakeOneFileOfSeveralBlocks) {
  const std::string log = LogOfScripts({{"a.tpl", "function work(n) {\n  spin(1);\n}", "5:14"},
                                        {"a.tpl", "function work(n) {\n  spin(2);\n}", "20:14"}});
  EXPECT_EQ(Places(LoadText(log).profile), "a.tpl:5:14 6 spin(1);\na.tpl:20:14 21 spin(2);\n");
}

TEST(WrappedScript, HasItsMapMovedToWhereItsCodeStarts) {
  const auto wrapped = [](std::string_view head, std::string_view tail) {
    return fmt::format("{}{}\n{}", head, WithInlineMap(), tail);
  };
  const std::string mapped = "/app/a.ts:11:1 12 \n";
  // With a column offset that makes up for the wrapper, with one that does not, and with none.
  EXPECT_EQ(Places({"/app/a.js", wrapped("async (a,b)=>{{", "}}"), "1:14"}, {2, 10}), mapped);
  EXPECT_EQ(Places({"/app/a.js", wrapped("async (a,b)=>{{", "}}"), "1:44"}, {2, 10}), mapped);
  EXPECT_EQ(Places({"/app/a.js", wrapped("(({ a }) => { ", "})"), "1:28"}, {2, 10}), mapped);
  // A wrapper with lines of its own, and one that only the offset gives away.
  EXPECT_EQ(Places({"/app/a.js", wrapped("(function f(a\n) {\n", "})"), "3:14"}, {4, 10}), mapped);
  EXPECT_EQ(Places({"/app/a.js", wrapped("'use strict';\n", ""), "1:14"}, {2, 10}), mapped);
}

TEST(WrappedScript, KeepsAMapThatAlreadyCountsTheWrapper) {
  std::string text = fmt::format("(function f(a\n) {{\n{}\n//# sourceMappingURL=data:,", kCode);
  for (const char c : MapText({{3, 10, 2}, {3, 14, 11}, {4, 3, 5}, {4, 10, 12}}))
    text += fmt::format("%{:02X}", c);
  EXPECT_EQ(Places({"/app/a.js", text + "\n})", "3:14"}, {4, 10}), "/app/a.ts:11:1 12 \n");
}

TEST(WrappedScript, IsNotTakenForAnotherBuildOfItsFile) {
  const ScratchFolder folder;
  const std::string code = fmt::format("{}\n//# sourceMappingURL=a.js.map", kCode);
  folder.Write("a.js.map", MapOfCode());
  const MadeUpScript script{folder.Write("a.js", code), "(a=>{" + code + "\n})", "1:19"};
  EXPECT_THAT(Places(script, {2, 10}), testing::EndsWith("a.ts:11:1 12 \n"));
  folder.Write("a.js", code.substr(9));
  EXPECT_THAT(Places(script, {2, 10}), HasSubstr("another build"));
}

TEST(WrappedScript, LosesJestsWrapperAndColumnOffset) {
  const std::string head = R"(({"Object.<anonymous>":function(module,jest){)";
  const MadeUpScript script{"/app/a.js", head + "function work(n) { spin(n); }\n}});",
                            fmt::format("1:{}", 2 * head.size() + 14)};
  EXPECT_EQ(Places(script, {1, static_cast<uint32_t>(2 * head.size() + 20)}),
            "/app/a.js:1:14 1 function work(n) { spin(n); }\n");
}

// The places of a .cpuprofile that has `work` start at `start` and run line 2, given its file.
std::string PlacesInCpuprofile(std::string_view file, LineColumn start = {1, 14}) {
  const ScratchFolder folder;
  return Places(LoadText(fmt::format(R"({{"startTime":0,"endTime":6000,"nodes":[{{"id":1,
      "callFrame":{{"functionName":"work","scriptId":"7","url":"{}","lineNumber":{},
      "columnNumber":{}}},"positionTicks":[{{"line":2,"ticks":6}}]}}],"samples":[1,1,1,1,1,1]}})",
                                     folder.Write("a.ts", file), start.line - 1, start.column - 1))
                    .profile);
}

TEST(CpuprofileText, IsQuotedIfThePositionsFit) {
  EXPECT_THAT(PlacesInCpuprofile(kCode), testing::EndsWith(" 2 return spin(n);\n"));
  for (const char* start :
       {"const work = n => {", "const work = async n => {", "class work { total = 0;"})
    EXPECT_THAT(PlacesInCpuprofile(start + std::string("\nspin(n)}")),
                testing::EndsWith("spin(n)}\n"));
  EXPECT_THAT(PlacesInCpuprofile(kCode, {1, 62 + 14}),
              testing::EndsWith("spin(n);\n"));  // Old Node.
}

TEST(CpuprofileText, GivesWayToANoteIfOtherCodeRan) {
  for (const std::string& file : {"interface Order {\n  items: number;\n}\n" + std::string(kCode),
                                  std::string("function work(n) {\n\n  return spin(n);\n}")}) {
    const std::string places = PlacesInCpuprofile(file);
    EXPECT_THAT(places, HasSubstr("a.ts:1:14 2 \n"));
    EXPECT_THAT(places, HasSubstr("a.ts: the profile's line numbers are not those of this file"));
  }
}

TEST(AccentedNames, AreBytesInLibraryPathsAndCharactersInScriptPaths) {
  const Loaded loaded =
      LoadText(std::string(kLogHead) + R"(shared-library,/Jos\xc3\xa9/node,0x5000,0x6000,0
code-creation,JS,13,1,0x1000,64,café /\xc3\xa9\u65e5/a.js:1:14,0x900,*
tick,0x5010,1000,0,0x0,0,0x1010
code-deopt,2000,64,0x7000,-1,20,deopt-eager,</Jos\xc3\xa9/b.js:2:3>,wrong map
)");
  const Profile& profile = loaded.profile;
  const StackId stack = profile.threads[ThreadId{0}].samples.front().stack;
  EXPECT_EQ(profile.strings[profile.FunctionOf(stack).file], "/José/node");
  EXPECT_EQ(LabelOf(profile, profile.CodeOf(stack)), "/JosÃ©/node");  // As V8's own tool prints it.
  EXPECT_EQ(profile.strings[profile.FunctionOf(profile.stacks.parent(stack)).file], "/Ã©日/a.js");

  Notes notes;
  const auto sources = std::make_shared<SourceReader>(profile);
  const View view = BuildView(profile, {}, Detail::kFunction, notes, sources);
  EXPECT_EQ(FindDeopts(view, *sources, SumByFunction(view)).at(0).place.file, "/José/b.js");
}

}  // namespace
}  // namespace tickscope::internal
