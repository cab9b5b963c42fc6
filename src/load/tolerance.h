#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/notes.h"

// Decides whether a file that cannot be used stops the work, or is passed over with a note.

namespace tickscope::internal {

// A file that the user named stops the work. One that was found in a folder does not, so that a
// stray or ruined file cannot hide all the others.
struct Tolerance {
  std::vector<std::string> named;
  bool strict = false;  // Any unusable file stops the work.

  bool MayPassOver(const std::string& file) const;
};

// Calls `read`. If that throws an Error for which `file` may be passed over, adds its message to
// `problems`. Any other exception is passed on.
void TryToRead(const std::string& file, const Tolerance& tolerance,
               std::vector<std::string>& problems, const std::function<void()>& read);

// Turns `problems` into notes. Throws the first as an Error if each of `file_count` files had one.
void ReportProblems(const std::vector<std::string>& problems, size_t file_count, Notes& notes);

// Calls `read` for each of `files` through TryToRead(), and reports the problems. Returns whether
// there were none.
bool ReadWhatCanBeRead(const std::vector<std::string>& files, const Tolerance& tolerance,
                       Notes& notes, const std::function<void(size_t index)>& read);

}  // namespace tickscope::internal
