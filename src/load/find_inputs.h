#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "load/recorded_run.h"

// Turns the paths that a user gave, or the lack of any, into the files to read.

namespace tickscope::internal {

// Replaces each folder by the profiles in it, and drops compressed copies. Throws Error for a
// folder with no profile. Give LoadProfile() the same `runs`, and no run file is parsed twice.
std::vector<std::string> ExpandFolders(RecordedRuns& runs, const std::vector<std::string>& paths,
                                       Notes& notes);

// The newest run in `folder`. That is a recorded run's folder, or else the newest isolate-*-v8.log
// or v8.log, with the logs of the same process and of processes that ran at the same time. Throws
// Error if there is none.
std::vector<std::string> NewestRunIn(const Files& disk, const std::string& folder);

// Sorts files and folders into runs of a program, each a list of files, in order of first mention.
// One run is: a folder that `tickscope run` made; or else the files of one folder that have one
// process id in their names; or else a single file. A folder also stands for the runs in the
// folders directly below it. A file that is named twice counts once. Throws Error for a folder with
// no profile. A folder below a given one that cannot be used is passed over with a note, unless
// there is a `guard`. That is then called to list each path and each such folder, and may catch
// their errors.
using ListingGuard =
    std::function<void(const std::string& path, const std::function<void()>& list)>;
std::vector<std::vector<std::string>> GroupIntoRuns(RecordedRuns& recorded,
                                                    const std::vector<std::string>& paths,
                                                    Notes& notes, const ListingGuard& guard = {});

}  // namespace tickscope::internal
