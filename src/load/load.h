#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "import/import_options.h"
#include "load/formats.h"
#include "load/recorded_run.h"
#include "model/profile.h"

// Reads a list of files, in any formats, into one profile.

namespace tickscope::internal {

// The callbacks here and in `importing` may run on any thread. Neither runs twice at the same time,
// and `importing.on_module` sees the modules in the order of the files.
struct LoadOptions {
  ImportOptions importing;
  std::vector<std::string> named;  // The paths that the user gave; see Tolerance.
  // Is told now and then how many stored bytes of all inputs have been read.
  std::function<void(uint64_t bytes_read)> on_progress;
};

// Reads files, or "-", as the threads of one profile. A file that cannot be used is passed over
// with a note if it was found in a folder, and otherwise throws Error.
//
// With `importing.scan.jobs` above 1, a few files are read at once, unless one is a pipe. The
// profile, the notes and the errors are the same for any number of jobs. With one job, no thread is
// started.
Profile LoadProfile(RecordedRuns& runs, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes);

}  // namespace tickscope::internal
