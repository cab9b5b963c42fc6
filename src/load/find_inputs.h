#pragma once

#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"

namespace tickscope::internal {

// Those of a recorded run in order of start, or else the files that are named like profiles.
std::vector<std::string> ProfilesIn(const Files& disk, const std::string& folder, Notes& notes);

// Replaces each folder by the profiles in it, and drops compressed copies. Throws Error for a
// folder with none.
std::vector<std::string> ExpandFolders(const Files& disk, const std::vector<std::string>& paths,
                                       Notes& notes);

// The newest run in `folder`. That is a recorded run's folder, or else the newest isolate-*-v8.log
// or v8.log, with those of the same process and of processes that ran at the same time. Throws
// Error if there is none.
std::vector<std::string> NewestRunIn(const Files& disk, const std::string& folder);

}  // namespace tickscope::internal
