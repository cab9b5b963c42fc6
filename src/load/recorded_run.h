#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "model/recording.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// A file that an engine wrote into the folder of a recorded run.
struct RecordedLog {
  std::string path;
  Micros opened = 0;  // Since the start of the run.
  bool is_worker = false;
  RecordedProcess process;
  std::shared_ptr<ProcessRecord> record;  // One for all the logs of the process.
};

// Process by process in order of start, main threads first. `file_names` are the folder's.
std::vector<RecordedLog> ListRecordedLogs(const std::string& folder, const RunFile& run,
                                          const std::vector<std::string>& file_names);

// The logs' paths, without those of package managers unless there are no others.
std::vector<std::string> WithoutLaunchers(const std::vector<RecordedLog>& logs, Notes& notes);

// All that a run's folder says, apart from the logs themselves.
struct RecordedRun {
  const Files* disk = nullptr;
  std::string folder;
  RunFile file;
  std::map<std::string, RecordedLog> logs;  // By file name.
  // The recorder's other files, by their names without the ending of a compressed file.
  std::map<std::string, std::string, std::less<>> other_paths;

  bool is_cut_short() const { return file.end && !file.end->write_error.empty(); }
  bool is_unfinished() const { return file.awaits_end && !file.end; }
};

// Finds what a run recorded about the logs in its folder, reading each folder once.
class RecordedRuns {
 public:
  explicit RecordedRuns(const Files& disk) : disk_(disk) {}

  struct Found {
    const RecordedRun& run;
    const RecordedLog& log;
  };

  // Nothing for a file that is not part of a run. Throws Error for a run of a newer format.
  std::optional<Found> Find(const std::string& path, Notes& notes);

 private:
  const Files& disk_;
  std::map<std::string, std::optional<RecordedRun>> by_folder_;
};

// The text of one of `run.other_paths`. Nothing, with a note if it is there but cannot be read.
std::optional<std::string> ReadFileOfRun(const RecordedRun& run, std::string_view name,
                                         Notes& notes);

}  // namespace tickscope::internal
