#pragma once

#include <string>
#include <vector>

namespace tickscope::internal {

// The files of `folder` that are named like profiles, by name.
std::vector<std::string> ProfilesIn(const std::string& folder);

// Replaces each folder by the profiles in it, by name. Throws Error for a folder with none.
std::vector<std::string> ExpandFolders(const std::vector<std::string>& paths);

// The logs of the newest run in `folder`: the newest isolate-*-v8.log or v8.log, with those of the
// same process and of processes that ran at the same time. Throws Error if there is none.
std::vector<std::string> NewestRunIn(const std::string& folder);

}  // namespace tickscope::internal
