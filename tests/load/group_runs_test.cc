#include <gtest/gtest.h>

#include "base/error.h"
#include "load/find_inputs.h"
#include "os/files/real_files.h"
#include "support/scratch_folder.h"

namespace tickscope::internal {
namespace {

// The number of files in each run that `operands` make of a folder with `files`.
std::string RunSizes(const std::vector<std::string>& files, std::vector<std::string> operands) {
  const ScratchFolder folder;
  for (const std::string& file : files)
    folder.Write(file, R"({"format":"tickscope-run","version":1,"started_ms":0})");
  for (std::string& operand : operands) operand = folder.PathOf(operand);
  std::string sizes;
  Notes notes;
  RecordedRuns recorded(RealFiles());
  for (const auto& run : GroupIntoRuns(recorded, operands, notes))
    sizes += std::to_string(run.size());
  return sizes;
}

TEST(GroupIntoRuns, FilesOfOneProcessAreOneRun) {
  EXPECT_EQ(
      RunSizes({"isolate-0x1-7-v8.log", "isolate-0x2-8-v8.log", "isolate-0x3-7-v8.log"}, {""}),
      "21");
  EXPECT_EQ(
      RunSizes({"CPU.20260101.101010.7.0.001.cpuprofile", "CPU.20260101.101011.7.1.002.cpuprofile",
                "CPU.20260101.101012.9.0.001.cpuprofile"},
               {""}),
      "21");
}

TEST(GroupIntoRuns, AFileWithoutAProcessIdIsARunAndCountsOnce) {
  EXPECT_EQ(RunSizes({"1.log", "2.log"}, {"1.log", "./1.log", "2.log"}), "11");
}

TEST(GroupIntoRuns, OneProcessIdInTwoFoldersIsTwoRuns) {
  EXPECT_EQ(RunSizes({"a/isolate-0x1-1-v8.log", "b/isolate-0x1-1-v8.log", "c/notes.txt"}, {""}),
            "11");
}

TEST(GroupIntoRuns, ARecordedFolderIsOneRunWithItsChildren) {
  const std::vector<std::string> files = {"a/tickscope-run.jsonl", "a/isolate-0x1-7-7-5-v8.log",
                                          "a/isolate-0x1-8-8-9-v8.log"};
  EXPECT_EQ(RunSizes(files, {"a"}), "2");
  EXPECT_EQ(RunSizes(files, {""}), "2");
  EXPECT_EQ(RunSizes(files, {files[1], files[2]}), "2");
}

TEST(GroupIntoRuns, RefusesAFolderWithoutProfiles) {
  EXPECT_THROW(RunSizes({"a/notes.txt"}, {""}), Error);
}

}  // namespace
}  // namespace tickscope::internal
