#include <gmock/gmock.h>

#include "support/imported.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

// One sample each millisecond for each digit of `samples`, which is the id of its node.
std::string CpuprofileOfDigits(std::string_view samples, std::string_view url = "file:///a.js") {
  std::string ids;
  std::string steps;
  for (const char id : samples) {
    ids += ids.empty() ? std::string(1, id) : std::string{',', id};
    steps += steps.empty() ? "1000" : ",1000";
  }
  return R"({"samples":[)" + ids + R"(],"timeDeltas":[)" + steps + R"json(],"nodes":[
    {"id":1,"callFrame":{"functionName":"(root)"},"children":[2,3,4,5]},
    {"id":2,"callFrame":{"functionName":"(program)"}},
    {"id":3,"callFrame":{"functionName":"(garbage collector)"}},
    {"id":4,"callFrame":{"functionName":"(idle)"}},
    {"id":5,"callFrame":{"functionName":"work","lineNumber":0,"url":")json" +
         std::string(url) + R"("}}]})";
}

View ViewOfLoaded(const Loaded& loaded) {
  Notes notes;
  return BuildView(loaded.profile, {}, Detail::kFunction, notes);
}

TEST(CpuprofileWaits, AreTheLongRunsOfProgramIfNoneIsMarked) {
  const Loaded loaded = LoadText(CpuprofileOfDigits("55255222222222255"));
  EXPECT_EQ(ViewOfLoaded(loaded).total.amount, 7000);
  EXPECT_EQ(loaded.NoteKinds(), "program-as-idle");
  const Loaded marked = LoadText(CpuprofileOfDigits("455255222222222255"));
  EXPECT_EQ(ViewOfLoaded(marked).total.amount, 17000);
  EXPECT_EQ(marked.NoteKinds(), "");
}

TEST(CpuprofileKinds, TheCollectorIsNotUnknown) {
  const Loaded loaded = LoadText(CpuprofileOfDigits("3"));
  const View view = ViewOfLoaded(loaded);
  EXPECT_EQ(view.FunctionAt(view.samples.front().path).category, Category::kGc);
}

TEST(CpuprofileKinds, AFetchedModuleIsWasm) {
  const auto spelled = [](const std::string& text) { return Spelled(LoadText(text).profile); };
  EXPECT_THAT(spelled(CpuprofileOfDigits("5", "https://example.com/m.wasm?v=2")),
              HasSubstr("work(wasm"));
  const std::string plain = CpuprofileOfDigits("5", "https://example.com/m");
  EXPECT_THAT(spelled(plain), HasSubstr("work(js"));
  EXPECT_THAT(spelled(Replaced(plain, "(root)", "js-to-wasm:i:i")), HasSubstr("work(wasm"));
}

TEST(HeapprofileImport, MeasuresBytes) {
  const Loaded loaded = LoadText(Seed("heapprofile/tree"));
  EXPECT_EQ(loaded.profile.measure.unit, Unit::kBytes);
  EXPECT_EQ(ViewOfLoaded(loaded).total.amount, 6'000'004'096);
  EXPECT_THAT(Spelled(loaded.profile), HasSubstr("0 +4096 js main(js a.js:1)\n"));
  EXPECT_THAT(RefusalOf(Replaced(Seed("heapprofile/tree"), "4096", "-1")),
              HasSubstr("nodes[1]: its selfSize is negative"));
}

TEST(HeapprofileImport, MarksAScriptThatWasCollected) {
  const Loaded loaded = LoadText(Replaced(
      Seed("heapprofile/tree"), R"("file:///app/a.js","lineNumber":4)", R"("","lineNumber":-1)"));
  EXPECT_THAT(Spelled(loaded.profile), HasSubstr("work(js (collected script)"));
  EXPECT_EQ(loaded.NoteKinds(), "collected-script");
}

TEST(HeapprofileImport, OfOurOwnRecordingHasBothMeasures) {
  const std::string text = Seed("heapprofile/with-live");
  EXPECT_EQ(ViewOfLoaded(LoadText(text)).total.amount, 8000);
  const Loaded live = LoadText(text, {.measure = MeasureChoice::kLive});
  EXPECT_EQ(SampleLines(live.profile), "keep\n");
  EXPECT_EQ(ViewOfLoaded(live).total.amount, 2000);
  EXPECT_EQ(LoadText(Replaced(text, "false", "true")).NoteKinds(), "heap-cut-short");
  EXPECT_THAT(RefusalOf(Replaced(text, "\"version\":1", "\"version\":2")), HasSubstr("upgrade"));
}

}  // namespace
}  // namespace tickscope::internal
