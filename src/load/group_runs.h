#pragma once

#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"

// Finds which files belong to the same run of a program, for commands that compare runs.

namespace tickscope::internal {

// Sorts files and folders into runs of a program, each a list of files, in order of first mention.
// One run is: a folder that `tickscope run` made; or else the files of one folder that have one
// process id in their names; or else a single file. A folder also stands for the runs in the
// folders directly below it. A file that is named twice counts once. Throws Error for a folder with
// no profile.
std::vector<std::vector<std::string>> GroupIntoRuns(const Files& disk,
                                                    const std::vector<std::string>& paths,
                                                    Notes& notes);

}  // namespace tickscope::internal
