#pragma once

#include <sys/types.h>

#include <string>
#include "os/descriptor.h"

namespace tickscope::internal {

// A file that has no name until it is complete. So nothing is left of it however the process ends
// before that: by an error, Ctrl-C or SIGKILL.
class DraftFile {
 public:
  // The draft is in the folder of `target`. descriptor() is -1, with `errno` set, if that fails.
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
