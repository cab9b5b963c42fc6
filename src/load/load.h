#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"
#include "import/import_options.h"
#include "load/formats.h"
#include "model/profile.h"

namespace tickscope::internal {

struct LoadOptions {
  ImportOptions import;
  std::vector<std::string> named;  // The paths that the user gave; see Tolerance.
  // Told now and then how many stored bytes of all inputs have been read.
  std::function<void(uint64_t bytes_read)> on_progress;
};

// Reads files, or "-", as the threads of one profile. One that cannot be used is passed over with
// a note if it was found in a folder, and otherwise throws Error.
Profile LoadProfile(const Files& disk, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes);

}  // namespace tickscope::internal
