#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/notes.h"
#include "os/process/supervisor.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

struct Recording {
  std::string folder;  // Empty if nothing was recorded; `notes` then say why.
  Ending ending;
};

// Runs `command`, and records it and each JavaScript process that it starts into `folder`, or into
// a new one below the working folder. Throws Error only before the command has started.
Recording RecordCommand(const std::vector<std::string>& command, const RecordOptions& options,
                        const std::optional<std::string>& folder, Notes& notes);

}  // namespace tickscope::internal
