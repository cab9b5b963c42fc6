#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/notes.h"
#include "model/profile.h"

namespace tickscope::internal {

// What a way of recording needs to know about the attachment that it works for. It outlives every
// recorder.
struct RecorderContext {
  std::string folder;      // The run's.
  int64_t started_ms = 0;  // When the run started, on WallClockMs().
  Micros interval = 1000;
  bool keeps_source = true;
  Notes& notes;                               // They are shown when the recording ends.
  std::function<void(std::string_view)> say;  // Tells the user something at once.
  // If set, it is given each busy tick as it is taken, by the recorders that can.
  std::function<void(const Profile&, StackId)> on_busy_tick;
  bool may_have_several_processes = false;
  bool samples_heap = false;
};

// The shortest time between two calls of ProcessRecorder::Look().
constexpr Micros LookPeriod(Micros interval) { return std::clamp<Micros>(interval, 100, 5000); }

// Records one running process into the run's folder, in files whose names start with
// RecordedStem(). A function that starts one throws Error, with the cause and the remedies, if the
// process cannot be recorded that way. The destructor leaves the process as it was found, even if
// Finish() was not called.
class ProcessRecorder {
 public:
  virtual ~ProcessRecorder() = default;

  // Does the work that is due, without waiting long. It is called every few milliseconds. Returns
  // false once there is nothing more to record. Throws Error if the recording cannot go on.
  virtual bool Look() = 0;

  // How soon it needs the next Look(). It may get one sooner, for the sake of another process.
  virtual Micros PauseAfterLook(Micros interval) const { return LookPeriod(interval); }

  // The processor time that the process has used since its recording began, without `time`.
  virtual std::optional<CpuReading> ReadCpu() { return std::nullopt; }

  // Stops recording, and writes what is not yet in the folder. Throws Error.
  virtual void Finish() = 0;
};

}  // namespace tickscope::internal
