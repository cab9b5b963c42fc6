#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/log_text.h"
#include "support/scratch_folder.h"
#include "tickscope/tickscope.h"

namespace tickscope {
namespace {

using std::chrono::microseconds;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// "name self/total", indented by depth.
std::string PublicTreeText(const View& view, const TreeOptions& options = {}) {
  std::string text;
  view.WalkTree(
      [&](const CallNode& node) {
        text += fmt::format("{}{} {}/{}\n", std::string(node.depth, ' '), node.function.name,
                            node.self.ticks, node.total.ticks);
        return true;
      },
      options);
  return text;
}

Profile LoadInChunks(std::string_view bytes, size_t chunk_bytes, const LoadOptions& options = {}) {
  ProfileLoader loader("chunks.log", options);
  for (size_t at = 0; at < bytes.size(); at += chunk_bytes)
    loader.Feed(bytes.substr(at, chunk_bytes));
  return loader.Finish();
}

std::string LibraryLog() {
  return internal::LogOfStacks("main;parse;Scan\nmain;parse;Scan\nmain;parse\nmain;draw\nmain\n");
}
constexpr std::string_view kLibraryLogTree = "main 1/5\n parse 1/3\n  Scan 2/2\n draw 1/1\n";

TEST(Library, LoadsFilesAsThreads) {
  const internal::ScratchFolder folder;
  const std::string file = folder.Write("isolate-0x1-42-v8.log", LibraryLog());
  EXPECT_EQ(PublicTreeText(View(LoadProfile(file))), kLibraryLogTree);
  const Profile both = LoadProfiles({file, folder.path()});
  ASSERT_EQ(both.threads().size(), 2);
  EXPECT_EQ(both.threads()[1].process_id, 42);
  EXPECT_EQ(View(both).total().time, microseconds(10'000));
  EXPECT_EQ(View(both, {.threads = {1}}).total().ticks, 5);
  EXPECT_THAT([&] { LoadProfile(folder.PathOf("no.log")); },
              ThrowsMessage<Error>(HasSubstr("no.log")));
}

TEST(Library, ProfilesAndViewsOutliveAMove) {
  std::vector<Profile> profiles = {LoadInChunks(LibraryLog(), 100)};
  std::vector<View> views = {View(profiles[0])};
  std::move(profiles.begin(), profiles.end(), std::vector<Profile>(profiles).begin());
  std::move(views.begin(), views.end(), std::vector<View>(views).begin());
  EXPECT_EQ(profiles[0].threads().size(), 1);
  EXPECT_EQ(views[0].total().ticks, 5);
}

TEST(Library, ChunksMayBeCutAnywhere) {
  std::string log = LibraryLog();
  for (const size_t size : {1, 2, 7, 100})
    EXPECT_EQ(PublicTreeText(View(LoadInChunks(log, size))), kLibraryLogTree);
  const std::string last_tick = log.substr(log.rfind("tick,"));
  for (int i = 0; i < 40'000; ++i) log += last_tick;  // Several times the loader's buffer.
  for (const size_t size : {size_t{4093}, log.size()})
    EXPECT_EQ(View(LoadInChunks(log, size, {.jobs = 2})).total().ticks, 40'005);
}

TEST(Library, ALoaderReportsBadInputAndMayBeAbandoned) {
  EXPECT_THAT([] { LoadInChunks("", 1); }, ThrowsMessage<Error>(HasSubstr("chunks.log")));
  const std::string damaged = LibraryLog() + "tick,nonsense\n";
  EXPECT_THAT(LoadInChunks(damaged, 9).warnings(), ElementsAre(HasSubstr("chunks.log:")));
  EXPECT_THROW(LoadInChunks(damaged + std::string(4 << 20, '\n'), 1 << 16, {.strict = true}),
               Error);

  ProfileLoader loader("first");
  loader.Feed("v8-ver");
  loader = ProfileLoader("second");
  loader.Feed(LibraryLog());
  loader.Finish();
  EXPECT_THROW(loader.Feed("x"), Error);
}

TEST(Library, FiltersAndTrees) {
  const Profile profile = LoadInChunks(LibraryLog(), 1000);
  EXPECT_EQ(PublicTreeText(View(profile, {.focus = {"parse"}, .hide = {"Scan"}})),
            "main 0/3\n parse 3/3\n");
  const View view(profile);
  EXPECT_EQ(PublicTreeText(view, {.bottom_up = true, .min_share = 0.3, .max_depth = 2}),
            "Scan 2/2\n parse 2/2\n");
  size_t visited = 0;
  view.WalkTree([&](const CallNode& node) { return ++visited > 0 && node.depth == 0; });
  EXPECT_EQ(visited, 3);
  const std::vector<FunctionTotals> functions = view.Functions();
  EXPECT_EQ(functions[0].function.kind, FunctionKind::kBuiltin);
  EXPECT_EQ(functions.size(), 4);
  EXPECT_THAT(View(profile, {.ignore = {"absent"}}).warnings(), ElementsAre(HasSubstr("absent")));
  EXPECT_THROW(View(profile, {.focus = {"("}}), Error);
  EXPECT_THROW(View(profile, {.threads = {1}}), Error);
}

TEST(Library, ABuiltProfileFollowsItsCode) {
  ProfileBuilder builder;
  builder.AddLibrary("/lib/libm.so", 0x1000, 0x1000);
  builder.AddCode({"main", "app.js", 1, 1}, 0x5000, 0x100);
  builder.AddCode({"f", "app.js", 9, 1}, 0x6000, 0x100);
  builder.RecordStack({0x1110, 0x6010, 0x5010});
  builder.RecordStack({0x1800, 0x6010, 0x5010});
  EXPECT_TRUE(builder.MoveCode(0x6000, 0x7000));
  EXPECT_FALSE(builder.MoveCode(0x6000, 0x8000));
  builder.RecordStack({0x7010, 0x5010});
  builder.RecordStack({0x6010, 0x5010});
  builder.AddCode({"g", "app.js", 20, 1}, 0x7008, 0x100);
  builder.RecordStack({0x7010, 0x5010});
  EXPECT_TRUE(builder.RemoveCode(0x7008));
  builder.RecordStack({0x7010, 0x5010});
  builder.AddSymbol("sin", 0x1100, 0x20);
  EXPECT_EQ(PublicTreeText(View(builder.Finish())),
            "main 0/6\n f 1/3\n  libm.so 1/1\n  sin 1/1\n (unknown) 2/2\n g 1/1\n");
  EXPECT_EQ(View(builder.Finish()).total().ticks, 0);
}

TEST(Library, ABuiltProfileHasTimesAndStates) {
  ProfileBuilder builder(microseconds(250));
  builder.RecordStack({1});
  builder.RecordStack({1}, VmState::kGc);
  builder.RecordStack({1}, VmState::kIdle, microseconds(9000));
  EXPECT_THROW(builder.RecordStack({1}, VmState::kJs, microseconds(10)), Error);
  EXPECT_THROW(builder.RecordStack({}), Error);
  EXPECT_THROW(builder.AddCode({"f"}, UINT64_MAX - 1, 16), Error);
  EXPECT_THROW(ProfileBuilder(microseconds(0)), Error);
  const Profile profile = builder.Finish();
  EXPECT_EQ(View(profile).total().time, microseconds(500));
  EXPECT_EQ(View(profile, {.states = {VmState::kGc}}).total().ticks, 1);
  EXPECT_EQ(View(profile, {.start = microseconds(500)}).total().ticks, 2);
}

std::string RecordLines(std::string_view log) {
  std::string text;
  const uint64_t skipped = ReadLogBytes(log, [&](const LogRecord& record) {
    text += fmt::format("{} {}", record.line, record.name);
    for (const std::string& field : record.fields) text += "|" + field;
    text += "\n";
  });
  return text + fmt::format("skipped {}", skipped);
}

TEST(Library, RecordsComeWithTheirFieldsDecoded) {
  EXPECT_EQ(RecordLines("v8-version,13,6,233\n"
                        "code-creation,JS,10,5,0x10,8,a,b /x\\x2Cy.js:1:2,0x99,~\n"
                        "my-mark,one\\x2Ctwo,\n"
                        "??? what\n"
                        "tick,0x1"),
            "1 v8-version|13|6|233\n"
            "2 code-creation|JS|10|5|0x10|8|a,b /x,y.js:1:2|0x99|~\n"
            "3 my-mark|one,two|\n"
            "skipped 2");
  EXPECT_THAT(
      RecordLines(
          "tickscope-sampler,1,0,VM\ncode-creation,JS,10,5,0x10,8,a\\x20b\\x2cc f:1:0,0x99,~\n"),
      HasSubstr("|a b,c f:1:0|"));
  EXPECT_EQ(RecordLines("shared-library,\"/a,b\",0x1,0x2\nmy-mark,\"say \"\"hi\"\", x\",3\n"),
            "1 shared-library|/a,b|0x1|0x2\n2 my-mark|say \"hi\", x|3\nskipped 0");
}

TEST(Library, ACallbackEndsTheReadingByThrowing) {
  const internal::ScratchFolder folder;
  const auto stop = [](const LogRecord&) { throw std::out_of_range("enough"); };
  EXPECT_THROW(ReadLogFile(folder.Write("v8.log", LibraryLog()), stop), std::out_of_range);
  EXPECT_THROW(ReadLogFile(folder.PathOf("no.log"), stop), Error);
}

}  // namespace
}  // namespace tickscope
