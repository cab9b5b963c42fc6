#include "run_folder/run_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "os/files/real_files.h"
#include "record/output_folder.h"
#include "support/scratch_folder.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kRunHeader = R"({"format":"tickscope-run","version":1,"started_ms":5})"
                                        "\n";

std::optional<RunFile> ReadRunText(const std::string& text, Notes& notes) {
  const ScratchFolder folder;
  folder.Write(kRunFileName, text);
  return ReadRunFile(RealFiles(), folder.path(), notes);
}

TEST(RunFile, ReadsWhatWasWrittenAndIsNeverReplaced) {
  const ScratchFolder folder;
  Notes notes;
  EXPECT_FALSE(ReadRunFile(RealFiles(), folder.path(), notes));
  OutputFolder made(folder.path(), {{"node", "a\n\"b"}, 1234, {.interval_us = 250, .ics = true}});
  made.AddToRunFile(ProcessLine({7, 1240, "node", "/usr/bin/npm", true, false, {{"--jitless"}}}));
  made.AddToRunFile(EndLine({130, 2, 5000}));
  EXPECT_THROW(OutputFolder(folder.path(), {}), Error);
  const RunFile run = ReadRunFile(RealFiles(), folder.path(), notes).value();
  EXPECT_THAT(run.command, testing::ElementsAre("node", "a\n\"b"));
  EXPECT_EQ(run.options.interval_us, 250);
  EXPECT_TRUE(run.options.ics);
  ASSERT_EQ(run.processes.size(), 1U);
  EXPECT_EQ(run.processes[0].script, "/usr/bin/npm");
  EXPECT_TRUE(run.processes[0].is_launcher);
  EXPECT_FALSE(run.processes[0].logs_deopts);
  EXPECT_THAT(run.processes[0].v8_flags.value(), testing::ElementsAre("--jitless"));
  EXPECT_EQ(run.end.value().exit_status, 130);
  EXPECT_EQ(run.end.value().cpu_us, 5000);
  EXPECT_TRUE(notes.all().empty());
}

TEST(RunFile, OfTheFirstReleaseHasNoEndAndLoggedDeopts) {
  Notes notes;
  const RunFile run = ReadRunText(std::string(kRunHeader) + "{\"process\":3}\n", notes).value();
  EXPECT_FALSE(run.awaits_end);
  EXPECT_TRUE(run.processes.at(0).logs_deopts);
  EXPECT_FALSE(run.processes.at(0).v8_flags);
}

TEST(RunFile, PassesOverLaterAdditionsAndAnUnfinishedLine) {
  Notes notes;
  const std::string lines = "{\"other\":1}\n{\"process\":3,\"more\":[]}\n{\"process\":4,\"scr";
  EXPECT_EQ(ReadRunText(std::string(kRunHeader) + lines, notes).value().processes.size(), 1U);
  EXPECT_TRUE(notes.all().empty());
}

TEST(RunFile, IsReadAsEditorsSaveIt) {
  const std::string header(kRunHeader.substr(0, kRunHeader.size() - 1));
  const std::string line = R"({"process":3})";
  for (const char* form : {"\xef\xbb\xbf{}\n{}\n", "{}\r\n{}\r\n\r\n", "{}\r{}\r", "\n{}\n \n{}"}) {
    const std::string text = fmt::format(fmt::runtime(form), header, line);
    Notes notes;
    EXPECT_EQ(ReadRunText(text, notes).value().processes.size(), 1U) << text;
    EXPECT_TRUE(notes.all().empty()) << text;
  }
}

TEST(RunFile, NamesADamagedLineAndReadsTheRest) {
  Notes notes;
  const RunFile run = ReadRunText(std::string(kRunHeader) + "{\n{\"process\":3}\n", notes).value();
  EXPECT_EQ(run.processes.size(), 1U);
  EXPECT_THAT(Describe(notes.all().at(0)), testing::HasSubstr("jsonl:2: skipped"));
}

TEST(RunFile, WithADamagedHeaderIsLeftAsideWithANote) {
  for (const char* header : {"", "[]", R"({"format":"tickscope-run","version":1})",
                             R"({"format":"tickscope-run","version":1,"started_ms":9e18})"}) {
    Notes notes;
    EXPECT_FALSE(ReadRunText(header, notes)) << header;
    EXPECT_NE(notes.Find("damaged-run-file"), nullptr) << header;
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
