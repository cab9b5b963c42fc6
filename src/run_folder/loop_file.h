#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/recording.h"

namespace tickscope::internal {

// The contents of a loop file, which record/preload/loop_file.cjs writes for one thread of Node. It
// is a stored format: see docs/recording.md.
struct LoopFile {
  std::string node_version;
  std::string thread_name;      // The name that the program gave a worker, if any.
  std::vector<LoopTurn> turns;  // In order of time, counted from the thread's LoopMark.
  bool has_crashed = false;     // The thread died of an uncaught exception.
  // For each worker that was started without a log, the code of the error that prevented one.
  std::vector<std::string> unrecorded_workers;
};

// Nothing if the text lacks the format's header. Throws Error for a newer version.
std::optional<LoopFile> ParseLoopFile(std::string_view text, const std::string& path, Notes& notes);

}  // namespace tickscope::internal
