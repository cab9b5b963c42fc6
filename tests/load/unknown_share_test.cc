#include <fmt/core.h>
#include <gmock/gmock.h>

#include "load/load.h"
#include "os/files/real_files.h"
#include "support/scratch_folder.h"
#include "support/timed_log.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;

// The note on unknown code for the files 0, 1... with these contents, or "".
std::string UnknownNote(const std::vector<std::string>& contents) {
  const ScratchFolder folder;
  std::vector<std::string> paths;
  paths.reserve(contents.size());
  for (const std::string& text : contents)
    paths.push_back(folder.Write(std::to_string(paths.size()), text));
  RecordedRuns runs(RealFiles());
  Notes notes;
  LoadProfile(runs, paths, {}, notes);
  const Note* note = notes.Find("unknown-share");
  return note != nullptr ? Describe(*note).substr(folder.path().size() + 1) : "";
}

std::string LogWithUnknown(int known, int unknown, int state,
                           std::string_view version = TimedLog::kNode24) {
  TimedLog log(version);
  log.Add("shared-library,/bin/node,0x7f0000000000,0x7f0001000000,0");
  return log.Run("main", known).Run("", unknown, state).text();
}

TEST(UnknownShare, GivesTheLikelyCauseInAV8Log) {
  EXPECT_THAT(UnknownNote({LogWithUnknown(90, 10, TimedLog::kExternal)}),
              testing::AllOf(HasSubstr("0: 10% of the busy time"), HasSubstr("a native addon")));
  EXPECT_THAT(UnknownNote({LogWithUnknown(90, 10, TimedLog::kGc)}), HasSubstr("V8's own code"));
  EXPECT_THAT(UnknownNote({LogWithUnknown(90, 10, TimedLog::kJs)}), HasSubstr("another CPU prof"));
  EXPECT_THAT(UnknownNote({LogWithUnknown(90, 10, TimedLog::kJs, "11,3,244,8,-node.38,0")}),
              HasSubstr("--no-short-builtin-calls"));
  EXPECT_THAT(UnknownNote({TimedLog().Run("main", 90).Run("", 10).text()}),
              HasSubstr("lists no libraries"));
}

TEST(UnknownShare, IsSilentAboutStrayAndIdleTicks) {
  EXPECT_EQ(UnknownNote({LogWithUnknown(490, 10, TimedLog::kExternal)}), "");
  EXPECT_EQ(UnknownNote({LogWithUnknown(10, 2, TimedLog::kExternal)}), "");
  EXPECT_EQ(UnknownNote({LogWithUnknown(10, 90, TimedLog::kIdle)}), "");
}

TEST(UnknownShare, IsOfAllInputsAndNamesTheWorst) {
  const std::string bad = LogWithUnknown(10, 10, TimedLog::kExternal);
  EXPECT_THAT(UnknownNote({LogWithUnknown(79, 1, TimedLog::kExternal), bad}), HasSubstr("1: 11% "));
  EXPECT_EQ(UnknownNote({LogWithUnknown(900, 0, TimedLog::kJs), bad}), "");
}

TEST(UnknownShare, LeavesAMissingHeadToItsOwnNote) {
  std::string tail;
  for (int i = 1; i < 20; ++i) tail += fmt::format("tick,0x1000,{}000,0,0x0,0\n", i);
  EXPECT_EQ(UnknownNote({tail}), "");
}

TEST(UnknownShare, CoversOtherFormats) {
  EXPECT_THAT(UnknownNote({"main;work 80\nmain;[unknown] 20\n"}), HasSubstr("--perf-basic-prof"));
  EXPECT_THAT(UnknownNote({"main;work 80\nmain;libz.so (/lib/libz.so) [library] 20\n"}),
              HasSubstr("debug symbols"));
  EXPECT_EQ(UnknownNote({"[unknown];main;work 80\nmain;rest 20\n"}), "");
}

}  // namespace
}  // namespace tickscope::internal
