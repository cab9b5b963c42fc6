#pragma once

#include <string>
#include <string_view>

#include "os/descriptor.h"

namespace tickscope::internal {

// Appends lines to a file of a run's folder, which several processes may share. The file is held
// open, so writing still works after it is moved, or a link on the path to it is removed.
class LineWriter {
 public:
  enum class Mode { kCreate, kAppend };

  // Throws Error. kCreate refuses a file that exists, and kAppend one that does not.
  LineWriter(std::string path, Mode mode);

  // Adds a line ending and makes a single write, so that the lines of different processes never
  // mix. Throws Error.
  void Add(std::string_view text) const;

  // Sets disk space aside, if the file system can, so that a few lines fit even when it is full.
  void Reserve() const;

 private:
  [[noreturn]] void Fail() const;

  std::string path_;
  Descriptor file_;
};

}  // namespace tickscope::internal
