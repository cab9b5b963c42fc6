#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/recording.h"

namespace tickscope::internal {

// What preload/loop_file.cjs wrote for one thread. It is a stored format: see docs/recording.md.
struct LoopFile {
  std::string node_version;
  std::vector<LoopTurn> turns;  // In order of time, counted from the thread's LoopMark.
  bool has_crashed = false;     // By an uncaught exception.
  std::vector<std::string> unrecorded_workers;  // For each, the error that kept it from its log.
};

// Nothing if the text lacks the format's header. Throws Error for a newer version.
std::optional<LoopFile> ParseLoopFile(std::string_view text, const std::string& path, Notes& notes);

}  // namespace tickscope::internal
