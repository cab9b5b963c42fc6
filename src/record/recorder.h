#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/notes.h"
#include "os/process/supervisor.h"
#include "run_folder/run_file.h"

// The entry point of recording, as `tickscope run` uses it.

namespace tickscope::internal {

struct Recording {
  std::string folder;  // Empty if nothing was recorded; `notes` then say why.
  Ending ending;
};

// Runs `command`, and records every JavaScript process among it and its descendants. The recording
// goes into `folder`, or else into a new folder in the working folder. Throws Error only before the
// command has started. With `output_name`, the command has no input, and its output goes to the
// file of that name in the folder.
Recording RecordCommand(const std::vector<std::string>& command, const RecordOptions& options,
                        const std::optional<std::string>& folder, Notes& notes,
                        std::string_view output_name = "");

}  // namespace tickscope::internal
