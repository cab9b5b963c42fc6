#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <protozero/pbf_writer.hpp>

#include "base/text/strings.h"
#include "export/exporters.h"
#include "formats/pprof_fields.h"
#include "import/pprof/pprof_file.h"
#include "support/log_text.h"
#include "support/made_up_run.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// Writes a profile as Node's pprof packages do: one function for each name in a file, and one
// location for each position, whose column is not written.
class NodePprof {
 public:
  // `types` are like "sample/count wall/nanoseconds".
  explicit NodePprof(std::string_view types = "sample/count wall/ms") {
    for (std::string_view unit : Split(types, ' ')) {
      const uint64_t type = StringIndex(TakeUntil(unit, '/'));
      AddMessage(pprof::profile::kSampleType, {{1, type}, {2, StringIndex(unit)}});
    }
  }

  // `stack` is frames like "name@file,line,column", joined by ";" and outermost first.
  NodePprof& Add(std::string_view stack, const std::vector<uint64_t>& values = {1, 1}) {
    Numbers sample;
    for (std::string_view frame : Split(stack, ';'))
      sample.emplace(sample.begin(), pprof::sample::kLocationId, LocationOf(frame));
    for (uint64_t value : values) sample.emplace_back(pprof::sample::kValue, value);
    AddMessage(pprof::profile::kSample, sample);
    return *this;
  }

  void NameAsPyroscope() { name_prefix_ = "./a.js:"; }

  Loaded Load() const {
    std::string bytes = bytes_;
    for (StringId id : IdRange<StringId>(strings_.size()))
      protozero::pbf_writer(bytes).add_string(6, std::string(strings_[id]));
    return LoadText(bytes);
  }

 private:
  using Numbers = std::vector<std::pair<uint32_t, uint64_t>>;

  uint64_t StringIndex(std::string_view text) { return Index(strings_.Intern(text)); }

  void AddMessage(uint32_t field, const Numbers& numbers, const Numbers& line = {}) {
    protozero::pbf_writer profile(bytes_);
    protozero::pbf_writer message(profile, field);
    for (const auto& [tag, number] : numbers) message.add_uint64(tag, number);
    if (line.empty()) return;
    protozero::pbf_writer inner(message, pprof::location::kLine);
    for (const auto& [tag, number] : line) inner.add_uint64(tag, number);
  }

  uint64_t LocationOf(std::string_view frame) {
    const auto [location, is_new] = locations_.emplace(frame, locations_.size() + 1);
    if (!is_new) return location->second;
    std::string_view file = TakeUntil(frame, ',');
    const auto [function, is_new_function] = functions_.emplace(file, functions_.size() + 1);
    const std::string name(TakeUntil(file, '@'));
    if (is_new_function) {
      AddMessage(pprof::profile::kFunction, {{1, function->second},
                                             {2, StringIndex(name_prefix_ + name)},
                                             {3, StringIndex(name)},
                                             {4, StringIndex(file)}});
    }
    AddMessage(pprof::profile::kLocation, {{1, location->second}},
               {{1, function->second}, {2, ParseInteger(TakeUntil(frame, ',')).value_or(0)}});
    return location->second;
  }

  std::string bytes_;
  std::string name_prefix_;
  StringPool strings_;
  std::map<std::string, uint64_t> functions_;
  std::map<std::string, uint64_t> locations_;
};

// For each sample: its running function's name, kind, line and column, and then the running line.
std::string PprofLeaves(const Loaded& loaded) {
  const Profile& profile = loaded.profile;
  std::string text;
  for (const Sample& sample : profile.threads[ThreadId{0}].samples) {
    const Function& function = profile.FunctionOf(sample.stack);
    text += fmt::format("{} {} {}:{} @{}\n", profile.strings[function.name], NameOf(function.kind),
                        function.line, function.column, profile.FrameOf(sample.stack).line);
  }
  return text;
}

TEST(NodePprof, TellsFunctionsOfOneNameApartByWhereTheyStart) {
  for (const bool is_pyroscope : {false, true}) {
    NodePprof pprof;
    if (is_pyroscope) pprof.NameAsPyroscope();
    pprof.Add("main@a.js,9").Add("main@a.js,9;put@a.js,2").Add("main@a.js,9;put@a.js,5");
    pprof.Add("(anonymous:L#7:C#3)@bin/tool,7").Add("main@a.js,9;RegExp: a+");
    const Loaded loaded = pprof.Load();
    EXPECT_EQ(PprofLeaves(loaded),
              "main js 9:0 @0\nput js 2:0 @0\nput js 5:0 @0\n(anonymous) js 7:3 @0\n"
              "a+ regexp 0:0 @0\n");
    EXPECT_EQ(loaded.NoteKinds(), "");
  }
}

TEST(NodePprof, KeepsAFunctionWholeIfItsLinesAreRunningOnes) {
  const Loaded loaded =
      NodePprof().Add("main@a.js,9").Add("main@a.js,10").Add("main@a.js,9,4;now@,9").Load();
  EXPECT_EQ(PprofLeaves(loaded), "main js 0:0 @9\nmain js 0:0 @10\nnow native 0:0 @0\n");
  EXPECT_EQ(loaded.NoteKinds(), "same-name");
}

TEST(NodePprof, SaysWhenItCannotTellFunctionsApart) {
  EXPECT_EQ(NodePprof().Add("put@a.js,2").Add("put@a.js,5").Load().NoteKinds(), "same-name");
  NodePprof minified;
  minified.Add("m@a.js,1").Add("m@a.js,1;e@a.js,1,20").Add("m@a.js,1;e@a.js,1,90");
  EXPECT_EQ(minified.Load().NoteKinds(), "same-name");
}

TEST(NodePprof, DoesNotSplitTheFunctionsOfAnotherProfiler) {
  NodePprof pprof("samples/count cpu/ms");
  pprof.Add("main@a.js,9").Add("main@a.js,9;put@a.js,2").Add("main@a.js,9;put@a.js,5");
  EXPECT_EQ(PprofLeaves(pprof.Load()), "main js 0:0 @9\nput js 0:0 @2\nput js 0:0 @5\n");
}

TEST(NodePprof, ReadsAHeapProfileInBytesAndByStartLines) {
  for (const auto* types : {"objects/count space/bytes", "inuse_objects/count inuse_space/bytes"}) {
    const Loaded loaded = NodePprof(types).Add("put@a.js,2", {3, 96}).Add("put@a.js,5").Load();
    EXPECT_EQ(loaded.profile.measure.unit, Unit::kBytes);
    EXPECT_EQ(loaded.profile.threads[ThreadId{0}].samples[0].amount, 96);
    EXPECT_EQ(PprofLeaves(loaded), "put js 2:0 @0\nput js 5:0 @0\n");
  }
}

TEST(NodePprof, UnderstandsTheFramesThatDatadogMakesUp) {
  NodePprof pprof("sample/count wall/ms cpu/ms");
  pprof.Add("Node.js;Garbage Collection", {2, 20, 15}).Add("(idle)", {5, 0, 1});
  const Loaded loaded = pprof.Add("Node.js;Non JS threads activity", {0, 0, 70}).Load();
  EXPECT_EQ(SampleLines(loaded.profile), "(garbage collector)\n(idle)\n");
  const std::vector<Sample>& samples = loaded.profile.threads[ThreadId{0}].samples;
  EXPECT_EQ(samples[0].state, VmState::kGc);
  EXPECT_EQ(samples[1].state, VmState::kIdle);
  ASSERT_EQ(loaded.NoteKinds(), "other-threads");
  EXPECT_THAT(loaded.notes.all()[0].text, testing::HasSubstr("70 ms"));
}

std::string PprofOf(const View& view) {
  Notes notes;
  StringSink out;
  ExportPprof(view, out, notes);
  return out.text();
}

std::string PprofOfText(std::string_view contents) {
  Loaded loaded = LoadText(contents);
  return PprofOf(BuildView(loaded.profile, {}, Detail::kLine, loaded.notes));
}

uint64_t TimeNanosIn(std::string_view bytes) {
  uint64_t nanos = 0;
  pprof::ForEachField(bytes, [&](uint32_t field, uint64_t number, std::string_view /*bytes*/) {
    if (field == pprof::profile::kTimeNanos) nanos = number;
  });
  return nanos;
}

TEST(PprofExport, NumbersTheRowsOfEachTableInOrder) {
  const std::string bytes = PprofOfText("a;b;c_[i];d_[i] 3\na;e 2\nf_[i];b;e_[i];a 1\n");
  std::map<uint32_t, uint64_t> counts;
  pprof::ForEachField(bytes, [&](uint32_t field, uint64_t /*number*/, std::string_view row) {
    if (field < pprof::profile::kMapping || field > pprof::profile::kFunction) return;
    EXPECT_EQ(pprof::NumbersOf(row)[1], ++counts[field]) << field;
  });
  EXPECT_EQ(counts.size(), 3U);
}

TEST(PprofExport, SaysWhenTheSelectedTimeBeganIfThatIsKnown) {
  MadeUpRun run(TimedLog().Run("main", 50));  // It starts one second after 1970.
  const std::string whole = PprofOf(run.Read());
  EXPECT_EQ(TimeNanosIn(whole), 1'000'000'000U);
  EXPECT_EQ(TimeNanosIn(PprofOfText(whole)), 1'000'000'000U);
  Filter later;
  later.range.start = 20'000;
  EXPECT_EQ(TimeNanosIn(PprofOf(run.Read(later))), 1'020'000'000U);
  EXPECT_EQ(TimeNanosIn(PprofOfText(LogOfStacks("main"))), 0U);
}

}  // namespace
}  // namespace tickscope::internal
