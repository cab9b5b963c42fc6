#pragma once

#include <chrono>
#include <memory>

#include "base/notes.h"
#include "record/output_folder.h"

namespace tickscope::internal {

// Records what can be seen of a run's processes from outside: CPU times and exact stacks.
class RunMonitor {
 public:
  virtual ~RunMonitor() = default;

  // Returns how soon to call again. Never throws Error.
  virtual std::chrono::milliseconds Look() = 0;

  // Stores what is left, and notes what could not be recorded.
  virtual void Finish(Notes& notes) = 0;
};

// `folder` must outlive the result.
std::unique_ptr<RunMonitor> StartRunMonitor(OutputFolder& folder, const RunFile& run);

}  // namespace tickscope::internal
