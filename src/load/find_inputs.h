#pragma once

#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "load/recorded_run.h"

// Turns the paths that a user gave, or the lack of any, into the files to read.

namespace tickscope::internal {

// The logs of the run that was recorded in `folder`, in order of start. For any other folder, the
// files that are named like profiles. Throws Error for a run that has no log.
std::vector<std::string> ProfilesIn(RecordedRuns& runs, const std::string& folder, Notes& notes);

// Replaces each folder by the profiles in it, and drops compressed copies. Throws Error for a
// folder with no profile. Give LoadProfile() the same `runs`, and no run file is parsed twice.
std::vector<std::string> ExpandFolders(RecordedRuns& runs, const std::vector<std::string>& paths,
                                       Notes& notes);
std::vector<std::string> ExpandFolders(const Files& disk, const std::vector<std::string>& paths,
                                       Notes& notes);

// The newest run in `folder`. That is a recorded run's folder, or else the newest isolate-*-v8.log
// or v8.log, with the logs of the same process and of processes that ran at the same time. Throws
// Error if there is none.
std::vector<std::string> NewestRunIn(const Files& disk, const std::string& folder);

}  // namespace tickscope::internal
