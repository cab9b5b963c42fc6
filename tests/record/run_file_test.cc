#include "record/run_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "support/scratch_folder.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kRunHeader = R"({"format":"tickscope-run","version":1,"started_ms":5})"
                                        "\n";

std::optional<RunFile> ReadRunText(const std::string& text) {
  const ScratchFolder folder;
  folder.Write(kRunFileName, text);
  return ReadRunFile(folder.path());
}

TEST(RunFile, ReadsWhatWasWrittenAndIsNeverReplaced) {
  const ScratchFolder folder;
  EXPECT_FALSE(ReadRunFile(folder.path()));
  CreateRunFile(folder.path(), {{"node", "a\n\"b"}, 1234, {.interval_us = 250, .ics = true}});
  AppendToRunFile(folder.path(), {7, 1240, "node", "/usr/bin/npm", true});
  EXPECT_THROW(CreateRunFile(folder.path(), {}), Error);
  const RunFile run = ReadRunFile(folder.path()).value();
  EXPECT_THAT(run.command, testing::ElementsAre("node", "a\n\"b"));
  EXPECT_EQ(run.options.interval_us, 250);
  EXPECT_TRUE(run.options.ics);
  ASSERT_EQ(run.processes.size(), 1U);
  EXPECT_EQ(run.processes[0].script, "/usr/bin/npm");
  EXPECT_TRUE(run.processes[0].is_launcher);
}

TEST(RunFile, PassesOverLaterAdditionsAndAnUnfinishedLine) {
  const std::string lines = "{\"other\":1}\n{\"process\":3,\"more\":[]}\n{\"process\":4,\"scr";
  EXPECT_EQ(ReadRunText(std::string(kRunHeader) + lines).value().processes.size(), 1U);
}

TEST(RunFile, NamesTheDamagedLine) {
  const auto fails_at = [](std::string_view place) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(std::string(place)));
  };
  EXPECT_THAT([] { ReadRunText(std::string(kRunHeader) + "{\n"); }, fails_at("jsonl:2: damaged"));
  for (const char* header : {"", "[]", R"({"format":"tickscope-run","version":1})",
                             R"({"format":"tickscope-run","version":1,"started_ms":9e18})"}) {
    EXPECT_THAT([&] { ReadRunText(header); }, fails_at("jsonl:1: damaged")) << header;
  }
}

TEST(RunFile, ALogsNameGivesItsProcessAndTime) {
  for (const char* name :
       {"isolate-0x1-7-7-99-v8.log", "isolate-0x1-7-99-v8.log.gz", "profile-7-99.json"}) {
    EXPECT_EQ(ParseRecordedName(name).value().process_id, 7) << name;
    EXPECT_EQ(ParseRecordedName(name).value().opened_ms, 99) << name;
  }
  for (const char* name : {"", "v8.log", "isolate-0x1-7-v8.log", "profile-a-b.json",
                           "profile-7-9000000000000000000.json"}) {
    EXPECT_FALSE(ParseRecordedName(name)) << name;
  }
}

}  // namespace
}  // namespace tickscope::internal
