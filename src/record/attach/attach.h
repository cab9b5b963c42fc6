#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "record/attach/process_recorder.h"

namespace tickscope::internal {

struct AttachOptions {
  std::vector<int64_t> process_ids;
  std::optional<std::string> folder;  // By default a new one in the working folder.
  Micros interval = 1000;
  std::optional<Micros> duration;
  bool follows_children = false;
  bool keeps_source = true;
  bool samples_heap = false;
  // Starts the recording of one process.
  std::function<std::unique_ptr<ProcessRecorder>(int64_t, const RecorderContext&)> start;
  std::function<void(std::string_view)> say;                  // Tells the user something at once.
  std::function<void(const Profile&, StackId)> on_busy_tick;  // See RecorderContext.
  std::function<void()> on_look;  // Called every few milliseconds, if set.
};

// Records running processes until the duration is over, the user interrupts, or they have all
// ended. Returns the run's folder. Throws Error, and leaves no folder, if one of the named
// processes cannot be recorded or if nothing was.
std::string Attach(const AttachOptions& options, Notes& notes);

}  // namespace tickscope::internal
