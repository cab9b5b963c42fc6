#pragma once

#include <sys/types.h>

#include <string>
#include "os/descriptor.h"

namespace tickscope::internal {

// A file that has no name until it is complete. If the process ends before that, by an error,
// Ctrl-C or SIGKILL, nothing is left behind.
class DraftFile {
 public:
  // Creates the draft in the folder of `target`. If that fails, descriptor() is -1 and `errno` is
  // set.
  DraftFile(std::string target, mode_t mode);

  int descriptor() const { return file_.number(); }

  // Replaces the target by the draft, in one step. Returns false, with `errno` set, if it cannot.
  bool Publish() const;

 private:
  bool CopyTo(const std::string& path) const;

  std::string target_;
  std::string interim_;  // The name that the draft has for a moment.
  mode_t mode_;
  Descriptor file_;
};

}  // namespace tickscope::internal
