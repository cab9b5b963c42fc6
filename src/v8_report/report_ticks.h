#pragma once

#include <cstdint>
#include <vector>

#include "base/notes.h"
#include "model/profile.h"
#include "v8_report/report_options.h"

namespace tickscope::internal {

// The ticks that a report covers after filtering, and the counts for its header.
struct ReportTicks {
  struct Kept {
    const Sample* sample;
    StackId stack;  // During a callback, V8's tool counts the callback as the leaf.
    double time;    // In microseconds, with the distortion subtracted.
  };
  std::vector<Kept> kept;
  uint64_t total = 0;
  uint64_t excluded = 0;
  uint64_t gc = 0;
  Table<FunctionId, bool> is_hidden;  // Whether --hide matches the function.
};

ReportTicks SelectReportTicks(const Profile& profile, const ReportOptions& options, Notes& notes);

}  // namespace tickscope::internal
