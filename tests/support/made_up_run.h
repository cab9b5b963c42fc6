#pragma once

#include <string>
#include <vector>

#include "run_folder/run_file.h"
#include "support/scratch_folder.h"
#include "support/timed_log.h"
#include "view/filter.h"
#include "view/view.h"

namespace tickscope::internal {

// The folder of a run of one Node process, whose clocks all start at 0.
class MadeUpRun {
 public:
  explicit MadeUpRun(TimedLog log);

  // A turn seen by the recorder's immediate, and one seen by the timer that is set 10 ms after it.
  MadeUpRun& Turn(double ms);
  MadeUpRun& TimerTurn(double ms);
  MadeUpRun& Reading(const CpuReading& reading);

  RecordedProcess process{7, 1000, "node", "app.js", false, false, std::vector<std::string>()};
  std::optional<RunEnd> end = RunEnd();
  std::string node_version = "24.1.0";

  // Writes the folder and reads it back. The view lasts until the next call.
  View Read(const Filter& filter = {});
  const ScratchFolder& folder() const { return folder_; }
  const Notes& notes() const { return notes_; }

 private:
  ScratchFolder folder_;
  std::string log_;
  std::string turns_;
  std::string readings_;
  double last_turn_ms_ = 0;
  Profile profile_;
  Notes notes_;
};

}  // namespace tickscope::internal
