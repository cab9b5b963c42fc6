// Loading many files: what is passed over, how often the disk is asked, and that the number of jobs
// changes nothing. The suites named Parallel* are also run under ThreadSanitizer.

#include "load/load.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "analysis/summary.h"
#include "base/turns.h"
#include "load/find_inputs.h"
#include "os/files/real_files.h"
#include "os/isolated_work.h"
#include "support/log_text.h"
#include "support/made_up_run.h"
#include "support/random_log.h"
#include "support/report_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;
using testing::Not;

// The real files, with a count of the calls.
class WatchedFiles final : public Files {
 public:
  std::unique_ptr<ByteSource> Open(const std::string& path) const override {
    const std::lock_guard lock(mutex_);
    ++opened[path];
    opening_threads.insert(std::this_thread::get_id());
    return RealFiles().Open(path);
  }
  MappedBytes Map(const std::string& path) const override { return RealFiles().Map(path); }
  std::optional<FileStatus> Status(const std::string& path) const override {
    ++status_calls;
    return RealFiles().Status(path);
  }
  std::vector<std::string> List(const std::string& folder, FileStatus::Kind kind) const override {
    ++list_calls;
    return RealFiles().List(folder, kind);
  }
  std::string RealPath(const std::string& path) const override { return path; }
  std::optional<std::string> Variable(const char* /*name*/) const override { return std::nullopt; }

  mutable std::map<std::string, int> opened;
  mutable std::set<std::thread::id> opening_threads;
  mutable std::atomic<int> status_calls = 0, list_calls = 0;

 private:
  mutable std::mutex mutex_;
};

ImportOptions WithJobs(unsigned jobs) { return {.scan = {.jobs = jobs, .chunk_bytes = 512}}; }

// All that a user could see of a load: its threads, samples, report, error and notes.
std::string LoadOutcome(const std::vector<std::string>& paths, const ImportOptions& options,
                        const Files& disk = RealFiles()) {
  std::string text;
  Notes notes;
  try {
    RecordedRuns runs(disk);
    const Profile profile =
        LoadProfile(runs, ExpandFolders(runs, paths, notes), {options, paths}, notes);
    for (const Thread& thread : profile.threads) text += "thread " + thread.input + "\n";
    text += SampleLines(profile) + ReportText(profile);
  } catch (const Error& error) {
    text = fmt::format("error: {}\n", error.what());
  }
  for (const Note& note : notes.all()) text += Describe(note) + "\n";
  return text;
}

// Logs of unequal sizes, named 00.log and so on, with one tick in each of two libraries.
std::vector<std::string> WriteManyLogs(const ScratchFolder& folder, uint32_t count) {
  // This program is not linked at these addresses, so the note on it comes from mapping it.
  const std::string libraries = fmt::format(
      "shared-library,{},0x70000000,0x70010000,0\nshared-library,/proc/self/exe,0x1,0x2,0\n",
      folder.PathOf("app.exe"));
  folder.Write("app.map",
               "  Address         Publics by Value              Rva+Base       Lib:Object\n"
               " 0001:00000000       _Z1fIJicEEvDpT_DpPS0_DpRS0_DpOS0_   00401000 f   a.obj\n");
  std::vector<std::string> paths;
  for (uint32_t i = 0; i < count; ++i) {
    const std::string log = i % 3 == 0 ? MakeRandomLog(i, RandomLogEra::kCurrent).text
                                       : LogOfStacks(fmt::format("main;f{}\n", i));
    paths.push_back(folder.Write(fmt::format("{:02}.log", i),
                                 log + libraries +
                                     "tick,0x70001008,9000000,0,0x0,0\ntick,0x1,9001000,0,0x0,0\n" +
                                     (i % 5 == 4 ? "tick,damaged\n" : "")));
  }
  return paths;
}

// A pprof file with one sample that weighs 8 bytes.
constexpr char kHeapProfileBytes[] =
    "\x0a\x04\x08\x01\x10\x02"          // Its sample type: strings 1 and 2.
    "\x12\x04\x08\x01\x10\x08"          // A sample at location 1.
    "\x22\x06\x08\x01\x22\x02\x08\x01"  // Location 1, in function 1.
    "\x2a\x04\x08\x01\x10\x01"          // Function 1.
    "\x32\x00\x32\x05space\x32\x05"     // The strings.
    "bytes";
constexpr std::string_view kHeapProfile(kHeapProfileBytes, sizeof(kHeapProfileBytes) - 1);

TEST(LoadFolder, PassesOverHeapProfilesAmongCpuProfilesInAnyOrder) {
  const ScratchFolder folder;
  const std::string heap = folder.Write("a.pb", kHeapProfile);
  folder.Write("z.pb", kHeapProfile);
  EXPECT_THAT(LoadOutcome({folder.path()}, {}), Not(HasSubstr("passed over")));
  const std::string log = folder.Write("m.log", LogOfStacks("main\n"));
  const std::string outcome = LoadOutcome({folder.path()}, {});
  EXPECT_THAT(outcome, testing::StartsWith("thread " + log + "\nmain\n"));
  EXPECT_THAT(outcome, HasSubstr("passed over " + heap + ": it does not measure time"));
  EXPECT_THAT(outcome, HasSubstr("passed over " + folder.PathOf("z.pb") + ": it measures space"));
  EXPECT_THAT(LoadOutcome({heap, log}, {}), HasSubstr("error: " + log + ": it measures time"));
  EXPECT_THAT(LoadOutcome({heap, folder.path()}, {}), HasSubstr("passed over " + log));
}

TEST(LoadFolder, ReadsARunsFolderOnceHoweverManyLogsItHas) {
  constexpr int kLogs = 200;
  const ScratchFolder folder;
  const std::string run_file = folder.Write(kRunFileName, HeaderLine({{"node"}, 1000}) + "\n");
  for (int i = 1; i <= kLogs; ++i)
    folder.Write(fmt::format("isolate-0x1-{0}-{0}-1000-v8.log", i), LogOfStacks("main\n"));
  const WatchedFiles disk;
  EXPECT_THAT(LoadOutcome({folder.path()}, {}, disk), Not(HasSubstr("error")));
  EXPECT_EQ(disk.opened.size(), kLogs + 1U);
  EXPECT_EQ(disk.opened[run_file], 1);
  EXPECT_EQ(disk.list_calls, 1);
  EXPECT_LE(disk.status_calls, 3 * kLogs);
  EXPECT_THAT(disk.opening_threads, testing::ElementsAre(std::this_thread::get_id()));
}

TEST(LoadFolder, RefusesEveryLogOfARunWhoseCpuFileIsNewer) {
  const ScratchFolder folder;
  folder.Write(kRunFileName, HeaderLine({{"node"}, 1000}) + "\n");
  folder.Write("tickscope-cpu.jsonl", R"({"format":"tickscope-cpu","version":2})");
  const std::vector<std::string> logs = {folder.Write("isolate-0x1-1-1-1000-v8.log", ""),
                                         folder.Write("isolate-0x1-2-2-1000-v8.log", "")};
  RecordedRuns runs(RealFiles());
  Notes notes;
  for (const std::string& log : logs) {
    EXPECT_THAT([&] { runs.Find(log, notes); },
                testing::ThrowsMessage<Error>(HasSubstr("update tickscope")));
  }
}

TEST(LoadFolder, NamesTheScriptOfARecordedThread) {
  MadeUpRun run(TimedLog().Run("a", 10));
  run.process.script = "/srv/my app.js";
  EXPECT_EQ(run.Read().profile->threads.begin()->script, "my app.js");
}

TEST(ParallelTurns, TasksOverlapButTakeTheirTurnsInOrder) {
  std::promise<void> third_has_started;
  std::atomic<size_t> started = 0;
  std::vector<size_t> order;
  RunInTurns(100, 3, [&](size_t i, const Turn& turn) {
    ++started;
    if (i == 0) third_has_started.get_future().wait();
    if (i == 2) third_has_started.set_value();
    turn.Await();
    EXPECT_LE(started, i + 3);
    order.push_back(i);
  });
  EXPECT_EQ(order.size(), 100U);
  EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
}

TEST(ParallelTurns, TheEarliestFailureWinsAndStopsTheOthers) {
  std::promise<void> third_is_failing;
  const auto task = [&](size_t i, const Turn& turn) {
    EXPECT_LT(i, 3U);
    if (i == 0) third_is_failing.get_future().wait();
    if (i == 1) {
      while (true) turn.StopIfAbandoned();
    }
    if (i == 2) third_is_failing.set_value();
    throw Error(std::to_string(i));
  };
  EXPECT_THAT([&] { RunInTurns(100, 3, task); }, testing::ThrowsMessage<Error>("0"));
}

TEST(ParallelScan, OfOneLogInSmallChunksGivesWhatOneJobGives) {
  const ScratchFolder folder;
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const RandomLog log = MakeRandomLog(seed, RandomLogEra::kCurrent);
    const std::string path = folder.Write("v8.log", log.text + "tick,damaged\n");
    const std::string expected = LoadOutcome({path}, {});
    EXPECT_THAT(expected, HasSubstr(log.sample_lines));
    for (const unsigned jobs : {2, 6}) EXPECT_EQ(LoadOutcome({path}, WithJobs(jobs)), expected);
  }
}

TEST(ParallelLoad, OfManyFilesWithSharedSymbolsGivesWhatOneJobGives) {
  const ScratchFolder folder;
  WriteManyLogs(folder, 24);
  folder.Write("07.log", "This is no log.\n");
  folder.Write("08.log", LogOfStacks("first\n") + LogOfStacks("joined\n"));
  folder.Write("10.folded", "main;folded 3\n");
  const auto outcome = [&](unsigned jobs) {
    const auto symbols = OpenBinaries(RealFiles(), {}, RunInChildProcess);
    std::string modules;
    ImportOptions options = WithJobs(jobs);
    options.symbols = symbols.get();
    options.on_module = [&](const LoadedModule& module) { modules += module.path + "\n"; };
    const std::string text = LoadOutcome({folder.path()}, options);
    return text + modules;
  };
  const std::string expected = outcome(1);
  for (const char* part : {"void f<int, char>", "07.log: not a V8 log", "main;folded", "joined on",
                           "not the build that was profiled", "04.log:"}) {
    EXPECT_THAT(expected, HasSubstr(part));
  }
  for (const unsigned jobs : {2, 3, 16}) EXPECT_EQ(outcome(jobs), expected);
}

TEST(ParallelLoad, StopsAtTheErrorThatOneJobMeets) {
  const ScratchFolder folder;
  const std::vector<std::string> paths = WriteManyLogs(folder, 30);
  folder.Write("07.log", "This is no log.\n");
  folder.Write("08.log", "");
  const std::string expected = LoadOutcome(paths, {});
  EXPECT_THAT(expected, testing::StartsWith("error: " + paths[7]));
  EXPECT_THAT(expected, HasSubstr("04.log:"));
  const WatchedFiles disk;
  EXPECT_EQ(LoadOutcome(paths, WithJobs(4), disk), expected);
  EXPECT_LE(disk.opened.size(), 11U);
}

TEST(ParallelLoad, ProgressOnlyGrowsAndEndsAtTheTotal) {
  const ScratchFolder folder;
  const std::vector<std::string> paths = WriteManyLogs(folder, 12);
  uint64_t total = 0;
  for (const std::string& path : paths) total += RealFiles().Status(path)->size_bytes;
  std::vector<uint64_t> told;
  Notes notes;
  RecordedRuns runs(RealFiles());
  LoadProfile(runs, paths, {WithJobs(4), {}, [&](uint64_t bytes) { told.push_back(bytes); }},
              notes);
  EXPECT_TRUE(std::is_sorted(told.begin(), told.end()));
  EXPECT_EQ(told.back(), total);
}

TEST(ParallelLoad, ReadsPipesOneAfterAnother) {
  const ScratchFolder folder;
  const std::vector<std::string> pipes = {folder.PathOf("a"), folder.PathOf("b")};
  for (const std::string& pipe : pipes) ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const auto writer = std::async(std::launch::async, [&] {
    std::ofstream(pipes[0]) << LogOfStacks("first\n");
    std::ofstream(pipes[1]) << LogOfStacks("second\n");
  });
  const WatchedFiles disk;
  EXPECT_THAT(LoadOutcome(pipes, WithJobs(4), disk), HasSubstr("first\nsecond\n"));
  EXPECT_EQ(disk.opening_threads.size(), 1U);
}

TEST(ParallelSummary, WithTwoJobsFindsWhatOneJobFinds) {
  Loaded loaded =
      LoadText(TimedLog().Run("main;parse", 300).Wait(50).Run("main;draw", 120).Wait(5).text());
  const auto findings = [&](unsigned jobs) {
    const auto sources = std::make_shared<SourceReader>(loaded.profile);
    const View view = BuildView(loaded.profile, {}, Detail::kLine, loaded.notes, sources);
    const Summary summary = Summarize(view, *sources, 0, jobs);
    std::string text;
    for (const HotFunction& hot : summary.hot_functions)
      text += fmt::format("{} ", view.functions[hot.function].name);
    for (const Stall& stall : summary.stalls) text += fmt::format("{} ", stall.duration);
    return text;
  };
  EXPECT_THAT(findings(1), testing::StartsWith("parse draw "));
  EXPECT_EQ(findings(2), findings(1));
}

}  // namespace
}  // namespace tickscope::internal
