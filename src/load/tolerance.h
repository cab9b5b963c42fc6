#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/notes.h"

namespace tickscope::internal {

// Which unusable files stop the work. One that the user named does. One that was found in a folder
// does not, so that a stray or ruined file cannot hide all the others.
struct Tolerance {
  std::vector<std::string> named;
  bool strict = false;  // Every one does.
};

// Calls `read(i)` for each of `files`. If that throws Error for a file that may be passed over, the
// error becomes a note. Throws the first error if no file could be read. Returns whether all were.
bool ReadWhatCanBeRead(const std::vector<std::string>& files, const Tolerance& tolerance,
                       Notes& notes, const std::function<void(size_t index)>& read);

}  // namespace tickscope::internal
