#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "import/samples/exact_stacks.h"
#include "model/recording.h"
#include "run_folder/run_file.h"

// Reads the folder that `tickscope run` wrote: which logs it has, and what is known about each.

namespace tickscope::internal {

// A file that an engine wrote into the folder of a recorded run.
struct RecordedLog {
  std::string path;
  Micros opened = 0;  // Since the start of the run.
  bool is_worker = false;
  RecordedProcess process;
  std::shared_ptr<ProcessRecord> record;  // One for all the logs of the process.
};

// All that a run's folder says, apart from the contents of the logs.
struct RecordedRun {
  const Files* disk = nullptr;
  std::string folder;
  RunFile file;
  std::vector<RecordedLog> logs;  // Process by process in order of start, main threads first.
  std::map<std::string, size_t> log_by_name;      // From a file's name to its index in `logs`.
  std::map<std::string, RecordedLog> heap_files;  // By name.
  // The recorder's other files, by their names without the ending of a compressed file.
  std::map<std::string, std::string, std::less<>> other_paths;

  // Whether the logs could not be written to their ends, as on a full disk.
  bool is_cut_short() const { return file.end && !file.end->write_error.empty(); }
  // Whether the recorder is still running, or was killed before it could record the end.
  bool is_unfinished() const { return file.awaits_end && !file.end; }
};

// Knows the folders of recorded runs, and reads each of them once. Its methods throw Error for a
// run of a newer format.
class RecordedRuns {
 public:
  explicit RecordedRuns(const Files& disk) : disk_(disk) {}

  const Files& disk() const { return disk_; }

  // The logs of the run in `folder`, in the order of RecordedRun::logs. Null if it holds no run.
  const std::vector<RecordedLog>* LogsIn(const std::string& folder);

  struct Found {
    const RecordedRun& run;
    const RecordedLog& log;
  };

  // What its run recorded about a log or a heap file, or nothing for a file that is not part of a
  // run. The first call for a folder adds the notes on that run.
  std::optional<Found> Find(const std::string& path, Notes& notes);

 private:
  // To list a run takes only its run file. The rest is read when Find() first asks for a log.
  struct Folder {
    std::optional<RecordedRun> run;
    Notes listing_notes;
    bool is_complete = false;
  };

  // `prefix` is what comes before a file's name in its path: "", or a path that ends in a slash.
  Folder& FolderAt(const std::string& prefix);

  const Files& disk_;
  std::map<std::string, Folder> by_prefix_;
};

// The text of one of `run.other_paths`, or nothing if the run has no such file. A file that cannot
// be read gives nothing too, and a note.
std::optional<std::string> ReadFileOfRun(const RecordedRun& run, std::string_view name,
                                         Notes& notes);

// The exact stacks that were taken for a V8 log, if any were.
std::optional<ExactStacks> ReadExactStacks(const RecordedRun& run, const RecordedLog& log,
                                           Notes& notes);

}  // namespace tickscope::internal
