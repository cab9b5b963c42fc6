#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <protozero/pbf_writer.hpp>

#include "base/error.h"
#include "import/v8/preprocessed/preprocessed_import.h"
#include "support/imported.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

View ImportedView(const Loaded& loaded, Detail detail = Detail::kFunction) {
  Notes notes;
  return BuildView(loaded.profile, {}, detail, notes);
}

std::string ImportedStacks(std::string_view contents) {
  return SampleLines(LoadText(contents).profile);
}

TEST(Detection, LeavesAV8LogAloneWhateverIsAboveIt) {
  const std::string log = LogOfStacks("main;work\n");
  const std::string long_source(300'000, 'x');
  for (const std::string& above :
       {std::string("[me@host]$ node app.js 2\n"), std::string("a();b();c = 1\n"),
        std::string("{\"nodes\":[],\"startTime\":0}\n"), "{\"a\":\"" + long_source + "\n",
        "a;b 1\n" + long_source + ";x 2\n", std::string("\n\n")})
    EXPECT_EQ(ImportedStacks(above + log), "main;work\n") << above.substr(0, 40);
}

TEST(Detection, RefusesForeignFiles) {
  for (std::string_view text :
       {"Chapter 1\nIt was late; it rained.\n", "name,age\nAda, 36\n", "a;b;c\n1;2; 3\n",
        "1 2\n3 4\n", "GET /index.html 200\n", "\x89PNG\r\n\x1a\n", "[1,2,3]"})
    EXPECT_THAT(RefusalOf(text), HasSubstr("test.log: not a V8 log or another")) << text;
  EXPECT_THAT(RefusalOf(R"({"nodes":[1,2],"edges":[]})"), HasSubstr("JSON, but not a profile"));
}

TEST(FoldedImport, ReadsWhatOtherToolsWrite) {
  const Loaded loaded = LoadText("# made by hand\r\na;b c 2\r\n\r\na;read_[k] 1.5\na 1.5\nz 0");
  EXPECT_EQ(SampleLines(loaded.profile), "a;b c\na;read\na\n");
  EXPECT_EQ(ImportedView(loaded).total, (Weight{5000, 5}));
}

TEST(FoldedImport, KeepsCountsBeyond32Bits) {
  EXPECT_EQ(ImportedView(LoadText("a;b 10000000000\n")).total.ticks, 10'000'000'000U);
}

TEST(FoldedImport, SkipsADamagedLineUnlessStrict) {
  constexpr std::string_view kText = "a;b 1\na;c\na;d 1\n";
  EXPECT_EQ(ImportedStacks(kText), "a;b\na;d\n");
  EXPECT_THAT(LoadText(kText).NoteKinds(), HasSubstr("damaged-entry"));
  EXPECT_THAT(RefusalOf(kText, true), HasSubstr("test.log: line 2: no count"));
}

TEST(FoldedImport, RefusesWhatIsPastALimit) {
  EXPECT_THAT(RefusalOf("a;b 1\na;c 99999999999999999999999\n"),
              HasSubstr("line 2: the weights add up"));
  std::string deep;
  for (int i = 0; i < 70'000; ++i) deep += "f;";
  EXPECT_THAT(RefusalOf(deep + "g 1\n"), HasSubstr("line 1: a stack is deeper"));
}

// Node 2 is f, on line 10 of a.js; 3 is (idle) and 4 the collector.
std::string CpuprofileWith(std::string_view in_f, std::string_view at_top) {
  return fmt::format(
      R"x({{"nodes":[{{"id":1,"callFrame":{{"functionName":"(root)"}},"children":[2,3,4]}},
      {{"id":2,"callFrame":{{"functionName":"f","url":"a.js","lineNumber":9}}{}}},
      {{"id":3,"callFrame":{{"functionName":"(idle)"}}}},
      {{"id":4,"callFrame":{{"functionName":"(garbage collector)"}}}}],
      "startTime":5000,"endTime":9000{}}})x",
      in_f, at_top);
}

TEST(CpuprofileImport, OrdersSamplesWithNegativeDeltasAndKnowsV8sOwnNodes) {
  const Loaded loaded =
      LoadText(CpuprofileWith("", R"(,"samples":[4,2,3],"timeDeltas":[2000,-1000,2000])"));
  const View view = ImportedView(loaded);
  EXPECT_EQ(SampleLines(view), "f\nf;(garbage collector)\n(idle)\n");
  EXPECT_EQ(view.samples[1].state(), VmState::kGc);
  EXPECT_EQ(view.total, (Weight{2000, 3}));
  EXPECT_EQ(view.FunctionAt(view.samples[0].path).line, 10U);
}

TEST(CpuprofileImport, DealsPositionTicksOutToSamples) {
  const Loaded loaded =
      LoadText(CpuprofileWith(R"(,"positionTicks":[{"line":11,"ticks":2},{"line":12,"ticks":1}])",
                              R"(,"samples":[2,2,2,2],"timeDeltas":[1000,1000,1000,1000])"));
  const View view = ImportedView(loaded, Detail::kLine);
  std::vector<uint32_t> lines;
  for (const ViewSample& sample : view.samples)
    lines.push_back(view.locations[view.paths.label(sample.path)].line);
  EXPECT_THAT(lines, testing::UnorderedElementsAre(11, 11, 12, 0));
}

TEST(CpuprofileImport, ReadsHitCountsAloneAndTheNestedLayout) {
  const Loaded loaded = LoadText(CpuprofileWith(R"(,"hitCount":8)", ""));
  EXPECT_EQ(ImportedView(loaded).total, (Weight{4000, 8}));
  EXPECT_EQ(ImportedStacks(R"x({"head":{"id":1,"functionName":"(root)","hitCount":0,"children":[
      {"id":2,"functionName":"f","url":"a.js","children":[{"id":3,"functionName":"","url":"a.js"}]}]},
      "startTime":1,"endTime":2,"samples":[3,2],"timestamps":[1001000,1002000]})x"),
            "f;(anonymous)\nf\n");
}

TEST(CpuprofileImport, JoinsBunsPositionsIntoFunctionsAndTakesItsSilenceForIdle) {
  const Loaded loaded = LoadText(R"x({"nodes":[
      {"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3]},
      {"id":2,"callFrame":{"functionName":"f","url":"/a.js","lineNumber":2}},
      {"id":3,"callFrame":{"functionName":"f","url":"file:///a.js","lineNumber":5},"children":[4]},
      {"id":4,"callFrame":{"functionName":"/a+/g","url":"","lineNumber":-1}}],
      "startTime":1700000000000000.5,"samples":[2,3,4,2],"timeDeltas":[1000,1000,1000,9000]})x");
  const View view = ImportedView(loaded);
  EXPECT_EQ(SampleLines(view), "f\nf\nf;a+\nf\n");
  EXPECT_EQ(view.samples[0].path, view.samples[1].path);
  EXPECT_EQ(view.time.idle, 8000);
}

TEST(CpuprofileImport, NamesThePlaceOfEachFault) {
  const auto refusal = [](std::string_view in_f, std::string_view at_top = "") {
    return RefusalOf(CpuprofileWith(in_f, at_top));
  };
  EXPECT_THAT(refusal(R"(,"children":[1])"), HasSubstr("node 1: it is its own ancestor"));
  EXPECT_THAT(refusal(R"(,"children":[3])"), HasSubstr("node 3: it has two parents"));
  EXPECT_THAT(refusal(R"(,"children":[9])"), HasSubstr("node 2: its child 9 is not among"));
  EXPECT_THAT(refusal(R"(,"hitCount":1e300)"), HasSubstr("the weights add up"));
  EXPECT_THAT(refusal("", R"(,"samples":[2,9])"), HasSubstr("samples[1]: its node 9"));
  EXPECT_THAT(refusal("", R"(,"samples":[2,2],"timeDeltas":[1])"), HasSubstr("timeDeltas: it"));
  EXPECT_THAT(refusal("", R"(,"samples":[2],"timeDeltas":[1e30])"), HasSubstr("timeDeltas[0]"));
  EXPECT_THAT(RefusalOf(CpuprofileWith("", "").substr(0, 90)), HasSubstr("invalid JSON at"));
}

std::string PreprocessedWith(std::string_view ticks) {
  return fmt::format(R"({{"code":[{{"name":"Add","type":"CODE","kind":"Builtin"}},
      {{"name":"get a /my app/a.js:3:4","type":"JS","kind":"Opt","func":0}}],
      "functions":[{{"name":"get a /my app/a.js:3:4","codes":[1]}}],"ticks":[{}]}})",
                     ticks);
}

TEST(PreprocessedImport, ReadsPastNodesWarning) {
  EXPECT_EQ(ImportedStacks("Testing v8 version different from logging version\n" +
                           PreprocessedWith(R"({"tm":1,"vm":0,"s":[0,1,-1,7,1,2]})")),
            "get a;(unknown);Add\n");
}

TEST(PreprocessedImport, CorrectsStatesAsForALogUnlessAskedNotTo) {
  const auto states_of = [](bool correct_states) {
    const JsonDocument json(R"x({"code":[{"name":"f node:net:1:1","type":"JS"},
        {"name":"node::TLSWrap::Cycle()","type":"CPP"},{"name":"epoll_pwait","type":"CPP"},
        {"name":"v8::internal::LogFile::Close()","type":"CPP"}],"functions":[],"ticks":[
        {"tm":1000,"vm":8,"s":[1,4]},{"tm":2000,"vm":8,"s":[2,4]},{"tm":3000,"vm":0,"s":[3,4]}]})x",
                            "test");
    Notes notes;
    const Profile profile = ImportPreprocessed(
        json.root(), Origin("test", ImportOptions{.correct_states = correct_states}, notes));
    std::vector<VmState> states;
    for (const Sample& sample : profile.threads[ThreadId{0}].samples)
      states.push_back(sample.state);
    return states;
  };
  using enum VmState;
  EXPECT_THAT(states_of(true), testing::ElementsAre(kExternal, kIdle, kLogging));
  EXPECT_THAT(states_of(false), testing::ElementsAre(kIdle, kIdle, kJs));
}

TEST(PreprocessedImport, NamesThePlaceOfEachFault) {
  EXPECT_THAT(RefusalOf(PreprocessedWith(R"({"tm":1,"s":[0,1,2,1]})")),
              HasSubstr("ticks[0].s[2]: it is not the index"));
  EXPECT_THAT(RefusalOf(PreprocessedWith(R"({"tm":1e40,"s":[0,1]})"), true),
              HasSubstr("ticks[0]: its \"tm\""));
}

struct PprofHeader {
  std::string_view type = "cost";
  std::string_view period_unit;
  uint64_t period = 0;
};

// One sample, with one value in `unit`. Location 1 is in libc.so, and has no symbol.
std::string PprofWith(std::string_view unit, int64_t value, uint64_t location = 1,
                      const PprofHeader& header = {}) {
  std::string bytes;
  protozero::pbf_writer profile(bytes);
  const auto add = [&](uint32_t field, const std::vector<std::pair<uint32_t, uint64_t>>& numbers) {
    protozero::pbf_writer message(profile, field);
    for (const auto& [tag, number] : numbers) message.add_uint64(tag, number);
  };
  add(1, {{1, 1}, {2, 2}});
  add(2, {{1, location}, {2, value}});
  add(3, {{1, 7}, {5, 3}});
  add(4, {{1, 1}, {2, 7}, {3, 0x1234}});
  if (header.period != 0) {
    add(11, {{2, 4}});
    profile.add_uint64(12, header.period);
  }
  std::vector<std::string_view> strings = {"", header.type, unit, "/l/libc.so"};
  if (header.period != 0) strings.push_back(header.period_unit);
  for (std::string_view text : strings) profile.add_string(6, std::string(text));
  return bytes;
}

TEST(PprofImport, ShowsAnAddressWithoutSymbolByItsLibrary) {
  const Loaded loaded = LoadText(PprofWith("milliseconds", 7));
  EXPECT_EQ(SampleLines(loaded.profile), "libc.so\n");
  EXPECT_EQ(ImportedView(loaded).total, (Weight{7000, 7}));
  EXPECT_EQ(loaded.NoteKinds(), "no-symbols");
}

TEST(PprofImport, MeasuresWhatItsSampleTypeSays) {
  // The measure's name and unit, the sample's ticks and amount, and the thread's interval.
  const auto read = [](std::string_view unit, const PprofHeader& header) {
    const Profile profile = LoadText(PprofWith(unit, 7, 1, header)).profile;
    const Thread& thread = profile.threads[ThreadId{0}];
    EXPECT_FALSE(thread.has_times);
    return std::tuple(profile.measure.name, profile.measure.unit, thread.samples.at(0).ticks,
                      thread.samples.at(0).amount, thread.interval);
  };
  using enum Unit;
  using testing::FieldsAre;
  EXPECT_THAT(read("bytes", {"inuse_space", "bytes", 1 << 27}),
              FieldsAre("inuse_space", kBytes, 7U, 7, 1 << 27));
  EXPECT_THAT(read("bytes", {"space"}), FieldsAre("space", kBytes, 7U, 7, 1));
  EXPECT_THAT(read("bytes", {"space", "ms", 10}), FieldsAre("space", kBytes, 7U, 7, 1));
  EXPECT_THAT(read("count", {"objects", "bytes", 512}), FieldsAre("objects", kCount, 7U, 7, 1));
  EXPECT_THAT(read("count", {"samples"}), FieldsAre("time", kMicros, 7U, 7000, 1000));
  EXPECT_THAT(read("count", {"hits", "ms", 10}), FieldsAre("time", kMicros, 7U, 70'000, 10'000));
  EXPECT_EQ(LoadText(PprofWith("bytes", 7)).NoteKinds(), "no-symbols");
  EXPECT_EQ(LoadText(PprofWith("count", 7, 1, {"samples"})).NoteKinds(), "counts-only no-symbols");
}

TEST(PprofImport, NamesThePlaceOfEachFault) {
  EXPECT_THAT(RefusalOf(PprofWith("ms", 1, 5)),
              HasSubstr("the sample at byte 8: it refers to location 5"));
  EXPECT_THAT(RefusalOf(PprofWith("seconds", INT64_MAX)), HasSubstr("the weights add up"));
  EXPECT_THAT(RefusalOf(PprofWith("ms", -1), true), HasSubstr("its value is negative"));
  const std::string whole = PprofWith("ms", 1);
  for (size_t size = 6; size < whole.size(); ++size)
    EXPECT_THAT(RefusalOf(whole.substr(0, size)), HasSubstr(" byte ")) << size;
}

}  // namespace
}  // namespace tickscope::internal
