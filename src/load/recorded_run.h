#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/notes.h"
#include "model/profile.h"

namespace tickscope::internal {

// A file that an engine wrote into the folder of a recorded run.
struct RecordedLog {
  std::string path;
  int64_t process_id = 0;
  Micros opened = 0;  // Since the start of the run.
  bool is_worker = false;
  std::string script;  // Of its process.
  bool is_launcher = false;
};

// Process by process in order of start, main threads first. Nothing if `folder` is not that of a
// run. `file_names` are the folder's. Throws Error if the run file cannot be used.
std::optional<std::vector<RecordedLog>> ListRecordedLogs(
    const std::string& folder, const std::vector<std::string>& file_names);

// The logs' paths, without those of package managers unless there are no others.
std::vector<std::string> WithoutLaunchers(const std::vector<RecordedLog>& logs, Notes& notes);

// Finds what a run recorded about the logs in its folder, reading each folder once.
class RecordedRuns {
 public:
  // Null for a file that is not part of a run.
  const RecordedLog* Find(const std::string& path);

 private:
  std::map<std::string, std::map<std::string, RecordedLog>> by_folder_and_name_;
};

// Names the threads that were read from `log`, and moves them onto the run's clock.
void PlaceInRun(const RecordedLog& log, Profile& profile);

}  // namespace tickscope::internal
